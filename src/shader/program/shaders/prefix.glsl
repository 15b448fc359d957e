// One line of this is put before a shader that uses, and does not declare, the name in the line's comment.
out vec4 normaColor; // normaColor
out vec4 normaColors[4]; // normaColors
#define pc_fragColor normaColor // pc_fragColor
const bool isOrthographic = false; // isOrthographic
in vec2 uv2; // uv2
in vec2 uv3; // uv3
in vec3 instanceColor; // instanceColor
uniform float toneMappingExposure; // toneMappingExposure
vec3 toneMapping(vec3 c) { return c; } // toneMapping
float luminance(vec3 c) { return dot(c, vec3(0.2126, 0.7152, 0.0722)); } // luminance
vec4 LinearTransferOETF(vec4 c) { return c; } // LinearTransferOETF
vec4 sRGBTransferOETF(vec4 c) { return vec4(mix(1.055 * pow(c.rgb, vec3(1.0 / 2.4)) - 0.055, 12.92 * c.rgb, step(c.rgb, vec3(0.0031308))), c.a); } // sRGBTransferOETF
vec4 sRGBTransferEOTF(vec4 c) { return vec4(mix(pow((c.rgb + 0.055) / 1.055, vec3(2.4)), c.rgb / 12.92, step(c.rgb, vec3(0.04045))), c.a); } // sRGBTransferEOTF
// norma draws to a linear target, where three.js too leaves colours as they are.
vec4 linearToOutputTexel(vec4 c) { return c; } // linearToOutputTexel
#define ftransform() (gl_ModelViewProjectionMatrix * gl_Vertex) // ftransform
#define gl_DrawID normaDrawID // gl_DrawID
uniform int normaDrawID; // normaDrawID
uniform int normaBaseInstance; // normaBaseInstance
in vec2 uv1; // uv1
in vec3 color; // color
in mat4 instanceMatrix; // instanceMatrix
in vec4 skinIndex; // skinIndex
in vec4 skinWeight; // skinWeight
in vec3 morphTarget0; // morphTarget0
in vec3 morphTarget1; // morphTarget1
in vec3 morphTarget2; // morphTarget2
in vec3 morphTarget3; // morphTarget3
in vec3 morphTarget4; // morphTarget4
in vec3 morphTarget5; // morphTarget5
in vec3 morphTarget6; // morphTarget6
in vec3 morphTarget7; // morphTarget7
in vec3 morphNormal0; // morphNormal0
in vec3 morphNormal1; // morphNormal1
in vec3 morphNormal2; // morphNormal2
in vec3 morphNormal3; // morphNormal3
// The fixed function's lights and materials. They only have to show which vector is lit, so any values will do.
#define gl_LightSource normaLights // gl_LightSource
struct normaLight { vec4 ambient, diffuse, specular, position, halfVector; vec3 spotDirection; float spotExponent, spotCutoff, spotCosCutoff, constantAttenuation, linearAttenuation, quadraticAttenuation; }; const normaLight normaLamp = normaLight(vec4(0.1), vec4(0.8), vec4(0.6), vec4(4.8, 6.4, 6.0, 1.0), vec4(0.268, 0.358, 0.894, 0.0), vec3(0.0, 0.0, -1.0), 0.0, 180.0, -1.0, 1.0, 0.0, 0.0); const normaLight normaLights[8] = normaLight[8](normaLamp, normaLamp, normaLamp, normaLamp, normaLamp, normaLamp, normaLamp, normaLamp); // normaLights
#define gl_FrontLightProduct normaProducts // gl_FrontLightProduct
struct normaProduct { vec4 ambient, diffuse, specular; }; const normaProduct normaLit = normaProduct(vec4(0.1), vec4(0.8), vec4(0.6)); const normaProduct normaProducts[8] = normaProduct[8](normaLit, normaLit, normaLit, normaLit, normaLit, normaLit, normaLit, normaLit); // normaProducts
#define gl_FrontMaterial normaSurface // gl_FrontMaterial
#define gl_BackMaterial normaSurface // gl_BackMaterial
#define gl_LightModel normaSurface // gl_LightModel
#define gl_FrontLightModelProduct normaSurface // gl_FrontLightModelProduct
const struct normaColours { vec4 emission, ambient, diffuse, specular, sceneColor; float shininess; } normaSurface = normaColours(vec4(0.0), vec4(0.2), vec4(0.8), vec4(0.5), vec4(0.04), 16.0); // normaSurface
#define gl_Fog normaFog // gl_Fog
const struct normaFogs { vec4 color; float density, start, end, scale; } normaFog = normaFogs(vec4(0.5), 0.001, 0.0, 1000.0, 0.001); // normaFog
// What a CustomShaderMaterial's fragment shader may set, but for its normal.
vec4 csm_DiffuseColor = vec4(1.0); // csm_DiffuseColor
vec4 csm_FragColor = vec4(1.0); // csm_FragColor
vec3 csm_Emissive = vec3(0.0); // csm_Emissive
float csm_Roughness = 1.0; // csm_Roughness
float csm_Metalness = 0.0; // csm_Metalness
float csm_AO = 0.0; // csm_AO
