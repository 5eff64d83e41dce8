# An arcade that is carved out of one block, lit by the sun through its arches and by lanterns.
image: {size: [1600, 1000], samples: 512, view: aces, exposure: -0.1}
camera: {position: [0.9, 1.6, 10.5], look_at: [-0.7, 2.2, 0], fov: 52}
integrator: {max_bounces: 7}
background: [1.1, 1.6, 2.6]
lights:
  - {type: sun, direction: [1, -0.62, -0.35], angle: 1, color: [1, 0.86, 0.66], intensity: 11, light_group: sun}
materials:
  plaster: {color: {type: noise, frequency: 1.3, octaves: 5, colors: ["#d8c3a2", "#e8d9bf"]}}
  terracotta: {color: "#b5593a"}
  tiles:
    type: principled
    specular_roughness: 0.25
    base_color: {type: checker, size: 0.55, colors: ["#d9cdb8", "#3e5f66"]}
  glaze: {type: principled, base_color: "#174f8c", specular_roughness: 0.4, coat_weight: 1}
  iron: {color: 0.03}
  lantern: {color: 0, emission_color: [1, 0.62, 0.28], emission_luminance: 12, light_group: lanterns}
shapes:
  # A round arch, 2 wide, that springs at a height of 0 and runs along Z.
  arch: {type: extrude, depth: 2, profile: {type: rectangle, size: [2, 8], rounding: 1, center: [0, -3]}}
  urn:
    type: shell
    thickness: 0.03
    of:
      type: union
      smooth: 0.25
      of:
        - {type: ellipsoid, radii: [0.36, 0.42, 0.36], center: [0, 0.48, 0]}
        - {type: cone, radius: 0.1, top_radius: 0.2, height: 0.5, center: [0, 1, 0]}
        - {type: cylinder, radius: 0.18, height: 0.06, center: [0, 0.03, 0]}
objects:
  - {name: floor, type: plane, rotate: [0, 45, 0], material: tiles}
  - name: arcade
    type: sdf
    material: plaster
    shape:
      type: union
      of:
        - type: difference
          smooth: 0.03
          of:
            - {type: box, size: [5.8, 6.4, 25], center: [0, 3, 0]}
            - {type: extrude, depth: 24, profile: {type: rectangle, size: [5, 12], rounding: 2.5, center: [0, -0.4]}}
            - {type: repeat, spacing: [0, 0, 3], count: 7, of: {type: use, shape: arch, rotate: [0, 90, 0], translate: [-2.7, 2.4, 0]}}
            - {type: repeat, spacing: [0, 0, 3], count: 7, of: {type: use, shape: arch, scale: [0.7, 0.7, 0.25], rotate: [0, 90, 0], translate: [2.5, 2, 0], material: terracotta}}
            - {type: use, shape: arch, scale: 1.2, translate: [0, 2.4, -12]}
        - type: repeat
          spacing: [0, 0, 3]
          count: 8
          of:
            - {type: capped_torus, major_radius: 2.5, minor_radius: 0.11, angle: 180, rotate: [-90, 0, 0], translate: [0, 3.1, 0], material: terracotta}
            - type: mirror
              of:
                - {type: cylinder, radius: 0.17, height: 3, center: [2.45, 1.5, 0]}
                - {type: box, size: [0.5, 0.18, 0.5], rounding: 0.03, center: [2.45, 3.02, 0]}
                - {type: box, size: [0.5, 0.3, 0.5], rounding: 0.03, center: [2.45, 0.1, 0]}
  - name: urns
    type: sdf
    material: glaze
    shape:
      type: repeat
      spacing: [0, 0, 3]
      count: 7
      translate: [2.15, 0, 0]
      of: {type: difference, of: [{type: use, shape: urn}, {type: box, center: [0, 1.68, 0]}]}
  - {name: chains, type: sdf, material: iron, shape: {type: repeat, spacing: [0, 0, 6], count: 3, of: {type: capsule, from: [0, 4.1, 0], to: [0, 5.7, 0], radius: 0.012}}}
  - {type: sphere, radius: 0.16, center: [0, 3.95, 6], material: lantern}
  - {type: sphere, radius: 0.16, center: [0, 3.95, 0], material: lantern}
  - {type: sphere, radius: 0.16, center: [0, 3.95, -6], material: lantern}
