# The source of rook.obj: octaray mesh scenes/rook.yaml -o scenes/rook.obj --cell 0.03
objects:
  - name: rook
    type: sdf
    shape:
      type: difference
      of:
        - type: union
          smooth: 0.08
          of:
            - {type: cylinder, radius: 0.66, height: 0.2, center: [0, 0.1, 0]}
            - {type: torus, major_radius: 0.47, minor_radius: 0.11, center: [0, 0.31, 0]}
            - {type: cone, radius: 0.46, top_radius: 0.31, height: 1.3, center: [0, 0.85, 0]}
            - {type: cone, radius: 0.45, top_radius: 0.52, height: 0.55, center: [0, 1.725, 0]}
        - {type: cylinder, radius: 0.35, height: 0.6, center: [0, 2.05, 0]}
        - {type: polar_repeat, count: 3, of: {type: box, size: [2, 0.4, 0.17], center: [0, 2, 0]}}
