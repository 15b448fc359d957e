#version 330 core
uniform Block { mat3 turn; };
in vec3 p;

void main() {
    vec3 whole, part = modf(p, whole);
    mat2x3 wide = outerProduct(p, p.xy);
    vec3 q = inverse(turn) * refract(normalize(p), cross(part, whole), 0.7) * determinant(turn * turn);
    q.zx += transpose(wide) * q + smoothstep(0.0, 1.0, atan(p.xy, p.yz));
    uint bits = floatBitsToUint(floor(p.x)) >> 3u ^ uint(abs(int(p.y)) % 5);
    gl_Position = vec4(mix(q, mod(q, 2.0), lessThan(p, q)), any(isnan(p)) ? float(bits) : pow(p.z, 3.0));
}
