// Rounded studs, 16 along u and 8 along v.
float relief(vec2 uv) {
    vec2 wave = 0.5 - 0.5 * cos(6.283185307179586 * vec2(16.0, 8.0) * uv);
    return 0.05 * wave.x * wave.y;
}
