format: 1
title: Waves in world space
description: >-
  Displacement in object space turns and stretches with its object. With `space: world` the waves stay put, and cross
  from a plain tile to a turned, stretched one without a break. Their normal is a world-space normal from the start, and
  so is the step of a difference.
image: {size: [480, 300], antialias: 2}
camera: {eye: [0, -9, 7.5], target: [0, -0.15, 0], up: [0, 0, 1], fov: 21}
lights:
  - {type: directional, direction: [-0.55, 0.5, 0.62], color: [1, 0.97, 0.9]}
ambient: 0.1
figure: {scale: {type: linear}}
objects:
  - name: plain
    shape: {type: plane, size: [3, 4], segments: [96, 128]}
    transform: {translate: [-1.5, 0, 0]}
    displace: {file: world-waves.glsl, space: world}
    material: {color: "#2f86c4", specular: 0.45, shininess: 64}
  - name: turned
    shape: {type: plane, size: [1, 1], segments: [128, 96]}
    transform: {scale: [4, 3, 1], rotate: [0, 0, 90], translate: [1.5, 0, 0]}
    displace: {file: world-waves.glsl, space: world}
    material: {color: "#2fa5ad", specular: 0.45, shininess: 64}
variants:
  - name: stale
    title: Stale normals
    normals: original
    expect: [vertex.mean > 10, cause == stale]
  - name: analytic
    title: Analytic
    normals: analytic
    expect: [vertex.max < 0.002, cause == none]
  - name: central
    title: Central differences
    normals: {method: central, step: 0.01}
    expect: [vertex.max < 0.05, cause == none]
