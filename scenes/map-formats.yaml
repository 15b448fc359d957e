format: 1
title: Ways to store a normal map
description: >-
  One relief, baked four ways. Eight bits round each normal by a few tenths of a degree. Two channels are enough in
  tangent space, where z is always positive and follows from the unit length. An object-space map needs no tangents,
  but fits only the shape and pose it was baked for.
image: {size: [400, 320], antialias: 2}
camera: {eye: [0, -5.2, 5.6], target: [0, -0.1, 0], up: [0, 0, 1], fov: 19}
objects:
  - name: ring
    shape: {type: torus, radius: 1, tube: 0.45, segments: [192, 96]}
    relief: studs.glsl
    normal_map: {bake: 512, bits: 16}
    material: {color: "#c9a04a", specular: 0.5, shininess: 40}
variants:
  - name: 16-bit
    title: 16 bits
    normals: map
    expect: [pixel.mean < 0.1, cause == none]
  - name: 8-bit
    title: 8 bits
    normals: map
    set: {objects.ring.normal_map.bits: 8}
    expect: [pixel.mean > 0.1, pixel.max < 1, cause == none]
  - name: two-channel
    title: Two channels
    normals: map
    set: {objects.ring.normal_map.channels: xy}
    expect: [pixel.mean < 0.1, cause == none]
  - name: object-space
    title: Object space
    normals: map
    set: {objects.ring.normal_map.space: object}
    expect: [pixel.mean < 0.1, cause == none]
