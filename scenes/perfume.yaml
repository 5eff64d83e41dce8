# A flask of perfume: flint glass with a liquid in it, a label as a decal, a brushed cap, a pearl and a velvet ribbon.
image: {size: [1600, 1200], samples: 1024, view: aces, exposure: 0.4}
camera: {position: [2.6, 2.3, 8.2], look_at: [0.1, 1.25, 0], fov: 25, aperture: 0.1, focus_distance: 8.3}
background: [0.05, 0.04, 0.045]
lights:
  - {type: area, position: [-4.5, 3.2, 2.5], look_at: [0, 1.2, 0], size: [2, 5], intensity: 7}
  - {type: area, position: [4.5, 2.6, -1], look_at: [0, 1.2, 0], size: [0.8, 5], intensity: 10}
  - {type: area, position: [0.5, 6, 3], look_at: [0, 1, 0], size: [3, 3], intensity: 2.5}
  - {type: area, position: [-0.6, 5, -1.2], look_at: [-1.3, 1.1, -4], size: [1.5, 1.5], spread: 70, intensity: 34}
materials:
  flint:
    type: principled
    specular_roughness: 0
    specular_ior: 1.6
    transmission_weight: 1
    transmission_dispersion_scale: 1
    transmission_dispersion_abbe_number: 36
  perfume:
    {type: principled, specular_roughness: 0, specular_ior: 1.36, transmission_weight: 1, transmission_color: [0.97, 0.62, 0.16], transmission_depth: 0.7}
  air: {type: principled, specular_roughness: 0, specular_ior: 1, transmission_weight: 1}
  label:
    type: principled
    base_color: &label {type: image, file: label.png}
    base_metalness: {<<: *label, channel: red, colors: [0, 0, 0.6, 0.6]}
    specular_roughness: 0.4
    geometry_opacity: *label
  gold: {type: principled, base_metalness: 1, base_color: [0.95, 0.72, 0.34], specular_roughness: 0.35, specular_roughness_anisotropy: 0.8}
  pearl:
    type: principled
    base_color: [0.85, 0.8, 0.76]
    base_metalness: 0.35
    specular_roughness: 0.25
    coat_weight: 1
    coat_darkening: 0
    thin_film_weight: 1
    thin_film_thickness: {type: noise, frequency: 5, colors: [0.3, 0.5]}
    thin_film_ior: 2.2
  velvet: {type: principled, base_color: [0.14, 0.004, 0.02], specular_weight: 0, fuzz_weight: 1, fuzz_color: [0.9, 0.25, 0.3], fuzz_roughness: 0.4}
  marble:
    type: principled
    specular_roughness: 0.08
    base_color: {type: ridged, frequency: 0.6, octaves: 7, rotate: [0, 30, 0], scale: [2, 1, 0.7], colors: [0.02, 0.02, 0.02, 0.02, 0.022, 0.026, 0.035, 0.07, [0.5, 0.44, 0.36]]}
  wall: {color: "#b98d86"}
objects:
  - {type: plane, material: marble}
  - {type: plane, point: [0, 0, -4], normal: [0, 0, 1], material: wall}
  - type: group
    rotate: [0, -8, 0]
    of:
      - type: sdf
        material: flint
        shape:
          type: union
          smooth: 0.06
          of:
            - type: intersection
              smooth: 0.03
              of:
                - {type: box, size: [1.8, 1.9, 0.9], center: [0, 0.95, 0], rounding: 0.04}
                - {type: box, size: [1.72, 4, 1.72], rotate: [0, 45, 0]}
                - {type: box, size: [2.4, 2.4, 3], rotate: [0, 0, 45], translate: [0, 0.95, 0]}
            - {type: cylinder, radius: 0.22, height: 0.3, center: [0, 1.98, 0]}
      - {type: sdf, material: perfume, shape: &hollow {type: box, size: [1.42, 1.36, 0.56], center: [0, 1.04, 0], rounding: 0.2}}
      - {type: sdf, material: air, shape: {type: intersection, of: [*hollow, {type: box, size: [2, 0.4, 1], center: [0, 1.7, 0]}]}}
      - {type: rectangle, size: [0.9, 0.6], normal: [0, 0, 1], center: [0, 0.92, 0.452], material: label}
      - type: sdf
        material: gold
        shape:
          type: union
          of:
            - {type: cylinder, radius: 0.26, height: 0.12, center: [0, 2.06, 0], rounding: 0.02}
            - {type: cylinder, radius: 0.4, height: 0.56, center: [0, 2.42, 0], rounding: 0.04}
  - {type: sphere, radius: 0.2, center: [1.35, 0.2, 0.9], material: pearl}
  - {type: sphere, radius: 0.14, center: [1.75, 0.14, 0.5], material: pearl}
  - {type: sphere, radius: 0.11, center: [0.95, 0.11, 1.4], material: pearl}
  - type: sdf
    material: velvet
    translate: [-1.65, 0.24, 0.3]
    shape:
      type: difference
      smooth: 0.22
      of:
        - {type: union, smooth: 0.12, of: {type: polar_repeat, count: 9, of: {type: ellipsoid, radii: [0.3, 0.24, 0.15], center: [0.3, 0, 0]}}}
        - {type: sphere, radius: 0.12, center: [0, 0.27, 0]}
  - {type: sphere, radius: 0.13, center: [-1.65, 0.48, 0.3], material: pearl}
