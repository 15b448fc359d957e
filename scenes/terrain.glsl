// Fractal hills that rise towards the back, with grass below and rock above.
#include <norma/noise.glsl>

float height(vec2 p) {
    return 1.5 * fbm(0.42 * p + vec2(3.1, 7.4), 4, 0.45) + 0.09 * p.y;
}

vec3 displace(vec3 p, vec3 n, vec2 uv) {
    return p + n * height(p.xy);
}

vec4 paint(vec3 p, vec2 uv) {
    const vec3 grass = vec3(0.13, 0.3, 0.06), rock = vec3(0.5, 0.43, 0.36);
    float rocky = smoothstep(0.0, 0.35, p.z + 0.12 * gradientNoise(30.0 * uv));
    return vec4(mix(grass, rock, rocky), rocky);
}
