format: 1
title: A cube and a torus, mirrored
description: >-
  A cube needs three normals at each corner, and a torus one at each vertex. Both are mirrored and stretched here. The
  cube's normals lie along the axes of the scale, so it hides the world matrix's error, which the torus shows. The
  cofactor matrix is the inverse transpose times the determinant, so a mirror turns it inside out.
image: {size: [480, 300], antialias: 2, lines: {count: 260, length: 0.3}}
camera: {eye: [0, 3, 11], target: [0.15, 0, 0], fov: 19}
figure: {rows: [shaded, lines, error], scale: {type: linear, max: 40}}
objects:
  - name: cube
    shape: {type: cube, size: [1.2, 1.2, 1.2], segments: 4}
    transform: {scale: [-1, 1.4, 1], rotate: [0, 35, 0], translate: [-1.5, 0, 0]}
    material: {color: "#5d9be0", specular: 0.2}
  - name: torus
    shape: {type: torus, radius: 0.9, tube: 0.35, segments: [96, 48]}
    transform: {scale: [-1, 1, 1.7], rotate: [-40, -25, 0], translate: [1.25, 0, 0]}
    material: {color: "#e07a8c", specular: 0.4}
variants:
  - name: world
    title: World matrix
    normals: original
    normal_matrix: world
    expect: [vertex.max > 25, cause == world-matrix]
  - name: cofactor
    title: Cofactor matrix
    normals: original
    normal_matrix: cofactor
    expect: [vertex.mean > 179.9, cause == inverted]
  - name: inverse-transpose
    title: Inverse transpose
    normals: original
    normal_matrix: inverse-transpose
    expect: [vertex.max < 0.001, cause == none]
