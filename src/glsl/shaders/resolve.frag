// Runs once for each sample of the visibility pass: it interpolates the vertices' values, asks the variant's method for
// the normal, and lights it. Samples lie in rows of 512. With NORMA_PAINTING it runs the user's paint() instead.
uniform usamplerBuffer normaSamples, normaIndices;
uniform samplerBuffer normaVertices;  // three texels each, laid out as a mesh_vertex
uniform samplerBuffer normaPositions; // as the object's vertex shader gave them
uniform int normaLast;
uniform mat3 normaMatrix; // the variant's normal matrix
uniform mat4 normaToObject;

layout(location = 0) out vec4 normaNormalAndLight; // w is how much of the first light arrives
layout(location = 1) out vec4 normaColor;

int normaIndex, normaFirstCorner;
vec3 normaWeights;

int normaVertex(int corner) {
    return int(texelFetch(normaIndices, normaFirstCorner + corner).x);
}

// Every texelFetch in the text costs llvmpipe some 10 ms to compile, so this loop must not be unrolled.
uniform int normaCornerCount = 3;

vec4 normaBlend(samplerBuffer values, int stride, int offset) {
    vec4 sum = vec4(0.0);
    vec3 weights = normaWeights;
    for (int corner = 0; corner < normaCornerCount; corner++, weights = weights.yzx)
        sum += weights.x * texelFetch(values, stride * normaVertex(corner) + offset);
    return sum;
}

vec4 normaBlend(samplerBuffer values) {
    return normaBlend(values, 1, 0);
}

vec2 normaCornerUv(int corner) {
    return texelFetch(normaVertices, 3 * normaVertex(corner) + 1).zw;
}

vec2 normaPixelUv() {
    return normaBlend(normaVertices, 3, 1).zw;
}

vec3 normaEdge(int corner) {
    return texelFetch(normaPositions, normaVertex(corner)).xyz - texelFetch(normaPositions, normaVertex(0)).xyz;
}

vec3 normaFromSrgb(vec3 value) {
    return mix(value / 12.92, pow((value + 0.055) / 1.055, vec3(2.4)), step(0.04045, value));
}

vec3 normaPixelNormal(); // in world space, of any length
vec4 normaShade(vec3 normal, out float arriving);
vec4 normaPaint(vec3 p, vec2 uv);

void main() {
    normaIndex = min(int(gl_FragCoord.y) * 512 + int(gl_FragCoord.x), normaLast);
    uvec4 seen = texelFetch(normaSamples, normaIndex);
    normaFirstCorner = 3 * int(seen.y);
    normaWeights.yz = uintBitsToFloat(seen.zw);
    normaWeights.x = 1.0 - normaWeights.y - normaWeights.z;
#ifdef NORMA_PAINTING
    normaNormalAndLight = normaPaint((normaToObject * vec4(normaBlend(normaPositions).xyz, 1.0)).xyz, normaPixelUv());
#else
    normaNormalAndLight = vec4(normaPixelNormal(), 1.0);
#endif
#ifdef NORMA_LIGHTS
    normaColor = normaShade(normaNormalAndLight.xyz, normaNormalAndLight.w);
#else
    normaColor = vec4(0.0);
#endif
}
