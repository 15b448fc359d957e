// One sine wave, and its normal worked out by hand. The switches plant the usual slips.
#include <norma/waves.glsl>

uniform float time;
uniform bool forgetChainRule = false;
uniform bool swapCrossProduct = false;
uniform bool takeYAsUp = false;

const float wavelength = 2.0;

vec3 wave(vec3 p) {
    return sineWave(p.xy, vec2(1.0, 0.0), wavelength, 0.22, 2.0 * time);
}

vec3 displace(vec3 p, vec3 n, vec2 uv) {
    return p + vec3(0.0, 0.0, wave(p).x);
}

vec3 displacedNormal(vec3 p, vec3 n, vec2 uv) {
    vec2 slopes = wave(p).yz;
    if (forgetChainRule) // A cos(kx) where A k cos(kx) belongs
        slopes *= wavelength / 6.283185307179586;
    if (takeYAsUp)
        return normalize(vec3(-slopes.x, 1.0, -slopes.y));
    vec3 alongX = vec3(1.0, 0.0, slopes.x), alongY = vec3(0.0, 1.0, slopes.y);
    return normalize(swapCrossProduct ? cross(alongY, alongX) : cross(alongX, alongY));
}
