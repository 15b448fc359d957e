// A twist about Y, with the Jacobian's inverse transpose.
uniform float rate = 0.9;
varying vec3 vNormal;

void main() {
    float c = cos(rate * position.y), s = sin(rate * position.y);
    vec3 p = vec3(c * position.x - s * position.z, position.y, s * position.x + c * position.z);
    vec3 alongX = vec3(c, 0.0, s);
    vec3 alongY = vec3(-rate * p.z, 1.0, rate * p.x);
    vec3 alongZ = vec3(-s, 0.0, c);
    mat3 jacobian = mat3(alongX, alongY, alongZ);
    vec3 n = transpose(inverse(jacobian)) * normal;
    vNormal = normalize(normalMatrix * n);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);
}
