uniform samplerBuffer normaNormals;

vec3 normaPixelNormal() {
    return NORMA_BLEND(normaNormals).xyz;
}
