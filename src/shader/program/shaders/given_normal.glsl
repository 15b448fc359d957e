// Normals that the user's own fragment shader has computed already.
uniform samplerBuffer normaGiven;

vec3 normaPixelNormal() {
    return texelFetch(normaGiven, normaIndex).xyz;
}
