# A Mandelbulb in low sunlight, coloured by how near each point's orbit comes to the origin.
image: {size: [1600, 1200], samples: 128, view: aces, exposure: 0.7}
camera: {position: [1.25, 1.05, 1.9], look_at: [0.12, 0.3, 0.3], fov: 36, aperture: 0.02, focus_distance: 1.55}
integrator: {max_bounces: 4}
background: [0.035, 0.06, 0.11]
lights:
  - {type: sun, direction: [0.8, -0.55, -0.6], angle: 4, color: [1, 0.84, 0.62], intensity: 6}
  - {type: sun, direction: [-1, -0.3, 0.4], angle: 40, color: [0.35, 0.6, 1], intensity: 2.5}
materials:
  coral:
    type: principled
    specular_roughness: 0.45
    base_color: {type: orbit_trap, range: [0.6, 1.12], colors: ["#0f4c5c", "#2a9d8f", "#f4e1b8", "#f0a040", "#c8401f"]}
objects:
  - {type: sdf, material: coral, rotate: [20, 10, 12], shape: {type: mandelbulb, iterations: 7}}
