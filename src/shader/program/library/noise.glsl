// Gradient noise and its fractal sums. The hashes use integers alone, so every driver draws the same surface, and the
// quintic blend makes it twice differentiable, so its normals show no trace of the lattice.

// 32 well-mixed bits. The multipliers are those of Chris Wellons's lowbias32.
uint hashBits(uint bits) {
    bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits ^ (bits >> 16u);
}

// A gradient for each lattice point, with components in [-1, 1].
vec2 latticeGradient(ivec2 point) {
    uint bits = hashBits(uint(point.x) * 0x9e3779b1u + uint(point.y) * 0x85ebca77u + 1u);
    return vec2(bits & 0xffffu, bits >> 16u) * (2.0 / 65535.0) - 1.0;
}

vec3 latticeGradient(ivec3 point) {
    uint bits = hashBits(uint(point.x) * 0x9e3779b1u + uint(point.y) * 0x85ebca77u + uint(point.z) * 0xc2b2ae3du + 1u);
    return vec3(bits & 0x3ffu, (bits >> 10u) & 0x3ffu, bits >> 22u) * (2.0 / 1023.0) - 1.0;
}

// In [-1, 1], and 0 at whole coordinates. Features are about one unit across.
float gradientNoise(vec2 p) {
    ivec2 cell = ivec2(floor(p));
    vec2 f = p - floor(p);
    vec2 blend = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    float rows[2];
    for (int y = 0; y < 2; y++)
        rows[y] = mix(dot(latticeGradient(cell + ivec2(0, y)), f - vec2(0, y)),
                      dot(latticeGradient(cell + ivec2(1, y)), f - vec2(1, y)), blend.x);
    return mix(rows[0], rows[1], blend.y);
}

// In [-1.5, 1.5], and seldom outside [-0.8, 0.8].
float gradientNoise(vec3 p) {
    ivec3 cell = ivec3(floor(p));
    vec3 f = p - floor(p);
    vec3 blend = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    float layers[2];
    for (int z = 0; z < 2; z++) {
        float rows[2];
        for (int y = 0; y < 2; y++)
            rows[y] = mix(dot(latticeGradient(cell + ivec3(0, y, z)), f - vec3(0, y, z)),
                          dot(latticeGradient(cell + ivec3(1, y, z)), f - vec3(1, y, z)), blend.x);
        layers[z] = mix(rows[0], rows[1], blend.y);
    }
    return mix(layers[0], layers[1], blend.z);
}

// Fractal noise: each octave has twice the frequency of the last and `gain` times its amplitude, starting from 1/2.
// Each is also turned and shifted, so that their lattices never line up.
float fbm(vec2 p, int octaves, float gain) {
    float sum = 0.0, amplitude = 0.5;
    for (int octave = 0; octave < octaves; octave++) {
        sum += amplitude * gradientNoise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p + vec2(0.37, 0.71);
        amplitude *= gain;
    }
    return sum;
}

float fbm(vec3 p, int octaves, float gain) {
    const mat3 turnAndDouble = mat3(2.0, 2.0, -1.0, -1.0, 2.0, 2.0, 2.0, -1.0, 2.0) * (2.0 / 3.0);
    float sum = 0.0, amplitude = 0.5;
    for (int octave = 0; octave < octaves; octave++) {
        sum += amplitude * gradientNoise(p);
        p = turnAndDouble * p + vec3(0.37, 0.71, 0.19);
        amplitude *= gain;
    }
    return sum;
}

float fbm(vec2 p, int octaves) {
    return fbm(p, octaves, 0.5);
}

float fbm(vec3 p, int octaves) {
    return fbm(p, octaves, 0.5);
}

// p, pushed by up to `strength` along each axis. Noise looked up there swirls: fbm(domainWarp(p, 1.0), 6).
vec2 domainWarp(vec2 p, float strength) {
    return p + strength * vec2(gradientNoise(p + vec2(17.3, 4.1)), gradientNoise(p + vec2(-8.6, 29.7)));
}
