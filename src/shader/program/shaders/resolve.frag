// Runs once for each sample of a raster: it asks the variant's method for the normal there, or with NORMA_PAINTING the
// material for its colour. Samples lie in rows of 512.
uniform usamplerBuffer normaSamples, normaIndices;
uniform samplerBuffer normaVertices;  // three texels each, laid out as a mesh_vertex
uniform samplerBuffer normaPositions; // as the object's vertex shader gave them
uniform int normaLast;
uniform mat3 normaMatrix; // the variant's normal matrix
uniform mat4 normaToObject;

out vec4 normaOutput;

int normaIndex;
ivec3 normaCorners;
vec3 normaWeights;

#define NORMA_AT(values, corner) texelFetch(values, normaCorners[corner])
#define NORMA_BLEND(values) (mat3x4(NORMA_AT(values, 0), NORMA_AT(values, 1), NORMA_AT(values, 2)) * normaWeights)

vec2 normaCornerUv(int corner) {
    return texelFetch(normaVertices, 3 * normaCorners[corner] + 1).zw;
}

vec2 normaPixelUv() {
    return mat3x2(normaCornerUv(0), normaCornerUv(1), normaCornerUv(2)) * normaWeights;
}

vec3 normaEdge(int corner) {
    return NORMA_AT(normaPositions, corner).xyz - NORMA_AT(normaPositions, 0).xyz;
}

vec3 normaFromSrgb(vec3 value) {
    return mix(value / 12.92, pow((value + 0.055) / 1.055, vec3(2.4)), step(0.04045, value));
}

vec3 normaPixelNormal(); // in world space, of any length
float normaArriving();
vec4 normaPainted();

void main() {
    normaIndex = min(int(gl_FragCoord.y) * 512 + int(gl_FragCoord.x), normaLast);
    uvec4 seen = texelFetch(normaSamples, normaIndex);
    int first = 3 * int(seen.y);
    normaCorners = ivec3(texelFetch(normaIndices, first).x, texelFetch(normaIndices, first + 1).x,
                         texelFetch(normaIndices, first + 2).x);
    normaWeights.yz = uintBitsToFloat(seen.zw);
    normaWeights.x = 1.0 - normaWeights.y - normaWeights.z;
#if defined(NORMA_PAINTING)
    normaOutput = normaPainted();
#elif defined(NORMA_SHADOWS)
    normaOutput = vec4(normaPixelNormal(), normaArriving());
#else
    normaOutput = vec4(normaPixelNormal(), 1.0);
#endif
}
