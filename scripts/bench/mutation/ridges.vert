// Octaves that return their own slopes.
uniform float gain = 0.45, lacunarity = 1.9;
varying vec3 vNormal;

vec3 octave(vec2 q) {
    vec2 s = sin(q), c = cos(q);
    float dx = c.x * c.y;
    float dy = -s.x * s.y;
    return vec3(s.x * c.y, dx, dy);
}

void main() {
    float h = 0.0, amplitude = 0.2, frequency = 2.0;
    vec2 slope = vec2(0.0);
    for (int i = 0; i < 4; i++) {
        vec3 o = octave(frequency * position.xy + float(i));
        h += amplitude * o.x;
        slope += amplitude * frequency * o.yz;
        amplitude *= gain;
        frequency *= lacunarity;
    }
    vec3 n = normalize(vec3(-slope.x, -slope.y, 1.0));
    vNormal = normalMatrix * n;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, h, 1.0);
}
