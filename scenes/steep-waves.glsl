// Steep Gerstner waves, and two shortcuts to their normal that do not work.
#include <norma/waves.glsl>

uniform float time;
uniform bool assumeHeightField = false;
uniform bool skipRipples = false;

Water sea(vec3 p, bool ripples) {
    Water water = stillWater(p);
    addGerstnerWave(water, vec2(1.0, 0.3), 6.0, 0.55, time);
    addGerstnerWave(water, vec2(0.2, 1.0), 4.1, 0.2, time);
    addGerstnerWave(water, vec2(-0.7, 0.5), 1.3, ripples ? 0.12 : 0.0, time);
    return water;
}

vec3 displace(vec3 p, vec3 n, vec2 uv) {
    return sea(p, true).position;
}

vec3 displacedNormal(vec3 p, vec3 n, vec2 uv) {
    Water water = sea(p, !skipRipples);
    return assumeHeightField ? heightFieldNormal(vec2(water.alongX.z, water.alongY.z)) : waterNormal(water);
}
