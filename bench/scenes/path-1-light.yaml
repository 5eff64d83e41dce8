image: {size: [640, 360], samples: 16}
camera: {position: [0, 4, 9]}
objects:
  - {type: plane}
  - {type: sphere, center: [-2, 1, 0]}
  - {type: sdf, shape: {type: torus, center: [1.5, 0.4, 0], major_radius: 1.3, minor_radius: 0.4}}
lights:
  - {type: point, position: [0, 3, 1], intensity: 30}
