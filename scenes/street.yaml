# A wet street at dusk. Fog carries the light of the lamps, and steam rises from a drain.
image: {size: [1600, 1200], samples: 1024, view: aces, exposure: 0.3}
camera: {position: [1.3, 1.5, 14], look_at: [-0.2, 3.1, 0], fov: 44}
fog: {density: 0.035, anisotropy: 0.45, height: 12}
lights:
  - {type: sky, elevation: -2, azimuth: -20, color: [0.14, 0.22, 0.36]}
  - &lamp {type: spot, position: [-2.3, 4.28, 5], look_at: [-2.3, 0, 5], angle: 95, softness: 0.35, radius: 0.1, color: [1, 0.62, 0.26], intensity: 190}
  - {<<: *lamp, position: [2.3, 4.28, -2], look_at: [2.3, 0, -2]}
  - {<<: *lamp, position: [-2.3, 4.28, -9], look_at: [-2.3, 0, -9]}
  - {<<: *lamp, position: [2.3, 4.28, -16], look_at: [2.3, 0, -16]}
  - {<<: *lamp, position: [-2.3, 4.28, -23], look_at: [-2.3, 0, -23]}
  - {<<: *lamp, position: [2.3, 4.28, -30], look_at: [2.3, 0, -30]}
materials:
  cobbles:
    type: principled
    base_color: {type: cellular, by: cell, frequency: 4.5, colors: [0.035, [0.09, 0.085, 0.08]]}
    specular_roughness: {type: noise, frequency: 0.5, colors: [0.08, 0.15, 0.4]}
    bump: {type: noise, frequency: 0.5, colors: [0.9, 0.9, &stones {type: cellular, by: edge, frequency: 4.5, colors: [0, 0.8, 1, 1, 1, 1]}, *stones, *stones]}
    bump_height: 0.012
  brick:
    color: &bricks
      type: glsl
      code: |
        vec3 pattern(vec3 p, vec3 n) {
          vec2 q = vec2(abs(n.x) > 0.5 ? p.z : p.x, p.y) / vec2(0.42, 0.16);
          q.x += 0.5 * floor(q.y);
          vec2 inside = min(fract(q), 1.0 - fract(q)) * vec2(2.6, 1);
          float shade = fract(sin(dot(floor(q), vec2(41.3, 17.9))) * 91.7);
          return mix(vec3(0.1), vec3(0.3, 0.12, 0.07) * (0.6 + 0.6 * shade), smoothstep(0.04, 0.1, min(inside.x, inside.y)));
        }
    bump: *bricks
    bump_height: 0.06
  stone: {type: principled, base_color: {type: noise, colors: [0.12, 0.2]}, specular_roughness: 0.35}
  iron: {type: principled, base_color: 0.02, specular_roughness: 0.4}
  bulb: {color: 0, emission_color: [1, 0.7, 0.35], emission_luminance: 30}
  dark_pane: {type: principled, base_color: 0.005, specular_roughness: 0.05}
  lit_pane: {color: 0, emission_color: [1, 0.55, 0.2], emission_luminance: 1.6}
  neon: {color: 0, emission_color: [0.1, 0.9, 0.8], emission_luminance: 25}
  steam:
    type: volume
    albedo: 0.97
    anisotropy: 0.4
    density:
      type: glsl
      code: |
        float pattern(vec3 p) {
          for (float size = 1.7; size < 12.0; size *= 1.9) p += 0.45 / size * min(p.y + 1.6, 1.5) * sin(size * p.yzx + size);
          float height = clamp((p.y + 1.6) / 3.0, 0.0, 1.0);
          return 3.0 * (1.0 - height) * (1.0 - height) * (1.0 - smoothstep(0.0, 0.25 + 0.7 * height, length(p.xz)));
        }
shapes:
  house_front:
    type: difference
    of:
      - {type: union, of: [{type: box, size: [4, 10, 6.9], center: [2, 5, 0]}, {type: box, size: [4.5, 0.35, 7], center: [2, 10, 0], material: stone}, {type: box, size: [4.2, 0.2, 7], center: [2, 3.5, 0], material: stone}]}
      - {type: repeat, spacing: [0, 3.1, 2.2], count: [1, 3, 3], translate: [0, 5.1, 0], of: {type: box, size: [0.5, 1.7, 1]}}
  lamp_post:
    type: union
    smooth: 0.04
    of:
      - {type: round_cone, from: [0, 0, 0], to: [0, 4, 0], from_radius: 0.09, to_radius: 0.04}
      - {type: cylinder, radius: 0.14, height: 0.9, center: [0, 0.45, 0], rounding: 0.04}
      - {type: capped_torus, major_radius: 0.55, minor_radius: 0.035, angle: 180, rotate: [90, 0, 0], translate: [0.55, 4.25, 0]}
      - {type: capsule, from: [0, 4, 0], to: [0, 4.3, 0], radius: 0.04}
      - {type: cone, radius: 0.3, top_radius: 0.05, height: 0.2, center: [1.1, 4.56, 0]}
objects:
  - {type: plane, material: cobbles}
  - type: sdf
    material: brick
    shape: {type: mirror, of: {type: repeat, spacing: [0, 0, 7], count: [1, 1, 9], translate: [4.8, 0, -16], of: {type: use, shape: house_front}}}
  - {type: box, size: [0.1, 9, 63], center: [-5.08, 5, -16], material: dark_pane}
  - {type: box, size: [0.1, 9, 63], center: [5.08, 5, -16], material: dark_pane}
  - {type: box, size: [2, 0.3, 70], center: [-4, 0, -16], material: stone}
  - {type: box, size: [2, 0.3, 70], center: [4, 0, -16], material: stone}
  - &window {type: rectangle, size: [1, 1.7], normal: [1, 0, 0], center: [-5.02, 5.1, 0.2], material: lit_pane}
  - {<<: *window, center: [-5.02, 2, -4.2]}
  - {<<: *window, center: [-5.02, 8.2, -6.8]}
  - {<<: *window, center: [5.02, 2, 2.8]}
  - {<<: *window, center: [5.02, 2, 5]}
  - {<<: *window, center: [5.02, 5.1, -2]}
  - {type: sdf, material: neon, rotate: [90, 0, 0], translate: [4.1, 4.4, 1.4], shape: {type: torus, major_radius: 0.42, minor_radius: 0.025}}
  - {type: sdf, material: iron, shape: {type: repeat, spacing: [0, 0, 14], count: [1, 1, 3], translate: [-3.4, 0, -9], of: {type: use, shape: lamp_post}}}
  - {type: sdf, material: iron, shape: {type: repeat, spacing: [0, 0, 14], count: [1, 1, 3], scale: [-1, 1, 1], translate: [3.4, 0, -16], of: {type: use, shape: lamp_post}}}
  - &bulb {type: sphere, radius: 0.08, center: [-2.3, 4.42, 5], material: bulb}
  - {<<: *bulb, center: [2.3, 4.42, -2]}
  - {<<: *bulb, center: [-2.3, 4.42, -9]}
  - {<<: *bulb, center: [2.3, 4.42, -16]}
  - {<<: *bulb, center: [-2.3, 4.42, -23]}
  - {<<: *bulb, center: [2.3, 4.42, -30]}
  - {type: box, size: [2.6, 3.2, 2.6], translate: [-1.3, 1.6, 4.4], material: steam}
