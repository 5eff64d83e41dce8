# Lettering, a drawing and tubes along curves, glowing on a brick wall.
image: {size: [1600, 1200], samples: 256}
camera: {position: [-2.4, 0.2, 6.4], look_at: [-0.1, 0.25, 0], fov: 32}
background: [0.01, 0.012, 0.02]
materials:
  pink: {color: 0.2, emission_color: "#ff3d8a", emission_luminance: 7}
  cyan: {color: 0.2, emission_color: "#3fd8ff", emission_luminance: 6}
  amber: {color: 0.2, emission_color: "#ffb040", emission_luminance: 6}
  enamel: {type: principled, base_color: 0.9, specular_roughness: 0.2}
  brick: {color: {type: noise, frequency: 3, octaves: 6, colors: ["#5a3128", "#94604a"]}}
  mortar: {color: "#6b665e"}
shapes:
  # The outline of the letters, as a round tube.
  word:
    type: round
    radius: 0.012
    of:
      type: intersection
      of:
        - {type: shell, thickness: 0.002, of: {type: text, text: Open, font: DejaVu Serif Bold, size: 1.05, depth: 1}}
        - {type: box, size: [9, 9, 0.002]}
  course: {type: repeat, spacing: [0.62, 0.44, 0], of: {type: box, size: [0.59, 0.19, 0.1], rounding: 0.012}}
objects:
  - {type: plane, normal: [0, 0, 1], point: [0, 0, -0.22], material: mortar}
  - type: sdf
    material: brick
    translate: [0, 0, -0.24]
    shape: {type: union, of: [{type: use, shape: course}, {type: use, shape: course, translate: [0.31, 0.22, 0]}]}
  - {type: sdf, material: pink, shape: {type: use, shape: word}, translate: [0, 0.05, 0]}
  - type: sdf
    material: cyan
    shape:
      type: tube
      radius: 0.016
      points: [[-1.7, -0.75, 0], [-0.8, -0.6, 0], [0.4, -0.72, 0], [1.5, -0.62, 0], [1.85, -0.2, 0], [1.6, 0, 0.04],
               [1.55, -0.4, 0.06], [2, -0.8, 0]]
  - type: sdf
    material: amber
    translate: [0, 1.15, 0]
    shape: {type: extrude, depth: 0.03, rounding: 0.012, profile: {type: svg, file: cup.svg, width: 1.05}}
  - type: sdf
    material: enamel
    translate: [0, -1.06, -0.16]
    shape: {type: text, text: ALL NIGHT, font: DejaVu Sans Bold, size: 0.34, letter_spacing: 0.2, depth: 0.05, rounding: 0.008}
