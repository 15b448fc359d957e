#version 330 core
uniform sampler2D heights[2];
in vec3 p;

void main() {
    gl_Position = textureOffset(heights[0], p.xy, ivec2(1, -1)) + textureProjGrad(heights[1], p, p.xy, p.yz) +
                  texelFetch(heights[0], ivec2(p) % textureSize(heights[0], 0), 0);
}
