in vec4 clip, color;
out vec4 tint;

void main() {
    tint = color;
    gl_Position = clip;
}
