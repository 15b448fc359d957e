format: 1
title: A whole vertex shader, and the space of its normal
description: >-
  norma recovers the surface from `gl_Position`, so a shader runs unchanged. three.js lights in view space. A normal
  that is worked out correctly and left in object or world space looks fine until the object or the camera turns. One
  that is transformed with w = 1 picks up the translation.
image: {size: [400, 400], antialias: 2}
camera: {eye: [3.6, 2.6, 4], target: [0, 0, 0], fov: 23}
figure: {scale: {type: linear}}
objects:
  - name: ball
    shape: {type: sphere, segments: [128, 128]}
    transform: {rotate: [20, -35, 40]}
    shader: {vertex: own-shader.vert, normal: vNormal, space: view}
    uniforms: {time: 0.5}
    material: {color: "#e09a3e", specular: 0.35, shininess: 48}
variants:
  - name: object-space
    title: Left in object space
    normals: shader
    set: {objects.ball.shader.defines: {LEFT_IN_OBJECT_SPACE: 1}}
    expect: [vertex.mean > 20, cause == untransformed]
  - name: world-space
    title: Left in world space
    normals: shader
    set: {objects.ball.shader.defines: {LEFT_IN_WORLD_SPACE: 1}}
    expect: [vertex.mean > 20, cause == wrong-space]
  - name: w-is-one
    title: Transformed with w = 1
    normals: shader
    set: {objects.ball.shader.defines: {MOVED_LIKE_A_POINT: 1}}
    expect: [vertex.mean > 20, cause == translated]
  - name: normal-matrix
    title: Through normalMatrix
    normals: shader
    expect: [vertex.max < 0.1, cause == none]
