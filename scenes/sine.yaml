format: 1
title: A sine wave
description: >-
  Moving a vertex does not move its normal, so a wave lit with the mesh's own normals is shaded like a flat sheet. For a
  height field h, the right normal is (−∂h/∂x, −∂h/∂y, 1), normalised. Lose the wave number from the derivative and the
  relief looks too shallow; swap the cross product, or copy a formula for Y-up ground, and it goes dark.
image: {size: [440, 330], antialias: 2}
camera: {eye: [2.6, -8.2, 6.2], target: [0, -0.3, 0], up: [0, 0, 1], fov: 34}
lights:
  - {type: directional, direction: [-0.7, -0.1, 0.7], color: [1, 0.97, 0.92]}
  - {type: directional, direction: [0.5, -0.6, 0.3], color: [0.8, 0.88, 1], intensity: 0.15}
ambient: 0.08
figure: {rows: [shaded, section, error], scale: {type: linear, max: 90}}
objects:
  - name: sheet
    shape: {type: plane, size: [5, 4], segments: [200, 8]}
    displace: sine.glsl
    uniforms: {time: 0.4}
    material: {color: "#3fb0a0", specular: 0.25, shininess: 64}
variants:
  - name: stale
    title: Stale normals
    normals: original
    expect: [vertex.mean > 20, cause == stale]
  - name: chain-rule
    title: Chain rule forgotten
    normals: analytic
    set: {objects.sheet.uniforms.forgetChainRule: true}
    expect: [vertex.mean > 10, cause == slope-scale]
  - name: swapped
    title: Cross product swapped
    normals: analytic
    set: {objects.sheet.uniforms.swapCrossProduct: true}
    expect: [vertex.mean > 179.9, cause == inverted]
  - name: y-up
    title: Y taken as up
    normals: analytic
    set: {objects.sheet.uniforms.takeYAsUp: true}
    expect: [vertex.mean > 45, cause == axes-swapped]
  - name: analytic
    title: Analytic
    normals: analytic
    expect: [vertex.max < 0.002, cause == none]
