format: 1
title: A normal-mapped lion
description: >-
  The plaque is almost flat: all the carving is in its normals. The lion is a GLSL function, so its exact normal is
  known at every pixel, and the normal map and the height map are baked from it. With green flipped, the light seems to
  come from below. Read as sRGB, every normal leans the same way.
image: {size: [480, 480], antialias: 1}
camera: {eye: [0, 0, 6], target: [0, 0, 0], height: 2}
# The finest grooves are a few texels wide, so no map of this size holds them to 1°. The error falls with the square of
# the size, and a map that would takes five times as long to bake.
tolerance: 2
lights:
  - {type: directional, direction: [-0.5, 0.7, 0.62], color: [1, 0.96, 0.9], intensity: 1.1}
  - {type: directional, direction: [0.8, -0.1, 0.45], color: [0.75, 0.85, 1], intensity: 0.2}
ambient: 0.08
figure: {scale: {type: linear, max: 80}}
objects:
  - name: plaque
    shape: {type: plane, size: [2, 2], segments: [32, 32]}
    displace: plaque.glsl
    relief: lion.glsl
    normal_map: {bake: 880, bits: 16}
    material: {color: "#e6cda4", specular: 0.12, shininess: 30, paint: {file: lion.glsl}}
variants:
  - name: no-map
    title: No map
    normals: original
    expect: [pixel.mean > 20, cause == stale]
  - name: normal-map
    title: Normal map
    normals: map
    expect: [pixel.mean < 0.3, pixel.p99 < 1.5, cause == none]
  - name: bump-map
    title: Bump map
    normals: bump
    tolerance: 4 # differences span two texels
    expect: [pixel.mean < 1, cause == none]
  - name: green-flipped
    title: Green flipped
    normals: {method: map, flip_green: true}
    expect: [pixel.mean > 20, cause == green-flipped]
  - name: srgb
    title: Read as sRGB
    normals: {method: map, srgb: true}
    expect: [pixel.mean > 20, cause == srgb-decoded]
