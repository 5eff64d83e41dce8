# The gradient of a sphere's distance field, shown as a colour.
image: {size: [1280, 720], samples: 16, view: raw}
camera: {position: [0, 0, 5], look_at: [0, 0, 0], fov: 45}
integrator: {type: normals}
march: {epsilon: 0.1, max_steps: 255, min_distance: 0, max_distance: 100}
objects:
  - {type: sdf, shape: {type: sphere, radius: 1}}
