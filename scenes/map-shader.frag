// Normal mapping by hand. Each macro plants one slip.
uniform sampler2D normalMap;
varying vec3 vTangent, vBitangent, vNormal;
varying vec2 vUv;

void main() {
    vec3 stored = texture2D(normalMap, vUv).xyz;
#ifndef SKIP_UNPACKING
    stored = 2.0 * stored - 1.0;
#endif
    mat3 frame = mat3(normalize(vTangent), normalize(vBitangent), normalize(vNormal));
#ifdef TANGENT_REVERSED
    frame[0] = -frame[0];
#endif
#ifdef ROWS_FOR_COLUMNS
    vec3 n = normalize(stored * frame);
#else
    vec3 n = normalize(frame * stored);
#endif

#ifdef NORMA
    gl_FragColor = vec4(0.5 * n + 0.5, 1.0);
#else
    gl_FragColor = vec4(vec3(max(dot(n, vec3(0.0, 0.6, 0.8)), 0.0)), 1.0);
#endif
}
