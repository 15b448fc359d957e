// Six octaves of 3D simplex noise, from npm's glsl-noise.
#include "node_modules/glsl-noise/simplex/3d.glsl"

vec3 displace(vec3 p, vec3 n, vec2 uv) {
    float height = 0.0;
    for (int octave = 0; octave < 6; octave++)
        height += snoise(exp2(float(octave)) * p + 0.3) / exp2(float(octave));
    return p + 0.2 * height * n;
}
