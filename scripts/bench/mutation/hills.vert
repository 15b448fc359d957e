// A height field, with central differences.
#define STEP 0.004
uniform float height = 0.25;
varying vec3 vNormal;

float ground(vec2 q) {
    return height * (sin(2.1 * q.x + cos(1.7 * q.y)) + 0.4 * sin(4.3 * q.y - q.x));
}

void main() {
    vec2 e = vec2(STEP, 0.0);
    float west = ground(position.xy - e.xy);
    float east = ground(position.xy + e.xy);
    float south = ground(position.xy - e.yx);
    float north = ground(position.xy + e.yx);
    vec3 n = vec3(west - east, south - north, 2.0 * STEP);
    vNormal = normalize(normalMatrix * n);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, ground(position.xy), 1.0);
}
