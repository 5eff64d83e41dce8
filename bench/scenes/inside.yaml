# The camera is inside an endless lattice.
image: {size: [1280, 720], samples: 1}
camera: {position: [0.9, 1.1, 0.3], look_at: [2, 1.7, -5], fov: 70}
integrator: {type: phong}
lights: [{type: point, position: [1, 1, 1]}]
objects:
  - type: sdf
    shape:
      type: repeat
      spacing: 2
      of:
        type: difference
        smooth: 0.05
        of: [{type: box, size: 1.1, rounding: 0.1}, {type: sphere, radius: 0.7}]
