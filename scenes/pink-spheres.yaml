# Sphere tracing at its simplest: the union of two spheres in one flat colour, with a coarse epsilon.
image: {size: [1280, 720], samples: 16, view: raw}
camera: {position: [0, 0, 5], look_at: [0, 0, 0], fov: 45}
integrator: {type: flat}
march: {epsilon: 0.1, max_steps: 255, min_distance: 0, max_distance: 100}
materials:
  pink: {color: [1, 0.75, 0.79]}
objects:
  - type: sdf
    material: pink
    shape:
      type: union
      of:
        - {type: sphere, center: [0, 0, 0], radius: 1}
        - {type: sphere, center: [1, 1, 0], radius: 1}
