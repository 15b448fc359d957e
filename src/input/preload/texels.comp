// Copies a rectangle of a texture into a buffer. SAMPLER, FLAT (it is 2D), TEXEL (a fetch's type) and BYTES are defined.
precision highp float;
precision highp int;
layout(local_size_x = 8, local_size_y = 8) in;
uniform highp SAMPLER source;
uniform uvec3 origin;
uniform uvec2 size;
uniform int level;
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
    uvec2 cell = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(cell, size)))
        return;
#if FLAT
    ivec2 at = ivec2(origin.xy + cell);
    vec2 outside = vec2(-2.0);
#else
    ivec3 at = ivec3(origin + uvec3(cell, 0));
    vec3 outside = vec3(-2.0);
#endif
    // An incomplete texture acts as a single texel.
    TEXEL texel = texelFetch(source, min(at, max(textureSize(source, level) - 1, 0)), level);
    if (border)
        texel = textureLod(source, outside, 0.0);
    texels[cell.y * size.x + cell.x] = stored(texel);
}
