# A hare cast in beeswax, beside a candle whose flame is a glowing volume with a halo.
image: {size: [1600, 1200], samples: 1024, view: aces, exposure: 0.7}
camera: {position: [1.2, 2.3, 9], look_at: [0.1, 1.5, 0], fov: 24, aperture: 0.08}
background: [0.015, 0.02, 0.035]
lights:
  - {type: area, position: [2.6, 4.6, -3.5], look_at: [0.5, 2, 0], size: [1.6, 1.6], color: [1, 0.88, 0.72], intensity: 60, spread: 90}
  - {type: area, position: [-3, 4, 5], look_at: [0.5, 1.3, 0], size: [3, 3], color: [0.85, 0.9, 1], intensity: 3.5}
  - {type: point, position: [-1.35, 1.72, 0.2], radius: 0.06, color: [1, 0.55, 0.2], intensity: 3.5}
materials:
  beeswax: &wax
    type: principled
    specular_roughness: 0.38
    subsurface_weight: 1
    subsurface_color: [0.95, 0.68, 0.26]
    subsurface_radius: 0.14
    subsurface_radius_scale: [1, 0.55, 0.2]
    bump: {type: noise, frequency: 14, octaves: 3}
    bump_height: 0.004
  paraffin: {<<: *wax, subsurface_color: [0.96, 0.9, 0.78], subsurface_radius: 0.2, subsurface_radius_scale: [1, 0.7, 0.4]}
  jet: {type: principled, base_color: 0.01, specular_roughness: 0.08}
  brass: {type: principled, base_metalness: 1, base_color: {type: curvature, range: [0, 12], colors: [[0.45, 0.3, 0.12], [0.95, 0.78, 0.42]]}, specular_roughness: 0.3}
  flame:
    type: volume
    density: 0
    emission_luminance: {type: gradient, from: [0, -0.15, 0], to: [0, 0.4, 0], colors: [3, 45, 35, 12]}
    emission_color: {type: gradient, from: [0, -0.15, 0], to: [0, 0.4, 0], colors: [[0.2, 0.3, 1], [1, 0.65, 0.25], [1, 0.5, 0.12], [1, 0.3, 0.04]]}
  walnut:
    type: principled
    base_color: {type: noise, frequency: 3, octaves: 6, scale: [7, 1, 0.4], colors: ["#24130a", "#4a2a15", "#2e190c", "#5b361b"]}
    specular_roughness: 0.45
  plaster: {color: {type: noise, frequency: 1.2, octaves: 6, colors: ["#39505c", "#54707a"]}}
objects:
  - {type: plane, material: walnut}
  - {type: plane, point: [0, 0, -4.8], normal: [0, 0, 1], material: plaster}
  - type: sdf
    material: beeswax
    rotate: [0, -52, 0]
    translate: [0.75, 0, 0]
    shape:
      type: union
      smooth: 0.05
      of:
        - type: union
          smooth: 0.22
          of:
            - {type: round_cone, from: [0, 0.66, -0.25], to: [0, 1.15, 0.2], from_radius: 0.62, to_radius: 0.38}
            - {type: round_cone, from: [0, 1.76, 0.33], to: [0, 1.64, 0.72], from_radius: 0.31, to_radius: 0.13}
        - {type: sphere, radius: 0.19, center: [0, 0.28, -0.92]}
        - {type: ellipsoid, radii: [0.06, 0.04, 0.04], center: [0, 1.68, 0.83]}
        - type: mirror
          of:
            type: union
            smooth: 0.08
            of:
              - {type: ellipsoid, radii: [0.24, 0.42, 0.46], center: [0.43, 0.46, -0.18]}
              - {type: round_cone, from: [0.47, 0.12, -0.15], to: [0.5, 0.1, 0.42], from_radius: 0.12, to_radius: 0.11}
              - {type: round_cone, from: [0.2, 0.95, 0.38], to: [0.16, 0.14, 0.52], from_radius: 0.15, to_radius: 0.08}
              - {type: ellipsoid, radii: [0.1, 0.08, 0.15], center: [0.16, 0.08, 0.6]}
              - {type: sphere, radius: 0.11, center: [0.07, 1.59, 0.72]}
              - type: difference
                smooth: 0.04
                rotate: [-16, 50, -14]
                translate: [0.13, 1.95, 0.22]
                of:
                  - {type: ellipsoid, radii: [0.2, 0.62, 0.08], center: [0, 0.55, 0]}
                  - {type: ellipsoid, radii: [0.14, 0.5, 0.08], center: [0, 0.6, 0.05]}
  - {type: sdf, material: jet, rotate: [0, -52, 0], translate: [0.75, 0, 0], shape: {type: mirror, of: {type: sphere, radius: 0.062, center: [0.235, 1.82, 0.49]}}}
  - type: group
    translate: [-1.35, 0, 0.2]
    of:
      - {type: sdf, material: brass, shape: {type: union, smooth: 0.05, of: [{type: cylinder, radius: 0.58, height: 0.07, center: [0, 0.035, 0], rounding: 0.03}, {type: torus, major_radius: 0.6, minor_radius: 0.04, center: [0, 0.1, 0]}]}}
      - type: sdf
        material: paraffin
        shape:
          type: union
          smooth: 0.05
          of:
            - {type: difference, smooth: 0.06, of: [{type: cylinder, radius: 0.36, height: 1.45, center: [0, 0.78, 0]}, {type: ellipsoid, radii: [0.33, 0.22, 0.33], center: [0.01, 1.53, 0.04]}]}
            - {type: round_cone, from: [0.14, 1.38, 0.31], to: [0.15, 0.85, 0.34], from_radius: 0.03, to_radius: 0.05}
            - {type: round_cone, from: [-0.06, 1.38, 0.33], to: [-0.07, 1.12, 0.35], from_radius: 0.03, to_radius: 0.04}
      - {type: sdf, material: jet, shape: {type: capsule, from: [0, 1.28, 0], to: [0.015, 1.56, 0], radius: 0.012}}
      - type: sdf
        material: flame
        translate: [0, 1.64, 0]
        halo: {color: [1, 0.45, 0.12], intensity: 0.12, radius: 0.12}
        shape: {type: round_cone, from: [0, -0.04, 0], to: [0.015, 0.36, 0], from_radius: 0.08, to_radius: 0.006}
