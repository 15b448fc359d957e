format: 1
title: The shadow of a displaced surface
description: >-
  A shadow map is drawn by a second vertex shader, which is easily left without the displacement. The normals are right
  in both columns. But on the left, a flat sheet casts the shadow: its outline is straight, and it darkens every trough
  that dips below it.
image: {size: [520, 380], antialias: 2}
camera: {eye: [2.5, -10, 7.5], target: [0.3, -0.3, 0.1], up: [0, 0, 1], fov: 28}
lights:
  - {type: directional, direction: [-0.62, 0.3, 0.72], color: [1, 0.97, 0.92]}
ambient: [0.2, 0.22, 0.27]
figure: {rows: [shaded]}
objects:
  - name: sheet
    shape: {type: plane, size: [3.2, 2.6], segments: [128, 96]}
    transform: {translate: [-0.5, 0.3, 1.2]}
    displace: shadows.glsl
    material: {color: "#d8574b", specular: 0.15, shininess: 32}
  - name: floor
    shape: {type: plane, size: [6, 4.6], segments: [1, 1]}
    transform: {translate: [0.3, 0, 0]}
    material: {model: lambert, color: "#ded8cc"}
variants:
  - name: undisplaced
    title: Cast by the undisplaced sheet
    normals: analytic
    shadows: undisplaced
    expect: [shadow.differs > 0.05, cause == none]
  - name: displaced
    title: Cast by the displaced sheet
    normals: analytic
    shadows: displaced
    expect: [vertex.max < 0.002, cause == none]
