// Forward and central differences. Neighbours lie in the tangent plane, with their own normal and uv.
uniform float normaStep;
uniform int normaVisits;
uniform mat3 normaInverseModel;

vec2 normaNeighbourUv(vec2 along, vec3 normal) {
#ifdef NORMA_SPHERE
    // Angles are taken from the centre: a driver's atan is accurate only near zero.
    vec3 outward = vec3(-normaTangent.z, 0.0, normaTangent.x);
    float ring = length(normaNormal.xz), nextRing = length(normal.xz);
    float around = atan(dot(normal, normaTangent.xyz), dot(normal, outward));
    float down = atan(nextRing * normaNormal.y - ring * normal.y, ring * nextRing + normaNormal.y * normal.y);
    return normaUv + vec2(0.5 * around, -down) / 3.14159265;
#else
    return normaUv + along.x * normaUvAlongT + along.y * normaUvAlongB;
#endif
}

vec3 normaNeighbour(vec3 p, vec3 n, vec2 uv, vec3 offset) {
#ifdef NORMA_WORLD
    vec3 own = normaInverseModel * offset;
#else
    vec3 own = offset;
#endif
    vec2 along = vec2(dot(own, normaTangent.xyz), dot(own, cross(normaNormal, normaTangent.xyz)));
    vec3 normal = normalize(normaNormal + along.x * normaNormalAlongT + along.y * normaNormalAlongB);
    bool centre = offset == vec3(0.0);
#if defined(NORMA_CURVATURE) && defined(NORMA_WORLD)
    n = centre ? n : normalize(normaBefore * normal);
#elif defined(NORMA_CURVATURE)
    n = centre ? n : normal;
#endif
    return normaDisplace(p + offset, n, centre ? uv : normaNeighbourUv(along, normal));
}

vec3 normaMethod(vec3 p, vec3 n, vec2 uv) {
#if defined(NORMA_ARBITRARY)
    vec3 t = abs(n.x) < 0.8 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0);
    t = normalize(t - dot(t, n) * n);
#elif defined(NORMA_WORLD)
    vec3 t = mat3(normaModel) * normaTangent.xyz;
    t = normalize(t - dot(t, n) * n);
#else
    vec3 t = normaTangent.xyz;
#endif
    vec3 b = cross(n, t), plusT = p, minusT = p, plusB = p, last = p;

    // One call, in a loop that cannot be unrolled: a driver can take minutes over several copies of a shader with loops.
    // Central differences visit +t, -t, +b and -b. Forward ones visit +t, the centre and +b.
    bool central = normaVisits == 4;
    for (int i = 0; i < normaVisits; i++) {
        float side = i == 0 || i == 2 ? 1.0 : central ? -1.0 : 0.0;
        last = normaNeighbour(p, n, uv, side * normaStep * (i < 2 ? t : b));
        plusT = i == 0 ? last : plusT;
        minusT = i == 1 ? last : minusT;
        plusB = i == 2 ? last : plusB;
    }
    return normalize(cross(plusT - minusT, plusB - (central ? last : minusT)));
}
