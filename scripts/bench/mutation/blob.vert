// A lumpy sphere, with two neighbours that stay on it.
uniform float time = 0.7, swell = 0.15;
varying vec3 vNormal;

vec3 lumpy(vec3 p) {
    return p * (1.0 + swell * sin(3.0 * p.x + time) * cos(4.0 * p.y + p.z));
}

void main() {
    vec3 moved = lumpy(position);
    vec3 t = normalize(tangent.xyz);
    vec3 b = cross(normal, t);
    float reach = 0.001;
    vec3 east = lumpy(normalize(position + reach * t));
    vec3 north = lumpy(normalize(position + reach * b));
    vec3 n = cross(east - moved, north - moved);
    vNormal = normalize(normalMatrix * n);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(moved, 1.0);
}
