# Marched and analytic objects, which shadow and reflect each other.
image: {size: [1280, 720], samples: 16}
camera: {position: [0.4, 2.6, 8.5], look_at: [0, 0.75, 0], fov: 32}
integrator: {type: phong, ambient: [0.2, 0.24, 0.32], occlusion_distance: 1.5, soft_samples: 64}
background: [0.42, 0.55, 0.75]
lights:
  - {type: point, position: [-5, 8, 6], radius: 0.8, color: [1, 0.9, 0.75]}
materials:
  floor: {color: {type: checker, colors: [0.62, 0.4]}}
  coral: {type: phong, color: "#e8604c"}
  gold: {type: phong, color: "#f0b840"}
  teal: {type: phong, color: "#2a9d8f"}
  ivory: {type: phong, color: "#eee8d8", specular: 0.2}
  mirror: {type: phong, color: 0.2, shininess: 200, reflectivity: 0.85}
objects:
  - {type: plane, material: floor}
  - name: blob
    type: sdf
    material: coral
    shape:
      type: union
      smooth: 0.4
      of:
        - {type: torus, major_radius: 0.9, minor_radius: 0.22, center: [0, 0.22, 0]}
        - {type: capsule, from: [0.8, 0.3, 0], to: [0.1, 1.5, 0], radius: 0.16}
        - {type: capsule, from: [-0.8, 0.3, 0], to: [-0.1, 1.5, 0], radius: 0.16}
        - {type: sphere, center: [0, 1.75, 0], radius: 0.45, material: gold}
  - name: die
    type: sdf
    material: teal
    rotate: [0, 35, 0]
    translate: [2.2, 0.55, 1.2]
    shape:
      type: difference
      smooth: 0.05
      of:
        - {type: box, size: 1.1, rounding: 0.08}
        - {type: sphere, radius: 0.7, material: ivory}
  - {type: sphere, center: [-2.3, 0.9, -0.8], radius: 0.9, material: mirror}
  - {type: hyperboloid, center: [2.4, 1, -1.6], radius: 0.7, waist_radius: 0.3, height: 2, material: ivory}
  - {type: cone, center: [-2.6, 0.5, 1.6], radius: 0.4, height: 1, material: gold}
  - {type: paraboloid, center: [-1.2, 0.25, 2.2], radius: 0.45, height: 0.5, capped: false, material: teal}
  - {type: cylinder, radius: 0.2, height: 1, rotate: [0, 25, 90], translate: [0.7, 0.2, 2.4], material: ivory}
