format: 1
title: A displaced sphere
description: >-
  Finite differences displace two neighbours and cross the edges that lead to them. On a curved shape each neighbour
  must move along its own normal. Reusing the centre's is an error that no step removes, however small. Any two
  perpendicular tangents will do, so the mesh needs none of its own.
image: {size: [400, 400], antialias: 2}
camera: {eye: [1.3, 1.6, 5.6], target: [0, 0, 0], fov: 24}
objects:
  - name: ball
    shape: sphere
    displace:
      code: |
        uniform float time;
        vec3 displace(vec3 p, vec3 n, vec2 uv) { return p + n * 0.15 * sin(5.0 * p.x + 2.0 * time); }
    uniforms: {time: 1.3}
    material: {color: "#9a7ad6", specular: 0.35, shininess: 48}
variants:
  - name: stale
    title: Stale normals
    normals: original
    expect: [vertex.mean > 20, cause == stale]
  - name: centre-normal
    title: Centre's normal reused
    normals: {method: central, step: 0.01, curvature: false}
    expect: [vertex.max > 2.7, vertex.max < 2.9, cause == curvature-ignored]
  - name: own-normals
    title: Each its own normal
    normals: {method: central, step: 0.01}
    expect: [vertex.max < 0.1, cause == none]
  - name: any-basis
    title: Without mesh tangents
    normals: {method: central, step: 0.01, basis: arbitrary}
    expect: [vertex.max < 0.1, cause == none]
