// Waves that belong to the world: they run on unbroken from one tile to the next, however each is turned or scaled.
#include <norma/waves.glsl>

vec3 swell(vec3 p) {
    return sineWave(p.xy, vec2(1.0, 0.35), 1.7, 0.12, 0.0) + sineWave(p.xy, vec2(-0.4, 1.0), 1.1, 0.04, 1.0);
}

vec3 displace(vec3 p, vec3 n, vec2 uv) {
    return p + vec3(0.0, 0.0, swell(p).x);
}

vec3 displacedNormal(vec3 p, vec3 n, vec2 uv) {
    return heightFieldNormal(swell(p).yz);
}
