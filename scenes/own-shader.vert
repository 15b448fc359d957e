// A whole three.js vertex shader, as it would ship: ripples on a sphere, with normals by central differences.
// Each macro plants one slip in the last step, which takes the normal to view space.
uniform float time;
varying vec3 vNormal;

vec3 rippled(vec3 p) {
    vec3 outward = normalize(p);
    return outward * (1.0 + 0.07 * sin(9.0 * outward.y + 2.0 * time));
}

void main() {
    vec3 along = 0.005 * tangent.xyz, across = cross(normal, along);
    vec3 n = normalize(cross(rippled(position + along) - rippled(position - along),
                             rippled(position + across) - rippled(position - across)));
#if defined(LEFT_IN_OBJECT_SPACE)
    vNormal = n;
#elif defined(LEFT_IN_WORLD_SPACE)
    vNormal = mat3(modelMatrix) * n;
#elif defined(MOVED_LIKE_A_POINT)
    vNormal = (modelViewMatrix * vec4(n, 1.0)).xyz;
#else
    vNormal = normalMatrix * n;
#endif
    gl_Position = projectionMatrix * modelViewMatrix * vec4(rippled(position), 1.0);
}
