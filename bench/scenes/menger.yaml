image: {size: [1280, 720], samples: 1}
camera: {position: [2, 1.6, 3]}
integrator: {type: phong}
objects: [{type: sdf, shape: {type: menger}}]
