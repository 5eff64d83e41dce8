image: {size: [1280, 720], samples: 1}
camera: {position: [4, 3, 6]}
integrator: {type: phong}
objects: [{type: sdf, shape: {type: mandelbox}}]
