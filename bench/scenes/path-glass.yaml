image: {size: [640, 360], samples: 16}
camera: {position: [0, 2.5, 6], look_at: [0, 0.7, 0], fov: 35}
materials:
  glass: {type: principled, transmission_weight: 1, specular_roughness: 0}
  frosted: {type: principled, transmission_weight: 1, transmission_color: [0.5, 0.8, 0.9], transmission_depth: 1}
objects:
  - {type: plane}
  - {type: sphere, center: [-1.9, 0.8, 0], radius: 0.8, material: frosted}
  - type: sdf
    material: glass
    shape:
      type: union
      smooth: 0.4
      of: [{type: torus, center: [0.7, 0.3, 0]}, {type: sphere, center: [0.7, 1.1, 0], radius: 0.7}]
