# Three analytic spheres on a plane, lit as in a classic shader. The focal length is 1.
image: {size: [1280, 720], samples: 16}
camera: {position: [0, 0.4, 0], look_at: [0, 0, -5], fov: 90}
integrator: {type: phong, ambient: 0.1}
background: [0.25, 0.42, 0.7]
lights:
  - {type: point, position: [3, 6, 1], color: [1, 0.9, 0.7]}
materials:
  floor: {color: {type: checker, colors: [0.75, 0.12]}}
  red: {type: phong, color: [0.75, 0.08, 0.06], specular: 0.6, shininess: 30}
  green: {type: phong, color: [0.08, 0.5, 0.14], specular: 0.6, shininess: 30}
  mirror: {type: phong, color: 0.3, specular: 0.8, shininess: 30, reflectivity: 0.85}
objects:
  - {type: plane, point: [0, -1, 0], material: floor}
  - {type: sphere, center: [-2.2, 0, -5], material: red}
  - {type: sphere, center: [0, 0, -5], material: mirror}
  - {type: sphere, center: [2.2, 0, -5], material: green}
