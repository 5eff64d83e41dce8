# A distance function from GLSL, path traced beside built-in shapes.
image: {size: [1600, 1200], samples: 128, view: aces, exposure: 0.6}
camera: {position: [-2.6, 2.6, 4.6], look_at: [0.25, 1.02, 0], fov: 31}
lights:
  - {type: environment, file: studio.exr}
materials:
  shell: {type: principled, base_color: 0.9, specular_roughness: 0.35}
  pearl: {type: principled, base_color: [0.95, 0.8, 0.85], base_metalness: 0.6, specular_roughness: 0.2}
  slate: {type: principled, base_color: "#2c4650", specular_roughness: 0.5}
objects:
  - {type: plane, material: slate}
  - {type: sphere, radius: 0.16, center: [-1.15, 0.16, -0.35], material: pearl}
  - name: shell
    type: sdf
    rotate: [0, 0, -110]
    translate: [-0.1, 1.4, 0]
    shape: {type: glsl, file: nautilus.glsl, color: stripes, materials: {1: shell, 2: pearl}}
