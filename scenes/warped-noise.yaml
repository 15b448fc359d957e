format: 1
title: Six octaves of warped noise
description: >-
  By hand, this derivative means the chain rule through every octave and through the warp. The usual step of 0.01 is too
  coarse for the finest octave. `auto` has no step to choose.
image: {size: [440, 330], antialias: 2}
camera: {eye: [0, -3.9, 3.5], target: [0, -0.2, 0], up: [0, 0, 1], fov: 30}
lights:
  - {type: directional, direction: [-0.7, 0.35, 0.6], color: [1, 0.95, 0.88], intensity: 1.15}
ambient: [0.09, 0.1, 0.13]
figure: {scale: {type: linear, max: 40}}
objects:
  - name: dunes
    shape: {type: plane, size: [3, 3], segments: [224, 224]}
    displace:
      code: |
        #include <norma/noise.glsl>
        vec3 displace(vec3 p, vec3 n, vec2 uv) { return p + n * 0.55 * fbm(domainWarp(0.7 * p.xy, 0.9), 6); }
    material: {color: "#d8a56a", specular: 0.08, shininess: 20}
variants:
  - name: stale
    title: Stale normals
    normals: original
    expect: [vertex.mean > 10, cause == stale]
  - name: forward
    title: Forward differences
    normals: {method: forward, step: 0.01}
    expect: [vertex.mean > 1, cause == step-too-large]
  - name: central
    title: Central, and finer
    normals: {method: central, step: 0.001}
    expect: [vertex.mean < 0.1, cause == none]
  - name: auto
    title: Derived by norma
    normals: auto
    expect: [vertex.max < 0.01, cause == none]
