// How much of the first light arrives.
uniform vec3 normaLight; // its place, or the direction to it
uniform bool normaPointLight;
uniform mat4 normaToWorld, normaToShadow;
uniform sampler2DShadow normaShadowMap;
uniform float normaShadowTexel; // its size in the world

// The offset follows the triangle and not the variant's normal, so that a wrong normal does not move the shadow.
float normaArriving() {
    vec3 world = (normaToWorld * vec4(NORMA_BLEND(normaPositions).xyz, 1.0)).xyz;
    vec3 toLight = normalize(normaPointLight ? normaLight - world : normaLight);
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
