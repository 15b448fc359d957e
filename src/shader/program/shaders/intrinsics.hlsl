// The intrinsics that glslang reads otherwise than Microsoft's reference does. hlsl_text.c puts this before a shader.

// glslang folds constants by GLSL's rules. An expression that holds this variable is no constant.
static int normaOne = 1;

// glslang compiles mul() and * alike, so hlsl_spirv.c tells them apart by this factor.
static int normaProduct = 1;
#define mul(a, b) (mul(a, b) * normaProduct)

// hlsl_spirv.c finds the parts of a matrix's constructor by this factor.
static int normaPart = 1;

#define fmod(x, y) fmod((x) * normaOne, y)
#define round(x) round((x) * normaOne)
#define ldexp(x, exponent) ((x) * exp2(exponent))

int normaSign(float x) { return int(x > 0) - int(x < 0); }
int2 normaSign(float2 x) { return int2(x > 0) - int2(x < 0); }
int3 normaSign(float3 x) { return int3(x > 0) - int3(x < 0); }
int4 normaSign(float4 x) { return int4(x > 0) - int4(x < 0); }
#define sign(x) normaSign(x)

// glslang reads the angle again after it has written the sine, which may be the same variable.
void normaSinCos(float x, out float s, out float c) { s = sin(x); c = cos(x); }
void normaSinCos(float2 x, out float2 s, out float2 c) { s = sin(x); c = cos(x); }
void normaSinCos(float3 x, out float3 s, out float3 c) { s = sin(x); c = cos(x); }
void normaSinCos(float4 x, out float4 s, out float4 c) { s = sin(x); c = cos(x); }
#define sincos(x, s, c) normaSinCos(x, s, c)

float4 normaLit(float n_dot_l, float n_dot_h, float exponent) {
    float specular = 0;
    if (n_dot_l > 0 && n_dot_h > 0)
        specular = pow(n_dot_h, exponent);
    return float4(1, max(n_dot_l, 0), specular, 1);
}
#define lit(n_dot_l, n_dot_h, exponent) normaLit(n_dot_l, n_dot_h, exponent)
