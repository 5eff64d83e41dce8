# The shapes and operators of distance fields, as the manual lists them.
image: {size: [1440, 700], samples: 32}
camera: {type: orthographic, position: [0, 0, 20], height: 9.3}
integrator: {type: phong, ambient: [0.3, 0.33, 0.4], occlusion_distance: 0.6, shadows: false, soft_samples: 64}
background: 0.9
materials:
  shape: {type: phong, color: "#d8783c", specular: 0.3}
  operator: {type: phong, color: "#3c94a8", specular: 0.3}
objects:
  - type: sdf
    shape:
      type: union
      of:
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [-8.4, 3.38, 0], of: {type: sphere, radius: 0.8}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [-6.3, 3.38, 0], of: {type: ellipsoid}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [-4.2, 3.38, 0], of: {type: box, size: 1.2, rounding: 0.1}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [-2.1, 3.38, 0], of: {type: box_frame, size: 1.2}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [0.0, 3.38, 0], of: {type: torus, scale: 0.75}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [2.1, 3.38, 0], of: {type: capped_torus, scale: 0.75}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [4.2, 3.38, 0], of: {type: link, major_radius: 0.4, minor_radius: 0.15, length: 0.8}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [6.3, 3.38, 0], of: {type: capsule}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [8.4, 3.38, 0], of: {type: round_cone}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [-8.4, 1.12, 0], of: {type: cylinder, rounding: 0.05}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [-6.3, 1.12, 0], of: {type: cone, radius: 0.7, height: 1.4}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [-4.2, 1.12, 0], of: {type: prism, radius: 0.7}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [-2.1, 1.12, 0], of: {type: octahedron}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [0.0, 1.12, 0], of: {type: pyramid, base: 1.2, height: 1.2}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [2.1, 1.12, 0], of: {type: extrude, depth: 0.4, profile: {type: polygon, points: [[-0.8, -0.6], [0, -0.2], [0.8, -0.6], [0, 0.9]]}}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [4.2, 1.12, 0], of: {type: revolve, profile: {type: polygon, points: [[0, -0.7], [0.6, -0.7], [0.15, -0.2], [0.7, 0.7], [0, 0.2]]}}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [6.3, 1.12, 0], of: {type: intersection, of: [{type: gyroid, period: 0.8}, {type: sphere, radius: 0.9}]}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [8.4, 1.12, 0], of: {type: mandelbulb, scale: 0.85}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [-8.4, -1.12, 0], of: {type: mandelbox, factor: -1.8, scale: 0.3}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [-6.3, -1.12, 0], of: {type: menger, size: 1.2, iterations: 3}}
        - {type: union, material: shape, rotate: [25, -25, -11], translate: [-4.2, -1.12, 0], of: {type: julia, scale: 0.8}}
        - {type: union, material: operator, rotate: [25, -25, -11], translate: [-2.1, -1.12, 0], of: {type: union, smooth: 0.4, of: &pair [{type: box, size: 1.1}, {type: sphere, radius: 0.6, center: [0.2, 0.4, 0.4]}]}}
        - {type: union, material: operator, rotate: [25, -25, -11], translate: [0.0, -1.12, 0], of: {type: intersection, scale: 1.3, of: *pair}}
        - {type: union, material: operator, rotate: [25, -25, -11], translate: [2.1, -1.12, 0], of: {type: difference, chamfer: 0.1, of: *pair}}
        - {type: union, material: operator, rotate: [25, -25, -11], translate: [4.2, -1.12, 0], of: {type: morph, of: [{type: box, size: 1.4}, {type: octahedron}]}}
        - {type: union, material: operator, rotate: [25, -25, -11], translate: [6.3, -1.12, 0], of: {type: round, radius: 0.2, of: {type: pyramid}}}
        - {type: union, material: operator, rotate: [25, -25, -11], translate: [8.4, -1.12, 0], of: {type: difference, of: [{type: shell, thickness: 0.1, of: {type: sphere, radius: 0.8}}, {type: box, size: 2, center: [0, 1.2, 0]}]}}
        - {type: union, material: operator, rotate: [25, -25, -11], translate: [-8.4, -3.38, 0], of: {type: elongate, by: [0.8, 0.4, 0], of: {type: octahedron, radius: 0.5}}}
        - {type: union, material: operator, rotate: [25, -25, -11], translate: [-6.3, -3.38, 0], of: {type: mirror, of: {type: cone, radius: 0.3, height: 1.4, rotate: [0, 0, -25], translate: [0.3, 0, 0]}}}
        - {type: union, material: operator, rotate: [25, -25, -11], translate: [-4.2, -3.38, 0], of: {type: repeat, spacing: 0.5, count: 3, of: {type: sphere, radius: 0.2}}}
        - {type: union, material: operator, rotate: [25, -25, -11], translate: [-2.1, -3.38, 0], of: {type: polar_repeat, count: 8, of: {type: capsule, from: [0.3, -0.5, 0], to: [0.8, 0.4, 0], radius: 0.12}}}
        - {type: union, material: operator, rotate: [25, -25, -11], translate: [0.0, -3.38, 0], of: {type: twist, of: {type: box, size: [1, 1.6, 0.4]}}}
        - {type: union, material: operator, rotate: [25, -25, -11], translate: [2.1, -3.38, 0], of: {type: bend, of: {type: box, size: [1.8, 0.25, 0.7]}}}
        - {type: union, material: operator, rotate: [25, -25, -11], translate: [4.2, -3.38, 0], of: {type: displace, amplitude: 0.2, of: {type: sphere, radius: 0.75}}}
