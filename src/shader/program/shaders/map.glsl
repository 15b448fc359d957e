// A normal map through the tangent frame.
uniform samplerBuffer normaFrameNormals, normaFrameTangents;
uniform mat4 normaModel;
uniform float normaMirror; // the sign of the model matrix's determinant

// The map, and its true convention.
uniform sampler2D normaMap;
uniform bool normaHasMap, normaGreenDown, normaObjectSpace, normaTwoChannels;
uniform float normaStrength;

// How the variant reads it.
uniform bool normaFlipGreen, normaSrgb, normaIgnoreHandedness, normaWorldTangents;

vec3 normaReadMap() {
    vec3 texel = textureLod(normaMap, normaPixelUv(), 0.0).xyz;
    vec3 m = 2.0 * (normaSrgb ? normaFromSrgb(texel) : texel) - 1.0;
    if (normaGreenDown != normaFlipGreen)
        m.y = -m.y;
    if (normaTwoChannels)
        m.z = sqrt(max(0.0, 1.0 - dot(m.xy, m.xy)));
    return vec3(normaStrength * m.xy, m.z);
}

// As MikkTSpace bakes: the blended tangent and normal are made neither unit nor square.
vec3 normaPixelNormal() {
    vec3 m = normaHasMap ? normaReadMap() : vec3(0.0, 0.0, 1.0);
    if (normaObjectSpace && normaHasMap)
        return normaMatrix * m;
    vec3 n = vec3(0.0), t = vec3(0.0);
    float w = 0.0;
    for (int k = 0; k < 3; k++) {
        vec3 normal = NORMA_AT(normaFrameNormals, k).xyz;
        vec4 tangent = NORMA_AT(normaFrameTangents, k);
        n += normaWeights[k] * (normaWorldTangents ? normalize(normaMatrix * normal) : normal);
        t += normaWeights[k] * (normaWorldTangents ? normalize(mat3(normaModel) * tangent.xyz) : tangent.xyz);
        w += normaWeights[k] * tangent.w;
    }
    w = w < 0.0 && !normaIgnoreHandedness ? -1.0 : 1.0;
    if (normaWorldTangents)
        return mat3(t, w * normaMirror * cross(n, t), n) * m;
    return normaMatrix * (mat3(t, w * cross(n, t), n) * m); // exact under any scale
}
