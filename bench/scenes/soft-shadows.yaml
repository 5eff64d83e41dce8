image: {size: [1280, 720], samples: 1}
camera: {position: [0, 4, 7]}
integrator: {type: phong, occlusion_distance: 1}
lights: [{type: point, position: [-4, 6, 3], radius: 1}]
objects:
  - {type: plane}
  - type: sdf
    shape:
      type: polar_repeat
      count: 12
      of:
        type: union
        smooth: 0.2
        of:
          - {type: capsule, from: [2.5, 0, 0], to: [1.8, 1.5, 0], radius: 0.15}
          - {type: torus, major_radius: 0.35, minor_radius: 0.08, center: [1.8, 1.5, 0]}
