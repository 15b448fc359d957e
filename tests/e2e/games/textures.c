/* textures SAMPLER:FORMAT:WIDTH:HEIGHT:BYTES[:skip]...  Makes each texture from that many pseudo-random bytes, and
 * draws its top right corner of TILE x TILE texels, as the shader samples it, in a row along the bottom of the window.
 * BYTES is 0 for a format that is not compressed, and `skip` switches sRGB decoding off. pages/textures.html does the
 * same. */
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_NONE
#include <GL/glcorearb.h>
#include <GLFW/glfw3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TILE = 16, SRGB_DECODE = 0x8A48, SKIP_DECODE = 0x8A4A };

#define GL(name) ((__typeof__(&gl##name))glfwGetProcAddress("gl" #name))

static void attach(GLuint program, GLenum stage, const char *sampler, const char *body) {
    GLuint shader = GL(CreateShader)(stage);
    GL(ShaderSource)(shader, 4, (const char *[]){"#version 330\n#define MAP ", sampler, "\n", body}, NULL);
    GL(CompileShader)(shader);
    GL(AttachShader)(program, shader);
}

static void use_program(const char *sampler) {
    GLuint program = GL(CreateProgram)();
    attach(program, GL_VERTEX_SHADER, sampler,
           "layout(location = 0) in vec2 corner; out vec2 uv;\n"
           "void main() { uv = corner; gl_Position = vec4(2.0 * corner - 1.0, 0, 1); }\n");
    attach(program, GL_FRAGMENT_SHADER, sampler,
           "in vec2 uv; uniform sampler2D MAP; out vec4 color;\n"
           "void main() { color = texture(MAP, 1.0 - (1.0 - uv) * 16.0 / vec2(textureSize(MAP, 0))); }\n");
    GL(LinkProgram)(program);
    GL(UseProgram)(program);
}

static void draw_tile(const char *described, int place) {
    char sampler[64];
    int format, width, height, bytes;
    if (sscanf(described, "%63[^:]:%d:%d:%d:%d", sampler, &format, &width, &height, &bytes) != 5)
        exit(EXIT_FAILURE);
    const size_t size = bytes ? (size_t)bytes : 4 * (size_t)width * (size_t)height;
    unsigned char *data = calloc(size, 1);
    unsigned state = (unsigned)place;
    for (size_t i = 0; i < size; i++)
        data[i] = (unsigned char)((state = 1664525 * state + 1013904223) >> 24);
    /* Most ASTC blocks of random bytes are not valid. This header says 4 x 4 weights, and one pair of RGB colours. */
    for (size_t i = 0; format >= GL_COMPRESSED_RGBA_ASTC_4x4_KHR && i + 16 <= size; i += 16)
        memcpy(data + i, (unsigned char[]){0x42, 0, data[i + 2] | 1}, 3);
    GLuint texture;
    GL(GenTextures)(1, &texture);
    GL(BindTexture)(GL_TEXTURE_2D, texture);
    if (bytes)
        GL(CompressedTexImage2D)(GL_TEXTURE_2D, 0, (GLenum)format, width, height, 0, bytes, data);
    else
        GL(TexImage2D)(GL_TEXTURE_2D, 0, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, data);
    free(data);
    GL(TexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    GL(TexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (strstr(described, ":skip"))
        GL(TexParameteri)(GL_TEXTURE_2D, SRGB_DECODE, SKIP_DECODE);
    use_program(sampler);
    GL(Viewport)(TILE * place, 0, TILE, TILE);
    GL(DrawArrays)(GL_TRIANGLE_STRIP, 0, 4);
}

int main(int argc, char **argv) {
    static const float corners[] = {0, 0, 1, 0, 0, 1, 1, 1};
    glfwInit();
    GLFWwindow *window = glfwCreateWindow(TILE * (argc - 1), TILE, "textures", NULL, NULL);
    if (!window)
        return EXIT_FAILURE;
    glfwMakeContextCurrent(window);
    GL(EnableVertexAttribArray)(0);
    GL(VertexAttribPointer)(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    for (int i = 1; i < argc; i++)
        draw_tile(argv[i], i - 1);
    glfwSwapBuffers(window);
    return EXIT_SUCCESS;
}
