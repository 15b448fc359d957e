format: 1
title: Half-way through a morph
description: >-
  Blending two shapes' normals, as morph targets do, is exact at both ends and wrong in between: the normal of a blend
  is not the blend of the normals. Differences and `auto` follow the blended surface itself.
image: {size: [420, 320], antialias: 2}
camera: {eye: [4, 3.6, 6], target: [0, -0.05, 0], fov: 17}
figure: {scale: {type: linear}}
objects:
  - name: shape
    shape: {type: sphere, segments: [192, 96]}
    displace: morph.glsl
    uniforms: {blend: 0.5}
    material: {color: "#5fb3c9", specular: 0.4, shininess: 48}
variants:
  - name: stale
    title: Stale normals
    normals: original
    expect: [vertex.mean > 10, cause == stale]
  - name: blended
    title: Normals blended
    normals: analytic
    expect: [vertex.mean > 2, cause == unknown]
  - name: central
    title: Central differences
    normals: {method: central, step: 0.01}
    expect: [vertex.max < 0.1, cause == none]
  - name: auto
    title: Derived by norma
    normals: auto
    expect: [vertex.max < 0.005, cause == none]
