# A block with 300 holes.
image: {size: [1280, 720], samples: 1}
camera: {position: [2.5, 3, 4]}
integrator: {type: phong}
shapes:
  hole: {type: polar_repeat, count: 20, of: {type: capsule, from: [1.5, 0, 0], to: [2.1, 0.2, 0], radius: 0.09}}
  holes:
    type: union
    of: [{type: use, shape: hole, scale: 0.4}, {type: use, shape: hole, scale: 0.7}, {type: use, shape: hole}]
objects:
  - type: sdf
    shape:
      type: difference
      smooth: 0.04
      of:
        - {type: box, size: [3.6, 1.2, 3.6], rounding: 0.1}
        - {type: use, shape: holes, translate: [0, 0.55, 0]}
        - {type: use, shape: holes, translate: [0, 0.3, 0], rotate: [0, 6, 0]}
        - {type: use, shape: holes, translate: [0, 0.05, 0], rotate: [0, 12, 0]}
        - {type: use, shape: holes, translate: [0, -0.2, 0]}
        - {type: use, shape: holes, translate: [0, -0.45, 0], rotate: [0, 6, 0]}
