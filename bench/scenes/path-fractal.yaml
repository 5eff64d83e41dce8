image: {size: [640, 360], samples: 16}
camera: {position: [1.4, 1.3, 2.1]}
objects: [{type: plane, point: [0, -1.1, 0]}, {type: sdf, shape: {type: mandelbulb}}]
