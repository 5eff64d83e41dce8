# A fox, sculpted from rounded cones and ellipsoids, with colours that blend across the joins.
image: {size: [1600, 1200], samples: 256}
camera: {position: [4.6, 2.7, 8.2], look_at: [0.15, 1.35, 0], fov: 24, aperture: 0.08}
lights:
  - {type: environment, file: studio.exr, rotate: [0, 35, 0], intensity: 1.7, light_group: studio}
materials:
  fur: &clay {type: principled, base_color: "#d9601c", specular_roughness: 0.55}
  cream: {<<: *clay, base_color: "#f4e8d4"}
  soot: {<<: *clay, base_color: "#33231e"}
  jet: {type: principled, base_color: 0.01, specular_roughness: 0.1}
  backdrop: {color: "#5f8c8a"}
  wood:
    type: principled
    base_color: {type: noise, frequency: 1.5, octaves: 5, colors: ["#6b4226", "#a8764a", "#7d5030", "#b98a5a"]}
    specular_roughness: 0.5
    coat_weight: 0.6
    coat_roughness: 0.15
shapes:
  head:
    type: union
    smooth: 0.01
    of:
      - type: union
        smooth: 0.12
        of:
          - {type: ellipsoid, radii: [0.5, 0.42, 0.44]}
          - {type: round_cone, from: [0, -0.06, 0.22], to: [0, -0.15, 0.72], from_radius: 0.2, to_radius: 0.065}
          - {type: round_cone, from: [0, -0.2, 0.2], to: [0, -0.21, 0.64], from_radius: 0.17, to_radius: 0.05, material: cream}
          - type: mirror
            of:
              type: union
              smooth: 0.05
              of:
                - {type: round_cone, from: [0.22, -0.17, 0.13], to: [0.64, -0.22, 0], from_radius: 0.24, to_radius: 0.025, material: cream}
                - type: difference
                  smooth: 0.04
                  rotate: [0, 15, -20]
                  translate: [0.27, 0.27, -0.05]
                  scale: [1, 1, 0.6]
                  of:
                    - {type: round_cone, from: [0, 0, 0], to: [0, 0.58, 0], from_radius: 0.24, to_radius: 0.025}
                    - {type: round_cone, from: [0, 0.1, 0.17], to: [0, 0.48, 0.07], from_radius: 0.15, to_radius: 0.03, material: soot}
      - {type: ellipsoid, radii: [0.072, 0.055, 0.06], center: [0, -0.12, 0.775], material: jet}
      - {type: mirror, of: {type: ellipsoid, radii: [0.052, 0.068, 0.05], center: [0.21, 0.07, 0.385], material: jet}}
  leg:
    type: union
    smooth: 0.12
    of:
      - {type: round_cone, from: [0.2, 1.1, 0.2], to: [0.18, 0.45, 0.42], from_radius: 0.19, to_radius: 0.095}
      - {type: round_cone, from: [0.18, 0.42, 0.43], to: [0.17, 0.1, 0.47], from_radius: 0.085, to_radius: 0.075, material: soot}
      - {type: ellipsoid, radii: [0.11, 0.08, 0.16], center: [0.17, 0.07, 0.54], material: soot}
  haunch:
    type: union
    smooth: 0.08
    of:
      - {type: ellipsoid, radii: [0.26, 0.4, 0.44], center: [0.42, 0.38, -0.18]}
      - {type: ellipsoid, radii: [0.11, 0.08, 0.26], center: [0.5, 0.07, 0.2], material: soot}
  tail:
    type: union
    smooth: 0.16
    of:
      - {type: round_cone, from: [0.1, 0.2, -0.65], to: [0.75, 0.3, -0.8], from_radius: 0.12, to_radius: 0.26}
      - {type: round_cone, from: [0.8, 0.31, -0.78], to: [1.15, 0.62, -0.55], from_radius: 0.25, to_radius: 0.3}
      - {type: round_cone, from: [1.2, 0.82, -0.48], to: [1.12, 1.42, -0.4], from_radius: 0.25, to_radius: 0.015, material: cream}
objects:
  - name: fox
    type: sdf
    material: fur
    translate: [-0.1, 0.2, 0]
    shape:
      type: union
      smooth: 0.1
      of:
        - {type: round_cone, from: [0, 0.5, -0.22], to: [0, 1.4, 0.05], from_radius: 0.52, to_radius: 0.28}
        - {type: round_cone, from: [0, 1.3, 0.17], to: [0, 0.72, 0.3], from_radius: 0.27, to_radius: 0.08, material: cream}
        - {type: mirror, of: [{type: use, shape: leg}, {type: use, shape: haunch}]}
        - {type: use, shape: tail, name: tail}
        - {type: use, shape: head, name: head, rotate: [2, 8, -9], translate: [0, 1.8, 0.12]}
  - {name: plinth, type: sdf, material: wood, shape: {type: cylinder, radius: 1.55, height: 0.2, rounding: 0.04, center: [0.15, 0.1, -0.1]}}
  - {name: floor, type: plane, material: backdrop}
  - {name: wall, type: sdf, material: backdrop, rotate: [0, 29, 0], shape: {type: difference, of: [{type: box, size: [30, 12, 6], center: [0, 5.99, -5]}, {type: box, size: [50, 40, 40], rounding: 4, center: [0, 20, 13.5]}]}}
