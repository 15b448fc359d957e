#version 330 core
struct Wave { vec2 direction; float height[2]; };
uniform Wave waves[2];
uniform int count = 2;
in vec3 p;

float crest(Wave wave, inout float sum) {
    if (p.x > 0.0 && sin(sum++) < 0.5) return wave.height[int(p.y) & 1];
    return dot(wave.direction, p.xy);
}

void main() {
    float sum = 0.0, table[3] = float[](1.0, 2.0, 3.0);
    for (int i = 0; i < count; i++) {
        switch (int(p.z) + i) {
        case 0: continue;
        case 1: sum += crest(waves[i], sum);
        default: table[int(sum)] = p[i];
        }
    }
    do sum *= 0.5; while (sum > 1.0);
    gl_Position = vec4(sum, table[1], p[int(sum)], 1.0);
}
