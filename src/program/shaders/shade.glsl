// Lambert, Phong and Blinn-Phong in linear light, for NORMA_LIGHTS lights. The first may cast a shadow.
const vec4 normaLightPlaces[NORMA_LIGHTS] = vec4[](NORMA_LIGHT_PLACES); // w = 0 makes one a direction
const vec4 normaLightColors[NORMA_LIGHTS] = vec4[](NORMA_LIGHT_COLORS); // w is 1 / radius
uniform mat4 normaToWorld;
uniform int normaWidth;
uniform vec3 normaDiffuse;
uniform float normaSpecular, normaShininess;
uniform bool normaKeepsLength; // a fragment shader's normal is lit as it is, so that a wrong length shows
uniform sampler2D normaDiffuseMap, normaSpecularMap;
uniform sampler2DShadow normaShadowMap;
uniform mat4 normaToShadow;
uniform float normaShadowTexel; // its size in the world
uniform samplerBuffer normaPainted;

#ifdef NORMA_SHADOWS
// The offset follows the triangle and not the variant's normal, so that a wrong normal does not move the shadow.
float normaArriving(vec3 world, vec3 toLight) {
    vec3 face = normalize(cross(mat3(normaToWorld) * normaEdge(1), mat3(normaToWorld) * normaEdge(2)));
    vec3 lifted = world + normaShadowTexel * (2.5 * faceforward(face, -toLight, face) + toLight);
    vec4 clip = normaToShadow * vec4(lifted, 1.0);
    vec3 place = 0.5 * clip.xyz / clip.w + 0.5;
    if (clip.w <= 0.0 || place.xy != clamp(place.xy, 0.0, 1.0))
        return 1.0;
    vec2 texel = 1.0 / vec2(textureSize(normaShadowMap, 0));
    float sum = 0.0;
    for (int k = 0; k < 4; k++)
        sum += textureLod(normaShadowMap, place + vec3((vec2(k % 2, k / 2) - 0.5) * 1.5 * texel, 0.0), 0.0);
    return 0.25 * sum;
}
#endif

float normaHighlight(vec3 n, vec3 toLight, vec3 toEye) {
#ifdef NORMA_PHONG
    float alignment = dot(reflect(-toLight, n), toEye);
#else
    float alignment = dot(n, normalize(toLight + toEye));
#endif
    return pow(clamp(alignment, 1e-6, 1.2), normaShininess);
}

vec4 normaShade(vec3 normal, out float arriving) {
        vec3 world = (normaToWorld * vec4(NORMA_BLEND(normaPositions).xyz, 1.0)).xyz;
    int row = normaPixel / normaWidth;
    vec2 place = (vec2(normaPixel - row * normaWidth, row) + 0.5) / float(normaWidth);
    vec3 toEye = normalize((mat3x4(NORMA_TO_EYE) * vec3(place, 1.0)).xyz);
    vec3 n = normaKeepsLength ? normal : normalize(normal);
    vec3 diffuse = normaDiffuse, specular = vec3(normaSpecular);
#ifdef NORMA_DIFFUSE_MAP
    diffuse *= normaFromSrgb(textureLod(normaDiffuseMap, normaPixelUv(), 0.0).rgb);
#endif
#ifdef NORMA_SPECULAR_MAP
    specular *= textureLod(normaSpecularMap, normaPixelUv(), 0.0).rgb;
#endif
#ifdef NORMA_PAINT
    vec4 painted = texelFetch(normaPainted, normaIndex);
    diffuse *= painted.rgb;
    specular *= painted.a;
#endif

    vec3 color = NORMA_AMBIENT.rgb * diffuse;
    arriving = 1.0;
    for (int i = 0; i < NORMA_LIGHTS; i++) {
        vec3 toLight = normaLightPlaces[i].xyz - (normaLightPlaces[i].w > 0.0 ? world : vec3(0.0));
        float reach = max(0.0, 1.0 - length(toLight) * normaLightColors[i].w), strength = reach * reach;
        toLight = normalize(toLight);
#ifdef NORMA_SHADOWS
        if (i == 0)
            strength *= arriving = normaArriving(world, toLight);
#endif
        float facing = max(dot(n, toLight), 0.0);
        vec3 highlight = specular * normaHighlight(n, toLight, toEye) * min(8.0 * facing, 1.0);
        color += strength * normaLightColors[i].rgb * (diffuse * facing + highlight);
    }
    color = clamp(color, 0.0, 1.0);
    color = mix(12.92 * color, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
    float size = dot(normal, normal);
    return size > 0.0 && size < 1e37 ? vec4(color, 1.0) : vec4(1.0, 0.0, 1.0, 1.0); // magenta for no normal at all
}
