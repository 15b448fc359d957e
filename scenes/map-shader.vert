// A three.js vertex shader that hands its tangent frame, in view space, to map-shader.frag.
varying vec3 vTangent, vBitangent, vNormal;
varying vec2 vUv;

void main() {
    vNormal = normalize(normalMatrix * normal);
    vTangent = normalize(mat3(modelViewMatrix) * tangent.xyz);
    vBitangent = tangent.w * cross(vNormal, vTangent);
    vUv = uv;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}
