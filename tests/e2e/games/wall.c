/* wall SIGN  Draws a wall with a large normal map, whose green it multiplies by SIGN. The map has an sRGB format, with
 * the decoding switched off. */
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_NONE
#include <GL/glcorearb.h>
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdlib.h>

enum { SIDE = 1500, SRGB_DECODE = 0x8A48, SKIP_DECODE = 0x8A4A };

#define GL(name) ((__typeof__(&gl##name))glfwGetProcAddress("gl" #name))

static void attach(GLuint program, GLenum stage, const char *source) {
    GLuint shader = GL(CreateShader)(stage);
    GL(ShaderSource)(shader, 1, &source, NULL);
    GL(CompileShader)(shader);
    GL(AttachShader)(program, shader);
}

static void use_program(float sign) {
    static const float lens[] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1.002f, -1, 0, 0, -0.2002f, 0};
    GLuint program = GL(CreateProgram)();
    attach(program, GL_VERTEX_SHADER,
           "#version 330\nlayout(location = 0) in vec3 place; uniform mat4 lens; out vec2 uv;\n"
           "void main() { uv = place.xy; gl_Position = lens * vec4(place, 1); }\n");
    attach(program, GL_FRAGMENT_SHADER,
           "#version 330\nin vec2 uv; uniform sampler2D map; uniform float green; out vec4 color;\n"
           "void main() {\n"
           "    vec3 normal = normalize(vec3(1, green, 1) * (2.0 * texture(map, uv).xyz - 1.0));\n"
           "    color = vec4(dot(normal, vec3(0.48, 0.36, 0.8)));\n"
           "}\n");
    GL(LinkProgram)(program);
    GL(UseProgram)(program);
    GL(UniformMatrix4fv)(GL(GetUniformLocation)(program, "lens"), 1, GL_FALSE, lens);
    GL(Uniform1f)(GL(GetUniformLocation)(program, "green"), sign);
}

static void bind_map(void) {
    static GLubyte texels[SIDE][SIDE][4];
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            double n[3] = {-0.5 * cos(x / 20.0) * sin(y / 20.0), -0.5 * sin(x / 20.0) * cos(y / 20.0), 1};
            for (int k = 0; k < 3; k++)
                texels[y][x][k] = (GLubyte)lround(127.5 + 127.5 * n[k] / hypot(hypot(n[0], n[1]), 1));
        }
    }
    GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    GL(TexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    GL(TexParameteri)(GL_TEXTURE_2D, SRGB_DECODE, SKIP_DECODE);
}

int main(int argc, char **argv) {
    static const float corners[] = {-1, -1, -3, 1, -1, -3, -1, 1, -3, 1, 1, -3};
    glfwInit();
    GLFWwindow *window = glfwCreateWindow(64, 64, "wall", NULL, NULL);
    if (argc != 2 || !window)
        return EXIT_FAILURE;
    glfwMakeContextCurrent(window);
    use_program(strtof(argv[1], NULL));
    bind_map();
    GL(EnableVertexAttribArray)(0);
    GL(VertexAttribPointer)(0, 3, GL_FLOAT, GL_FALSE, 0, corners);
    while (!glfwWindowShouldClose(window)) {
        GL(DrawArrays)(GL_TRIANGLE_STRIP, 0, 4);
        glfwSwapBuffers(window);
    }
    return EXIT_SUCCESS;
}
