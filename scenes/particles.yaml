# 24,000 beads from a PLY file, which gives each its own radius and colour.
image: {size: [1600, 1200], samples: 256}
camera: {position: [2.2, 3.4, 6.6], look_at: [0.1, 0.95, 0], fov: 29, aperture: 0.12, focus_distance: 6.6}
lights:
  - {type: environment, file: studio.exr, intensity: 1.7}
materials:
  beads: {type: principled, base_color: 1, specular_roughness: 0.25}
  floor: {color: "#39405a"}
objects:
  - {name: floor, type: plane, point: [0, -0.3, 0], material: floor}
  - {name: knot, type: spheres, file: knot.ply, rotate: [-62, 20, 0], translate: [0, 1.15, 0], material: beads}
