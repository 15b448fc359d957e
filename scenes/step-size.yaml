format: 1
title: Choosing the step
description: >-
  The step of a finite difference is squeezed from both sides. Too small, and the neighbours differ by little more than
  fp32 rounding, so the normals turn to noise. Smaller still, it is lost altogether away from the origin, and leaves no
  normal at all, which is drawn magenta. Too large, and the neighbours straddle the short waves, which are smoothed away.
image: {size: [440, 330], antialias: 2}
camera: {eye: [0, -24, 20], target: [0, -1.6, 0], up: [0, 0, 1], fov: 36}
lights:
  - {type: directional, direction: [-0.55, 0.5, 0.62], color: [1, 0.97, 0.9]}
ambient: 0.1
objects:
  - name: sea
    shape: {type: plane, size: [20, 20], segments: [160, 160]}
    displace: gerstner.glsl
    uniforms: {time: 1.3}
    material: {color: "#2f86c4", specular: 0.5, shininess: 64}
variants:
  - name: lost
    title: Lost in rounding
    normals: {method: central, step: 0.0000002}
    expect: [vertex.invalid > 1000, cause == not-finite]
  - name: too-small
    title: Step too small
    normals: {method: central, step: 0.000002}
    expect: [vertex.mean > 1, cause == step-too-small]
  - name: balanced
    title: A good step
    normals: {method: central, step: 0.01}
    expect: [vertex.max < 0.05, cause == none]
  - name: too-large
    title: Step too large
    normals: {method: central, step: 1.2}
    expect: [vertex.mean > 3, cause == step-too-large]
