format: 1
title: A normal that is never normalised
description: >-
  The inverse transpose changes a normal's length, and interpolation shortens it further. The direction is right, so
  the angles are tiny, but every dot product with a light is scaled. norma reports the range of lengths, and names the
  cause.
image: {size: [440, 300], antialias: 2}
camera: {eye: [0, 2, 9], target: [0, 0, 0], fov: 19}
objects:
  - name: pebble
    shape: sphere
    transform: {scale: [2, 1.2, 1.5]}
    shader: {vertex: unnormalised.vert, fragment: unnormalised.frag}
    material: {color: "#7fae5c", specular: 0.3, shininess: 48}
variants:
  - name: as-interpolated
    title: Used as interpolated
    normals: shader
    set: {objects.pebble.shader.defines: {AS_INTERPOLATED: 1}}
    expect: [pixel.max < 0.1, cause == not-unit]
  - name: normalised
    title: Normalised in the fragment shader
    normals: shader
    expect: [pixel.max < 0.1, cause == none]
