# One file of triangles twice: as a mesh on the left, and on the right as a field that melts into a puddle.
image: {size: [1600, 1200], samples: 256}
camera: {position: [0.6, 2.4, 7.4], look_at: [0.25, 0.8, 0], fov: 30}
lights:
  - {type: environment, file: studio.exr}
materials:
  ivory: {type: principled, base_color: "#e9dfc8", specular_roughness: 0.35}
  wax: {type: principled, base_color: "#b3202a", specular_roughness: 0.2}
  table: {color: "#56606b"}
objects:
  - {type: plane, material: table}
  - {type: mesh, file: rook.obj, material: ivory, translate: [-1.35, 0, -0.4]}
  - type: sdf
    material: wax
    translate: [0.85, 0, 0.2]
    shape:
      type: union
      smooth: 0.22
      of:
        - type: difference
          smooth: 0.2
          of:
            - {type: bend, rate: 9, rotate: [0, 0, 90], translate: [0, -0.22, 0], of: {type: mesh, file: rook.obj, rotate: [0, 0, -90]}}
            - {type: sphere, radius: 0.42, center: [0.35, 1.85, 0.35]}
        - {type: tube, points: [[0.1, 1.4, 0.4], [0.12, 1, 0.4], [0.2, 0.55, 0.42], [0.35, 0.15, 0.66]], radii: [0.07, 0.02, 0.04, 0.08]}
        - {type: ellipsoid, radii: [1.1, 0.06, 0.9], center: [0.2, 0, 0.2]}
        - {type: ellipsoid, radii: [0.5, 0.05, 0.4], center: [-0.5, 0, 1.15]}
        - {type: ellipsoid, radii: [0.14, 0.05, 0.12], center: [1.1, 0, 1.35]}
