// Gerstner waves, with both tangents summed in the loop.
uniform float time = 1.1, steepness = 0.18;
varying vec3 vNormal;

void main() {
    vec3 p = position;
    vec3 alongX = vec3(1.0, 0.0, 0.0);
    vec3 alongY = vec3(0.0, 1.0, 0.0);
    float k = 3.0;
    for (int i = 0; i < 4; i++) {
        vec2 d = vec2(cos(float(i) * 1.7 + 0.3), sin(float(i) * 1.7 + 0.3));
        float phase = k * dot(d, position.xy) - sqrt(9.8 * k) * time;
        p += steepness / k * vec3(d * cos(phase), sin(phase));
        float s = steepness * sin(phase);
        float c = steepness * cos(phase);
        alongX += vec3(-d.x * d.x * s, -d.x * d.y * s, d.x * c);
        alongY += vec3(-d.x * d.y * s, -d.y * d.y * s, d.y * c);
        k *= 1.6;
    }
    vec3 n = normalize(cross(alongX, alongY));
    vNormal = normalMatrix * n;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);
}
