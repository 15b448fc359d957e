format: 1
title: The lion under uneven scale, with three point lights
description: >-
  Stretching a carving sideways flattens its slopes. Sending tangent, bitangent and normal through the inverse transpose
  does just that. Most engines send the tangent through the world matrix and normalise it, which keeps the slopes as
  they were. That is a convention rather than a blunder; `tangent_frame: engine` makes it the reference. The lights are
  Phong's, and fade as (1 − distance/radius)².
image: {size: [576, 360], antialias: 1}
camera: {eye: [0, 0, 6], target: [0, 0, 0], height: 2}
# As for the plain lion, the map cannot hold the finest grooves to 1°.
tolerance: 2.5
lights:
  - {type: point, position: [-1.3, 1.1, 1.1], radius: 5, color: [1, 0.72, 0.42], intensity: 2.2}
  - {type: point, position: [1.7, 0.3, 0.7], radius: 4, color: [0.35, 0.6, 1], intensity: 1.8}
  - {type: point, position: [-0.3, -1.4, 0.6], radius: 3, color: [1, 0.3, 0.35], intensity: 1}
ambient: 0.03
figure: {scale: {type: linear}}
objects:
  - name: plaque
    shape: {type: plane, size: [2, 2], segments: [32, 32]}
    transform: {scale: [1.6, 1, 1]}
    relief: lion.glsl
    normal_map: {bake: 880, bits: 16}
    material: {model: phong, color: "#e6dccb", specular: 0.35, shininess: 20, paint: {file: lion.glsl}}
variants:
  - name: inverse-transpose
    title: Inverse transpose
    normals: {method: map, tangents: inverse-transpose}
    expect: [pixel.mean < 1, cause == none]
  - name: engine
    title: The engines' way
    normals: {method: map, tangents: world}
    expect: [pixel.mean > 3, cause == tangent-matrix]
