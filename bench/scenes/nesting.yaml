# A tree of ten levels of smooth unions, with 2047 branches.
image: {size: [1280, 720], samples: 1}
camera: {position: [2, 2.5, 6], look_at: [0, 2, 0]}
integrator: {type: phong}
shapes:
  branch0: &wood {type: capsule, from: [0, 0, 0], to: [0, 1, 0], radius: 0.09}
  branch1:
    type: union
    smooth: 0.1
    of:
      - *wood
      - {type: use, shape: branch0, scale: 0.78, rotate: [25, 80, 0], translate: [0, 1, 0]}
      - {type: use, shape: branch0, scale: 0.74, rotate: [-35, 100, 0], translate: [0, 1, 0]}
  branch2:
    type: union
    smooth: 0.1
    of:
      - *wood
      - {type: use, shape: branch1, scale: 0.78, rotate: [25, 80, 0], translate: [0, 1, 0]}
      - {type: use, shape: branch1, scale: 0.74, rotate: [-35, 100, 0], translate: [0, 1, 0]}
  branch3:
    type: union
    smooth: 0.1
    of:
      - *wood
      - {type: use, shape: branch2, scale: 0.78, rotate: [25, 80, 0], translate: [0, 1, 0]}
      - {type: use, shape: branch2, scale: 0.74, rotate: [-35, 100, 0], translate: [0, 1, 0]}
  branch4:
    type: union
    smooth: 0.1
    of:
      - *wood
      - {type: use, shape: branch3, scale: 0.78, rotate: [25, 80, 0], translate: [0, 1, 0]}
      - {type: use, shape: branch3, scale: 0.74, rotate: [-35, 100, 0], translate: [0, 1, 0]}
  branch5:
    type: union
    smooth: 0.1
    of:
      - *wood
      - {type: use, shape: branch4, scale: 0.78, rotate: [25, 80, 0], translate: [0, 1, 0]}
      - {type: use, shape: branch4, scale: 0.74, rotate: [-35, 100, 0], translate: [0, 1, 0]}
  branch6:
    type: union
    smooth: 0.1
    of:
      - *wood
      - {type: use, shape: branch5, scale: 0.78, rotate: [25, 80, 0], translate: [0, 1, 0]}
      - {type: use, shape: branch5, scale: 0.74, rotate: [-35, 100, 0], translate: [0, 1, 0]}
  branch7:
    type: union
    smooth: 0.1
    of:
      - *wood
      - {type: use, shape: branch6, scale: 0.78, rotate: [25, 80, 0], translate: [0, 1, 0]}
      - {type: use, shape: branch6, scale: 0.74, rotate: [-35, 100, 0], translate: [0, 1, 0]}
  branch8:
    type: union
    smooth: 0.1
    of:
      - *wood
      - {type: use, shape: branch7, scale: 0.78, rotate: [25, 80, 0], translate: [0, 1, 0]}
      - {type: use, shape: branch7, scale: 0.74, rotate: [-35, 100, 0], translate: [0, 1, 0]}
  branch9:
    type: union
    smooth: 0.1
    of:
      - *wood
      - {type: use, shape: branch8, scale: 0.78, rotate: [25, 80, 0], translate: [0, 1, 0]}
      - {type: use, shape: branch8, scale: 0.74, rotate: [-35, 100, 0], translate: [0, 1, 0]}
  branch10:
    type: union
    smooth: 0.1
    of:
      - *wood
      - {type: use, shape: branch9, scale: 0.78, rotate: [25, 80, 0], translate: [0, 1, 0]}
      - {type: use, shape: branch9, scale: 0.74, rotate: [-35, 100, 0], translate: [0, 1, 0]}
objects: [{type: sdf, shape: {type: use, shape: branch10}}]
