// WebGL 1's lookups. They are functions, not macros for texture(), because such shaders often name a sampler `texture`.
vec4 normaTexture(sampler2D from, vec2 uv) { return textureLod(from, uv, 0.0); }
vec4 normaTexture(sampler2D from, vec2 uv, float level) { return textureLod(from, uv, 0.0); }
#define texture2D normaTexture
#define texture2DLod normaTexture
#define texture2DLodEXT normaTexture
