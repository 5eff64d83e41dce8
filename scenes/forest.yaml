# Trees and rocks scattered over a heightmap, each kind within its own slopes and heights.
image: {size: [1600, 1200], samples: 64}
camera: {position: [9, 13, 30], look_at: [0, 3, 0], fov: 32}
lights:
  - {type: sky, elevation: 35, azimuth: 75, intensity: 7}
materials:
  land:
    color:
      type: slope
      range: [28, 44]
      colors:
        - {type: height, range: [2.5, 8.5], colors: ["#8a7f58", "#4c5f2a", "#46592a", "#5d6534", "#77734f", "#e8ecf0"]}
        - {type: noise, frequency: 1.5, octaves: 5, colors: ["#5b554e", "#8b8378"]}
  water: {type: principled, base_color: "#0f2a2e", specular_roughness: 0.04, specular_ior: 1.33}
  foliage: {color: 1}
  bark: {color: 0.3}
objects:
  - name: hills
    type: sdf
    material: land
    shape: {type: heightmap, size: [80, 80], height: 9, frequency: 3.5, octaves: 7, seed: 5}
  - {type: plane, point: [0, 3, 0], material: water}
  - type: scatter
    on: hills
    count: 11000
    align: 0
    slopes: [0, 30]
    heights: [3.2, 6.5]
    scales: [0.5, 1.1]
    colors: ["#1d3a1c", "#2f5222", "#4b6b25", "#96852b"]
    material: foliage
    of:
      - {type: cylinder, radius: 0.025, height: 0.4, material: bark}
      - {type: cone, radius: 0.2, height: 0.4, center: [0, 0.33, 0]}
      - {type: cone, radius: 0.15, height: 0.36, center: [0, 0.53, 0]}
      - {type: cone, radius: 0.1, height: 0.32, center: [0, 0.72, 0]}
  - type: scatter
    on: hills
    count: 1500
    seed: 1
    heights: [2.8, 3.3]
    scales: [0.05, 0.2]
    colors: ["#6d675f", "#9a9388"]
    of: {type: sdf, shape: {type: displace, amplitude: 0.25, frequency: 1.5, of: {type: ellipsoid, radii: [1, 0.6, 0.8]}}}
