format: 1
title: A twisted bar
description: >-
  A twist is no sum of waves, and its derivative is easy to get half right: turning each normal with its point ignores
  the shear. Differences need no thought, and `auto`, the GLSL that `norma derive` prints, is exact without any.
image: {size: [300, 440], antialias: 2}
camera: {eye: [2, 2.6, 9], target: [0, 0, 0], fov: 21}
figure: {scale: {type: linear}}
objects:
  - name: bar
    shape: {type: cube, size: [1.1, 3, 1.1], segments: 64}
    displace: twist.glsl
    uniforms: {rate: 1.1}
    material: {color: "#d98452", specular: 0.4, shininess: 40}
variants:
  - name: stale
    title: Stale normals
    normals: original
    expect: [vertex.mean > 20, cause == stale]
  - name: turned
    title: Only turned
    normals: analytic
    set: {objects.bar.uniforms.onlyTurn: true}
    expect: [vertex.max > 30, cause == unknown]
  - name: analytic
    title: Turned and sheared
    normals: analytic
    expect: [vertex.max < 0.002, cause == none]
  - name: forward
    title: Forward differences
    normals: {method: forward, step: 0.01}
    expect: [vertex.max < 0.5, cause == none]
  - name: auto
    title: Derived by norma
    normals: auto
    expect: [vertex.max < 0.005, cause == none]
