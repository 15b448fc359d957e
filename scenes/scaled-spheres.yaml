format: 1
title: A sphere scaled by (1, 2, 3)
description: >-
  The world matrix serves for normals as long as it only turns and scales evenly. Stretch the object, and it tips them
  towards the long axis when they should tip away from it. The inverse transpose keeps them at right angles to the
  surface.
image: {size: [440, 360], antialias: 2, lines: {count: 300, length: 0.6}}
camera: {eye: [16, 2.5, 4.5], target: [0, 0, 0], fov: 20}
figure: {rows: [shaded, lines, section, error], scale: {type: linear}}
objects:
  - name: ball
    shape: sphere
    transform: {scale: [1, 2, 3]}
    material: {color: "#d9694f", specular: 0.35, shininess: 48}
variants:
  - name: unscaled
    title: Even scale, world matrix
    normals: original
    normal_matrix: world
    set: {objects.ball.transform.scale: [2, 2, 2]}
    expect: [vertex.max < 0.001, cause == none]
  - name: world
    title: World matrix
    normals: original
    normal_matrix: world
    expect: [vertex.max > 53.1, vertex.max < 53.14, cause == world-matrix]
  - name: inverse-transpose
    title: Inverse transpose
    normals: original
    normal_matrix: inverse-transpose
    expect: [vertex.max < 0.001, cause == none]
