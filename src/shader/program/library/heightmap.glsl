// Smooth lookups in the red channel of a heightmap. A bilinear texture() has a crease at every texel, so its normals
// come in squares; this cubic B-spline is twice differentiable. It smooths rather than interpolates: a single raised
// texel reads as 4/9 of its height, while flats and even slopes are kept exactly.

// The height at uv, and its slopes along u and v. Beyond the edges the map repeats if `tiles`, and otherwise the edge
// texels continue.
vec3 heightmapWithSlopes(sampler2D map, vec2 uv, bool tiles) {
    vec2 size = vec2(textureSize(map, 0));
    vec2 place = uv * size - 0.5;
    vec2 cell = floor(place), t = place - cell, s = 1.0 - t;
    vec2 weights[4] = vec2[4](s * s * s / 6.0, (0.5 * t - 1.0) * t * t + 2.0 / 3.0,
                              (0.5 * s - 1.0) * s * s + 2.0 / 3.0, t * t * t / 6.0);
    vec2 rates[4] = vec2[4](-0.5 * s * s, (1.5 * t - 2.0) * t, (2.0 - 1.5 * s) * s, 0.5 * t * t);
    vec3 sum = vec3(0.0);
    for (int y = 0; y < 4; y++) {
        vec2 row = vec2(0.0);
        for (int x = 0; x < 4; x++) {
            vec2 centre = cell + vec2(x, y) - 0.5;
            vec2 inside = tiles ? mod(centre, size) : clamp(centre, vec2(0.5), size - 0.5);
            row += texelFetch(map, ivec2(inside), 0).r * vec2(weights[x].x, rates[x].x);
        }
        sum += vec3(row * weights[y].y, row.x * rates[y].y);
    }
    return sum * vec3(1.0, size);
}

// The height alone, for a map that does not tile.
float heightmapSmooth(sampler2D map, vec2 uv) {
    return heightmapWithSlopes(map, uv, false).x;
}
