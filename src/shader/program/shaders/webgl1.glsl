// The lookups of WebGL 1 and its extensions. They are functions, not macros for texture(), because such shaders often
// name a sampler `texture`, and engines define such macros themselves.
#ifndef NORMA_WEBGL1
#define NORMA_WEBGL1
vec4 texture2D(sampler2D from, vec2 uv) { return textureLod(from, uv, 0.0); }
vec4 texture2D(sampler2D from, vec2 uv, float bias) { return textureLod(from, uv, 0.0); }
vec4 texture2DLod(sampler2D from, vec2 uv, float level) { return textureLod(from, uv, level); }
vec4 texture2DLodEXT(sampler2D from, vec2 uv, float level) { return textureLod(from, uv, level); }
vec4 texture2DGradEXT(sampler2D from, vec2 uv, vec2 dx, vec2 dy) { return textureLod(from, uv, 0.0); }
vec4 texture2DProj(sampler2D from, vec3 at) { return textureLod(from, at.xy / at.z, 0.0); }
vec4 texture2DProj(sampler2D from, vec3 at, float bias) { return textureLod(from, at.xy / at.z, 0.0); }
vec4 texture2DProjLod(sampler2D from, vec3 at, float level) { return textureLod(from, at.xy / at.z, level); }
vec4 texture2DProjLodEXT(sampler2D from, vec3 at, float level) { return textureLod(from, at.xy / at.z, level); }
vec4 texture2DProjGradEXT(sampler2D from, vec3 at, vec2 dx, vec2 dy) { return textureLod(from, at.xy / at.z, 0.0); }
vec4 texture2DProj(sampler2D from, vec4 at) { return textureLod(from, at.xy / at.w, 0.0); }
vec4 texture2DProj(sampler2D from, vec4 at, float bias) { return textureLod(from, at.xy / at.w, 0.0); }
vec4 texture2DProjLod(sampler2D from, vec4 at, float level) { return textureLod(from, at.xy / at.w, level); }
vec4 texture2DProjLodEXT(sampler2D from, vec4 at, float level) { return textureLod(from, at.xy / at.w, level); }
vec4 texture2DProjGradEXT(sampler2D from, vec4 at, vec2 dx, vec2 dy) { return textureLod(from, at.xy / at.w, 0.0); }
vec4 textureCube(samplerCube from, vec3 way) { return textureLod(from, way, 0.0); }
vec4 textureCube(samplerCube from, vec3 way, float bias) { return textureLod(from, way, 0.0); }
vec4 textureCubeLod(samplerCube from, vec3 way, float level) { return textureLod(from, way, 0.0); }
vec4 textureCubeLodEXT(samplerCube from, vec3 way, float level) { return textureLod(from, way, 0.0); }
vec4 textureCubeGradEXT(samplerCube from, vec3 way, vec3 dx, vec3 dy) { return textureLod(from, way, 0.0); }
#endif
