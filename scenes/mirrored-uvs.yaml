format: 1
title: Mirrored UVs
description: >-
  The right half reuses the left half's texture, mirrored. Its bitangent is then the opposite of normal × tangent, which
  the tangent's w records. Leave w out and that half is lit upside down, so that its studs look like dents.
image: {size: [520, 260], antialias: 2}
camera: {eye: [0, 0, 6], target: [0, 0, 0], height: 2.1}
lights:
  - {direction: [-0.2, 0.8, 0.6]}
figure: {scale: {type: linear}}
objects:
  - name: panel
    shape: {type: mesh, file: mirrored-uvs.obj}
    relief:
      code: |
        float relief(vec2 uv) {
            vec2 cell = fract(3.0 * uv) - 0.5;
            return 0.1 * pow(max(0.0, 1.0 - 4.5 * dot(cell, cell)), 3.0);
        }
    normal_map: {bake: 512, bits: 16}
    material: {color: "#c98f6b", specular: 0.2, shininess: 40}
variants:
  - name: ignored
    title: Handedness ignored
    normals: {method: map, ignore_handedness: true}
    expect: [pixel.mean > 3, cause == handedness-ignored]
  - name: used
    title: Handedness used
    normals: map
    expect: [pixel.mean < 0.1, cause == none]
