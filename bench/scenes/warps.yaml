# Operators that stretch space, and so shorten steps.
image: {size: [1280, 720], samples: 1}
camera: {position: [0, 1.5, 7]}
integrator: {type: phong}
objects:
  - {type: plane, point: [0, -1.5, 0]}
  - {type: sdf, translate: [-3, 0, 0], shape: {type: twist, rate: 120, of: {type: box, size: [1.2, 3, 0.6], rounding: 0.05}}}
  - {type: sdf, shape: {type: displace, amplitude: 0.25, frequency: 2, octaves: 4, of: {type: sphere, radius: 1.3}}}
  - type: sdf
    translate: [3, 0, 0]
    shape: {type: intersection, of: [{type: gyroid, period: 0.8}, {type: sphere, radius: 1.3}]}
