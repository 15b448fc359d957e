uniform samplerBuffer normaNormals;

vec3 normaPixelNormal() {
    return normaBlend(normaNormals).xyz;
}
