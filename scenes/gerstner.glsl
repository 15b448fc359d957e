// Three Gerstner waves. Each adds to the position and to both tangents, so the exact normal is one cross product.
#include <norma/waves.glsl>

uniform float time;

Water sea(vec3 p) {
    Water water = stillWater(p);
    addGerstnerWave(water, vec2(1.0, 0.0), 8.0, 0.30, time);
    addGerstnerWave(water, vec2(0.6, 0.8), 4.7, 0.22, time);
    addGerstnerWave(water, vec2(-0.7, 0.5), 2.3, 0.16, time);
    return water;
}

vec3 displace(vec3 p, vec3 n, vec2 uv) {
    return sea(p).position;
}

vec3 displacedNormal(vec3 p, vec3 n, vec2 uv) {
    return waterNormal(sea(p));
}
