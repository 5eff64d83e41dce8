# Renders studio.exr, the environment that other scenes are lit by: three softboxes under a dim dome.
image: {size: [512, 256], samples: 64}
camera: {type: equirectangular, position: [0, 0, 0], look_at: [0, 0, -1]}
integrator: {max_bounces: 0}
materials:
  dome:
    color: 0
    emission_luminance: 1
    emission_color: {type: gradient, from: [0, -10, 0], to: [0, 20, 0], colors: [0.04, [0.12, 0.12, 0.13], [0.16, 0.2, 0.26]]}
  key: {color: 0, emission_color: [1, 0.92, 0.8], emission_luminance: 12}
  fill: {color: 0, emission_color: [0.75, 0.86, 1], emission_luminance: 3}
  rim: {color: 0, emission_luminance: 9}
objects:
  - {type: sphere, radius: 20, material: dome}
  - {type: rectangle, size: [4.5, 4], center: [-6, 7, 5], normal: [6, -7, -5], material: key}
  - {type: rectangle, size: [2.5, 7], center: [9, 3, 3], normal: [-9, -3, -3], material: fill}
  - {type: rectangle, size: [7, 1.2], center: [2, 7, -7], normal: [-2, -7, 7], material: rim}
