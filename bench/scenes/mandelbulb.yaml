image: {size: [1280, 720], samples: 1}
camera: {position: [1.4, 1.3, 2.1]}
integrator: {type: phong}
objects: [{type: sdf, shape: {type: mandelbulb}}]
