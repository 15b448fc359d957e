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

vec3 normaPixelNormal() {
    vec3 m = normaHasMap ? normaReadMap() : vec3(0.0, 0.0, 1.0);
    vec3 n = normalize(NORMA_BLEND(normaFrameNormals).xyz);
    vec4 tangent = NORMA_BLEND(normaFrameTangents);
    vec3 t = normalize(tangent.xyz - dot(tangent.xyz, n) * n);
    float w = tangent.w < 0.0 && !normaIgnoreHandedness ? -1.0 : 1.0;
    if (normaObjectSpace && normaHasMap)
        return normaMatrix * m;
    if (!normaWorldTangents) // exact under any scale, as long as the three are not normalised one by one
        return normaMatrix * (mat3(t, w * cross(n, t), n) * m);
    t = normalize(mat3(normaModel) * t);
    n = normalize(normaMatrix * n);
    return mat3(t, w * normaMirror * cross(n, t), n) * m;
}
