// Copies a level of a texture into a buffer. SAMPLER, FLAT (it is 2D), TEXEL (what a fetch gives) and BYTES are defined.
precision highp float;
precision highp int;
layout(local_size_x = 8, local_size_y = 8) in;
uniform highp SAMPLER source;
uniform uvec3 size;
uniform int block, level;
uniform bool border;
uniform bool srgb;

#if BYTES
layout(std430, binding = 0) writeonly buffer Texels { uint texels[]; };

uint stored(vec4 texel) {
    vec3 encoded = mix(1.055 * pow(texel.rgb, vec3(1.0 / 2.4)) - 0.055, 12.92 * texel.rgb,
                       lessThanEqual(texel.rgb, vec3(0.0031308)));
    return packUnorm4x8(vec4(srgb ? encoded : texel.rgb, texel.a));
}
#else
layout(std430, binding = 0) writeonly buffer Texels { TEXEL texels[]; };

TEXEL stored(TEXEL texel) { return texel; }
#endif

void main() {
    uvec3 at = gl_GlobalInvocationID;
    if (any(greaterThanEqual(at, size)))
        return;
    // An incomplete texture acts as a single texel.
#if FLAT
    ivec2 first = block * ivec2(at.xy), last = max(textureSize(source, level) - 1, 0);
    TEXEL texel = texelFetch(source, min(first, last), level);
    for (int i = 1; i < block * block; i++)
        texel += texelFetch(source, min(first + ivec2(i % block, i / block), last), level);
    if (block > 1)
        texel /= TEXEL(block * block);
    if (border)
        texel = textureLod(source, vec2(-2.0), 0.0);
#else
    TEXEL texel = texelFetch(source, min(ivec3(at), max(textureSize(source, level) - 1, 0)), level);
    if (border)
        texel = textureLod(source, vec3(-2.0), 0.0);
#endif
    texels[(at.z * size.y + at.y) * size.x + at.x] = stored(texel);
}
