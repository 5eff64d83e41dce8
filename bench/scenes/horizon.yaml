# A floor to the horizon, blended with what stands on it.
image: {size: [1280, 720], samples: 1}
camera: {position: [0, 1.2, 7], look_at: [0, 0.8, 0]}
integrator: {type: phong}
objects:
  - type: sdf
    shape:
      type: union
      smooth: 0.3
      of:
        - {type: plane}
        - {type: sphere, center: [-2, 0.8, 0]}
        - {type: torus, center: [0.5, 0.2, 1]}
        - {type: box, size: [1, 3, 1], rotate: [0, 30, 0], translate: [2.5, 1, -1]}
