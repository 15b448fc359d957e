// Rings that fade outwards, with the slope by the product rule.
uniform float time = 0.4, amplitude = 0.12, frequency = 7.0;
varying vec3 vNormal;

void main() {
    vec2 away = position.xy - vec2(1.3, 1.2);
    float r = length(away);
    float phase = frequency * r - 2.0 * time;
    float envelope = amplitude * exp(-0.4 * r);
    float rise = envelope * (frequency * cos(phase) - 0.4 * sin(phase));
    vec2 slope = rise * away / r;
    vNormal = normalize(normalMatrix * vec3(-slope, 1.0));
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, envelope * sin(phase), 1.0);
}
