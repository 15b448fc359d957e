format: 1
title: Normal mapping in your own fragment shader
description: >-
  A texture holds 0 to 1, and a normal −1 to 1, so the value must be unpacked. HLSL builds the tangent frame from rows
  and multiplies on the other side; copied into GLSL, which builds it from columns, that applies the transpose. A
  tangent that points where u falls reverses the red channel.
image: {size: [400, 320], antialias: 2}
camera: {eye: [0, -5.2, 5.6], target: [0, -0.1, 0], up: [0, 0, 1], fov: 19}
figure: {scale: {type: linear}}
objects:
  - name: ring
    shape: {type: torus, radius: 1, tube: 0.45, segments: [192, 96]}
    shader: {vertex: map-shader.vert, fragment: map-shader.frag}
    relief: studs.glsl
    normal_map: {bake: 512, bits: 16}
    material: {color: "#b9c2cc", specular: 0.5, shininess: 40}
variants:
  - name: not-unpacked
    title: Not unpacked
    normals: shader
    set: {objects.ring.shader.defines: {SKIP_UNPACKING: 1}}
    expect: [pixel.mean > 20, cause == not-unpacked]
  - name: transposed
    title: Frame transposed
    normals: shader
    set: {objects.ring.shader.defines: {ROWS_FOR_COLUMNS: 1}}
    expect: [pixel.mean > 20, cause == tbn-transposed]
  - name: tangent-reversed
    title: Tangent reversed
    normals: shader
    set: {objects.ring.shader.defines: {TANGENT_REVERSED: 1}}
    expect: [pixel.mean > 5, cause == red-flipped]
  - name: correct
    title: Correct
    normals: shader
    expect: [pixel.mean < 0.1, cause == none]
