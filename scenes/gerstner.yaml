format: 1
title: Three Gerstner waves
description: >-
  Gerstner waves move water sideways as well as up. Stale normals miss the waves altogether, and summing each wave's
  derivatives is exact. Differences need no calculus, but evaluate the waves three times (forward) or five (central).
  The colours are on a logarithmic scale, so the small errors that differences leave can be seen too.
image: {size: [512, 512], antialias: 2}
camera: {eye: [0, -24, 20], target: [0, 0, 0], up: [0, 0, 1], fov: 45}
lights:
  - {type: directional, direction: [-0.55, 0.5, 0.62], color: [1, 0.97, 0.9]}
ambient: 0.1
objects:
  - name: sea
    shape: {type: plane, size: [20, 20], segments: [256, 256]}
    displace: gerstner.glsl
    uniforms: {time: 1.3}
    material: {color: "#2f86c4", specular: 0.5, shininess: 64}
variants:
  - name: stale
    title: Stale normals
    normals: original
    expect: [vertex.mean > 14.9, vertex.mean < 15, cause == stale]
  - name: analytic
    title: Analytic
    normals: analytic
    expect: [vertex.max < 0.002, cause == none]
  - name: forward
    title: Forward differences
    normals: {method: forward, step: 0.01}
    expect: [vertex.mean < 0.09, cause == none]
  - name: central
    title: Central differences
    normals: {method: central, step: 0.01}
    expect: [vertex.mean < 0.01, cause == none]
