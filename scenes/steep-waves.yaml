format: 1
title: Steep waves
description: >-
  The height-field formula ignores that the water also moves sideways, and so blunts the crests. And a normal must come
  from the very function that moves the vertices: here one copy of it lacks the ripples. No known cause fits that, and
  norma says so rather than guess.
image: {size: [440, 330], antialias: 2}
camera: {eye: [0, -15, 11], target: [0, -1, 0], up: [0, 0, 1], fov: 38}
lights:
  - {type: directional, direction: [-0.55, 0.5, 0.62], color: [1, 0.97, 0.9]}
ambient: 0.1
figure: {scale: {type: linear}}
objects:
  - name: sea
    shape: {type: plane, size: [12, 12], segments: [192, 192]}
    displace: steep-waves.glsl
    uniforms: {time: 0.8}
    material: {color: "#2a93a8", specular: 0.5, shininess: 64}
variants:
  - name: height-field
    title: Taken for a height field
    normals: analytic
    set: {objects.sea.uniforms.assumeHeightField: true}
    expect: [vertex.mean > 3, cause == height-field-assumed]
  - name: out-of-step
    title: One wave left out
    normals: analytic
    set: {objects.sea.uniforms.skipRipples: true}
    expect: [vertex.mean > 3, cause == unknown]
  - name: analytic
    title: Both tangents in full
    normals: analytic
    expect: [vertex.max < 0.01, cause == none]
