layout(location = 0) in vec4 clip;
layout(location = 1) in uvec2 triangleAndPart;
flat out uvec2 owner;
out vec2 weights;

void main() {
    int corner = gl_VertexID % 3;
    weights = vec2(corner == 1, corner == 2);
    owner = triangleAndPart;
    gl_Position = clip;
}
