# An endless grid of copies that overlap their neighbours.
image: {size: [1280, 720], samples: 1}
camera: {position: [1, 4, 7]}
integrator: {type: phong}
objects:
  - type: sdf
    shape:
      type: repeat
      spacing: [2, 0, 2]
      of:
        type: union
        smooth: 0.15
        of:
          - {type: torus, major_radius: 1.1, minor_radius: 0.12, rotate: [20, 0, 0]}
          - {type: capsule, from: [0, -0.5, 0], to: [0, 1, 0], radius: 0.2}
          - {type: box, size: [1, 0.2, 1], center: [0, -0.5, 0]}
