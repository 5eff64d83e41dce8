# Glass and metal quadrics on a dark table, under studio lights.
image: {size: [1600, 900], samples: 512, view: aces, exposure: 1.2}
camera: {position: [0.3, 2.3, 9.5], look_at: [0, 0.95, 0], fov: 23, aperture: 0.1}
integrator: {max_bounces: 14}
lights:
  - {type: environment, file: studio.exr, light_group: studio}
materials:
  table:
    type: principled
    base_color: {type: checker, size: 0.8, colors: ["#2c2c30", "#9a948a"]}
    specular_roughness: {type: noise, frequency: 1.2, octaves: 5, colors: [0.15, 0.3]}
  wall: {color: {type: gradient, from: [0, -4, 0], to: [0, -0.5, 0], colors: ["#c9b79a", "#51707a", "#1c2c38"]}}
  crystal: &glass {type: principled, transmission_weight: 1, specular_roughness: 0}
  amber: {<<: *glass, transmission_color: [0.95, 0.5, 0.08], transmission_depth: 0.6}
  sea_glass: {<<: *glass, specular_roughness: 0.25, transmission_color: [0.35, 0.8, 0.85], transmission_depth: 0.8}
  gold: {type: principled, base_metalness: 1, base_color: [1, 0.77, 0.34], specular_roughness: 0.2}
  copper: {type: principled, base_metalness: 1, base_color: [0.95, 0.6, 0.48], specular_roughness: 0.33}
  chrome: {type: principled, base_metalness: 1, base_color: 0.85, specular_roughness: 0.04}
  lacquer: {type: principled, base_color: [0.5, 0.015, 0.02], specular_roughness: 0.5, coat_weight: 1}
objects:
  - {name: table, type: plane, rotate: [0, 30, 0], material: table}
  - {name: wall, type: rectangle, size: [30, 9], center: [0, 4, -7], normal: [0, 0, 1], material: wall}
  - {name: tower, type: hyperboloid, radius: 0.72, waist_radius: 0.3, height: 2.3, center: [-0.9, 1.15, -1.1], material: copper}
  - {name: ball, type: sphere, radius: 0.8, center: [0.35, 0.8, 0.5], material: crystal}
  - {name: cone, type: cone, radius: 0.62, height: 1.9, center: [1.75, 0.95, -0.9], material: gold}
  - {name: column, type: cylinder, radius: 0.48, height: 1.3, center: [-2.2, 0.65, 0.1], material: sea_glass}
  - {name: egg, type: ellipsoid, radii: [0.52, 0.34, 0.34], rotate: [0, -25, 0], translate: [-1.05, 0.34, 1.6], material: amber}
  - {name: dome, type: paraboloid, radius: 0.55, height: 0.75, rotate: [180, 0, 0], translate: [2.35, 0.375, 0.8], material: lacquer}
  - {name: bead, type: sphere, radius: 0.24, center: [1.3, 0.24, 1.9], material: chrome}
