// What a material multiplies its diffuse colour by, and in w its highlight; or, in a pass of its own, the highlight's map.
uniform sampler2D normaDiffuseMap, normaSpecularMap;

vec4 normaPaint(vec3 p, vec2 uv);

vec4 normaPainted() {
    vec4 painted = vec4(1.0);
#ifdef NORMA_PAINT
    painted = normaPaint((normaToObject * vec4(NORMA_BLEND(normaPositions).xyz, 1.0)).xyz, normaPixelUv());
#endif
#ifdef NORMA_DIFFUSE_MAP
    painted.rgb *= normaFromSrgb(textureLod(normaDiffuseMap, normaPixelUv(), 0.0).rgb);
#endif
#ifdef NORMA_SPECULAR_MAP
    painted = textureLod(normaSpecularMap, normaPixelUv(), 0.0);
#endif
    return painted;
}
