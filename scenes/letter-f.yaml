format: 1
title: A turned and sheared F
description: >-
  Normals that are not transformed carry the light round with the object: its front stays as bright as if it had never
  turned. The world matrix cures that, and would be enough for a rotation. Under shear it leans the normals off their
  faces, and only the inverse transpose is right.
image: {size: [360, 400], antialias: 3, lines: {count: 120, length: 0.3}}
camera: {eye: [1.6, 2.4, 7], target: [0, 0, 0], fov: 23}
lights:
  - {type: directional, direction: [0.5, 0.7, 1]}
ambient: 0.1
figure: {rows: [shaded, lines, error], scale: {type: linear}}
objects:
  - name: f
    shape: letter-f
    transform:
      matrix:  # a shear of x by y / 2, then a turn of about 37° round Y
        - [0.8, 0.4, -0.6, 0]
        - [0, 1, 0, 0]
        - [0.6, 0.3, 0.8, 0]
        - [0, 0, 0, 1]
    material: {model: lambert, color: "#58c46a"}
variants:
  - name: untransformed
    title: Not transformed
    normals: original
    normal_matrix: none
    expect: [vertex.max > 35, cause == untransformed]
  - name: world
    title: World matrix
    normals: original
    normal_matrix: world
    expect: [vertex.max > 26.5, vertex.max < 26.6, cause == world-matrix]
  - name: inverse-transpose
    title: Inverse transpose
    normals: original
    normal_matrix: inverse-transpose
    expect: [vertex.max < 0.001, cause == none]
