// Follows a vertex shader whose main() a macro has renamed. See vertex_rewrite.h.
#undef main
uniform highp vec4 NORMA_DIVISOR;
void main() { normaUndivided(); gl_Position /= dot(NORMA_DIVISOR, gl_Position); }
