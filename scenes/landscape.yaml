# Mountains round a lake, late in the day. Rock, grass and snow go by slope and height, and the clouds are a volume.
image: {size: [1600, 1200], samples: 512, view: aces, exposure: 1.1}
camera: {position: [2, 0.9, 23], look_at: [-1, 2.3, 0], fov: 48}
fog: {density: 0.016, albedo: [0.55, 0.75, 1], anisotropy: 0.2, height: 3}
lights:
  - {type: sky, elevation: 24, azimuth: -128, turbidity: 1.8}
materials:
  land:
    color:
      type: height
      range: [0, 5.6]
      colors:
        - &low
          type: slope
          range: [34, 48]
          colors:
            - {type: noise, frequency: 1.2, octaves: 6, colors: ["#22381a", "#4b6527", "#8a8a3c"]}
            - &rock {type: noise, frequency: 2, octaves: 6, scale: [1, 0.4, 1], colors: ["#3c3a3a", "#66625e", "#8f8880"]}
        - *low
        - *rock
        - &high {type: slope, range: [52, 62], colors: [0.88, *rock]}
        - *high
    bump: {type: noise, frequency: 9, octaves: 4}
    bump_height: 0.035
  lake:
    type: principled
    base_color: [0.004, 0.025, 0.03]
    specular_ior: 1.33
    specular_roughness: 0.04
    bump: {type: noise, frequency: 7, scale: [2.5, 1, 1]}
    bump_height: 0.002
  cloud:
    type: volume
    albedo: 0.98
    anisotropy: 0.5
    density: {type: noise, frequency: 0.13, octaves: 6, seed: 4, colors: [0, 0, 0, 0, 0, {type: gradient, from: [0, -2, 0], to: [0, 2, 0], colors: [0, 3, 2, 0]}, {type: gradient, from: [0, -2, 0], to: [0, 2, 0], colors: [0, 4, 4, 0]}]}
objects:
  - {type: plane, material: lake}
  - type: sdf
    material: land
    shape:
      type: glsl
      bounds: [[-60, -1, -70], [60, 12, 24]]
      lipschitz: 1.8
      code: |
        float lattice(vec2 cell) {
          uint key = uint(int(cell.x) + 999) * 2654435769u ^ uint(int(cell.y) + 999) * 2246822519u;
          key = (key ^ key >> 15) * 2654435769u;
          return float(key >> 8) / 8388608.0 - 1.0;
        }
        float noise(vec2 p) {
          vec2 cell = floor(p), t = smoothstep(0.0, 1.0, p - cell);
          return mix(mix(lattice(cell), lattice(cell + vec2(1, 0)), t.x), mix(lattice(cell + vec2(0, 1)), lattice(cell + 1.0), t.x), t.y);
        }
        float map(vec3 p) {
          // Each octave is a fold of noise, and is rough only where the last was high.
          vec2 q = 0.085 * p.xz + vec2(3.1, 7.7);
          float height = 0.0, amplitude = 5.0, ridge = 1.0;
          for (int octave = 0; octave < 8; ++octave) {
            float fold = 1.0 - abs(noise(q));
            height += amplitude * fold * fold * mix(0.45, 1.0, ridge);
            ridge = fold * fold;
            amplitude *= 0.47;
            q = mat2(1.6, 1.25, -1.25, 1.6) * q + 1.7;
          }
          float shore = smoothstep(4.0, 26.0, length((p.xz - vec2(1, 17)) * vec2(1.5, 1)));
          return p.y + 0.5 - height * shore * 1.15;
        }
  - {type: ellipsoid, radii: [70, 2, 40], translate: [0, 12.5, -35], material: cloud}
