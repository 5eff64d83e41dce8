# One of each shape and operator. To see another: --set objects.0.shape.shape=NAME
# ring.vdb is from: octaray mesh scenes/shapes.yaml --set objects.0.shape.shape=link --cell 0.08 -o ring.vdb
image: {size: [160, 160], samples: 64}
camera: {position: [2.5, 2.5, 5], fov: 20}
integrator: {type: phong, ambient: [0.3, 0.33, 0.4], occlusion_distance: 0.6, shadows: false, soft_samples: 64}
background: 0.9
materials:
  orange: {type: phong, color: "#d8783c", specular: 0.3}
objects:
  - {type: sdf, material: orange, shape: {type: use, shape: twist}}
shapes:
  sphere: {type: sphere, radius: 0.8}
  ellipsoid: {type: ellipsoid}
  box: {type: box, size: 1.2, rounding: 0.1}
  box_frame: {type: box_frame, size: 1.2}
  torus: {type: torus, scale: 0.75}
  capped_torus: {type: capped_torus, scale: 0.75}
  link: {type: link, major_radius: 0.4, minor_radius: 0.15, length: 0.8}
  capsule: {type: capsule}
  round_cone: {type: round_cone}
  cylinder: {type: cylinder, rounding: 0.05}
  cone: {type: cone, radius: 0.7, height: 1.4}
  prism: {type: prism, radius: 0.7}
  octahedron: {type: octahedron}
  pyramid: {type: pyramid, base: 1.2, height: 1.2}
  extrude: {type: extrude, depth: 0.4, profile: {type: polygon, points: [[-0.8, -0.6], [0, -0.2], [0.8, -0.6], [0, 0.9]]}}
  revolve: {type: revolve, profile: {type: polygon, points: [[0, -0.7], [0.6, -0.7], [0.15, -0.2], [0.7, 0.7], [0, 0.2]]}}
  gyroid: {type: intersection, of: [{type: gyroid, period: 0.8}, {type: sphere, radius: 0.9}]}
  mandelbulb: {type: mandelbulb, scale: 0.85}
  mandelbox: {type: mandelbox, factor: -1.8, scale: 0.3}
  menger: {type: menger, size: 1.2, iterations: 3}
  julia: {type: julia, scale: 0.8}
  kifs: {type: kifs, iterations: 5, scale: 0.62, rotate: [0, 10, 0]}
  hybrid: {type: hybrid, iterations: 5, scale: 0.12, formulas: [{type: mandelbox, factor: 2}, {type: kifs, symmetry: sponge, count: 4}]}
  union: {type: union, smooth: 0.4, of: &pair [{type: box, size: 1.1}, {type: sphere, radius: 0.6, center: [0.2, 0.4, 0.4]}]}
  intersection: {type: intersection, scale: 1.3, of: *pair}
  difference: {type: difference, chamfer: 0.1, of: *pair}
  morph: {type: morph, of: [{type: box, size: 1.4}, {type: octahedron}]}
  round: {type: round, radius: 0.2, of: {type: pyramid}}
  shell: {type: difference, of: [{type: shell, thickness: 0.1, of: {type: sphere, radius: 0.8}}, {type: box, size: 2, center: [0, 1.2, 0]}]}
  elongate: {type: elongate, by: [0.8, 0.4, 0], of: {type: octahedron, radius: 0.5}}
  mirror: {type: mirror, of: {type: cone, radius: 0.3, height: 1.4, rotate: [0, 0, -25], translate: [0.3, 0, 0]}}
  repeat: {type: repeat, spacing: 0.5, count: 3, of: {type: sphere, radius: 0.2}}
  polar_repeat: {type: polar_repeat, count: 8, of: {type: capsule, from: [0.3, -0.5, 0], to: [0.8, 0.4, 0], radius: 0.12}}
  twist: {type: twist, of: {type: box, size: [1, 1.6, 0.4]}}
  bend: {type: bend, of: {type: box, size: [1.8, 0.25, 0.7]}}
  displace: {type: displace, amplitude: 0.2, of: {type: sphere, radius: 0.75}}
  plane: {type: intersection, of: [{type: plane}, {type: sphere, radius: 0.9}]}
  glsl: {type: glsl, code: "float map(vec3 p) { return length(p) - 0.75 + 0.06 * sin(16. * p.y); }"}
  mesh: {type: difference, smooth: 0.1, of: [{type: mesh, file: rook.obj, cell: 0.015, scale: 0.8, center: [0, -1, 0]}, {type: sphere, radius: 0.3, center: [0.1, 0, 0.25]}]}
  grid: {type: grid, file: ring.vdb}
  text: {type: text, text: Ag, font: Serif Bold, size: 1.2, depth: 0.3, rounding: 0.02}
  tube: {type: tube, points: [[-0.8, -0.4, 0], [0.3, 0, 0.4], [0, 0.6, 0], [-0.3, 0, -0.3], [0.9, -0.4, -0.2]], radii: [0.2, 0.14, 0.1, 0.07, 0.02]}
  heightmap: {type: heightmap, size: [1.6, 1.6], octaves: 4, center: [0, -0.25, 0]}
  use: {type: use, shape: torus, rotate: [90, 0, 0]}
