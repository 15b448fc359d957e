// The vertex shader round a user's displace(). The normal matrix comes before it in world space, and otherwise after.
uniform mat4 normaModel;
uniform mat3 normaBefore, normaAfter;
out vec3 normaMoved, normaResult;

vec3 normaDisplace(vec3 p, vec3 n, vec2 uv);
vec3 normaMethod(vec3 p, vec3 n, vec2 uv);

void main() {
#ifdef NORMA_WORLD
    vec3 p = (normaModel * vec4(normaPosition, 1.0)).xyz, n = normalize(normaBefore * normaNormal);
#else
    vec3 p = normaPosition, n = normaNormal;
#endif
    normaMoved = normaDisplace(p, n, normaUv);
    normaResult = normaAfter * normaMethod(p, n, normaUv);
}
