format: 1
title: Terrain normals from the mesh
description: >-
  With only heights to go on, a normal comes from the neighbouring vertices. Wrapping round at the borders is right only
  if the terrain tiles. Rows run down the grid while Y runs up it, and mixing the two negates one slope. Averaging the
  faces round a vertex works on any mesh. A normal for each face shows the triangles.
image: {size: [440, 330], antialias: 2, lines: {count: 220, length: 0.45}}
camera: {eye: [3.4, -9.6, 7], target: [0, -0.35, -0.1], up: [0, 0, 1], fov: 32}
# Differences between vertices cannot follow the finest octave, which is a dozen cells long, and on the borders they are
# one-sided. That error is what the scene shows.
tolerance: 3
lights:
  - {type: point, position: [-4, 3, 4.5], radius: 30, color: [1, 0.95, 0.85], intensity: 2.4}
ambient: [0.12, 0.14, 0.18]
figure: {rows: [shaded, lines, error], scale: {min: 0.1}}
objects:
  - name: land
    shape: {type: plane, size: [6, 6], segments: [256, 256]}
    displace: terrain.glsl
    material: {color: "#ffffff", specular: 0.08, shininess: 16, paint: {file: terrain.glsl}}
variants:
  - name: grid
    title: Grid neighbours
    normals: {method: grid, edges: one-sided}
    expect: [vertex.mean < 0.3, cause == none]
  - name: wrapped
    title: Borders wrapped
    normals: {method: grid, edges: wrap}
    expect: [vertex.p95 < 2, vertex.max > 45, cause == border]
  - name: y-flipped
    title: Y flipped
    normals: {method: grid, flip_y: true}
    expect: [vertex.mean > 15, cause == slope-sign]
  - name: mesh
    title: Faces averaged
    normals: {method: mesh, weight: area}
    expect: [vertex.mean < 0.4, cause == none]
  - name: flat
    title: Flat shading
    normals: flat
    tolerance: 6 # a triangle is flat, and the hills are not
    expect: [pixel.mean > 0.5, pixel.mean < 2, cause == none]
