# A glass ring rolls through a wet yard, past a lamp. The yard is only a picture, which two catchers stand in for.
image: {size: [960, 540], samples: 256, frame: 12}
camera: {position: [0, 1.3, 5.5], look_at: [0, 0.7, 0], focal_length: 40, shutter: 0.5}
plate: {file: yard.jpg}
lights: [{type: sky, elevation: 24, azimuth: 245, angle: 3, intensity: 3.2}]
materials:
  wet: {type: principled, base_color: 0.16, specular_roughness: 0.07}
  brick: {color: [0.45, 0.2, 0.13]}
  glass: {type: principled, transmission_weight: 1, specular_roughness: 0}
  brass: {type: principled, base_metalness: 1, base_color: [0.95, 0.7, 0.3], specular_roughness: 0.15}
  lamp: {color: 0, emission_color: [0.3, 1, 0.45], emission_luminance: 6}
objects:
  - {type: plane, material: wet, camera: shadow_catcher}
  - {type: box, size: [30, 6, 0.4], center: [0, 3, -3.2], material: brick, camera: shadow_catcher}
  - type: group
    name: wheel
    rotate: {keys: {1: [0, 0, 0], 24: [0, 0, -430]}}
    translate: {keys: {1: [-3.2, 0.8, 0.5], 24: [2.8, 0.8, 0.5]}}
    of:
      - {type: sdf, material: glass, rotate: [90, 0, 0], shape: {type: torus, major_radius: 0.58, minor_radius: 0.22}}
      - {type: cylinder, material: brass, radius: 0.04, height: 0.74}
      - {type: sphere, material: brass, radius: 0.14}
  - {type: sphere, name: lamp, radius: 0.2, center: [1.6, 0.2, 0], material: lamp}
