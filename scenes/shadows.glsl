// A sheet that flutters in two waves.
#include <norma/waves.glsl>

vec3 flutter(vec3 p) {
    return sineWave(p.xy, vec2(1.0, 0.25), 1.5, 0.24, 0.5) + sineWave(p.xy, vec2(-0.3, 1.0), 2.3, 0.12, 2.0);
}

vec3 displace(vec3 p, vec3 n, vec2 uv) {
    return p + n * flutter(p).x;
}

vec3 displacedNormal(vec3 p, vec3 n, vec2 uv) {
    return heightFieldNormal(flutter(p).yz);
}
