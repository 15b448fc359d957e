// Shows the interpolated normal, with or without restoring its length.
varying vec3 vNormal;

void main() {
#ifdef AS_INTERPOLATED
    vec3 n = vNormal;
#else
    vec3 n = normalize(vNormal);
#endif
    gl_FragColor = vec4(0.5 * n + 0.5, 1.0);
}
