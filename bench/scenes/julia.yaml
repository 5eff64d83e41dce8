image: {size: [1280, 720], samples: 1}
camera: {position: [1.5, 1.3, 2.4]}
integrator: {type: phong}
objects: [{type: sdf, shape: {type: julia}}]
