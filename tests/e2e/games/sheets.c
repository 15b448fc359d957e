/* Lit sheets over [-1, 1]^2 in two windows, each labelled. One is right, given what GL really does with its state,
 * unless its label starts with "wrong" or "unfollowed". With "es" it uses OpenGL ES, and draws only those that ES has.
 * With "still" the second window is drawn only once, and with "counted" a query counts the first one's primitives. */
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <assert.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { SIDE = 32 };
#define ACROSS "vec2(0.3 + 0.4 * uv.x, 0.5)"
#define WAVE .height = "0.2 * sin(3.0 * position.x)"

typedef struct {
    const char *label, *sampler, *height, *slope;
    const char *normal, *place; /* the fragment shader's names for locations 0 and 1 */
    void (*prepare)(void);
    GLuint program, texture;
} sheet;

static bool es;

static void ramp(void) {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, 2, 1, 0, GL_RED, GL_UNSIGNED_BYTE, (GLubyte[]){0, 255});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenerateMipmap(GL_TEXTURE_2D);
}

static void biased(void) {
    ramp();
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, 0.5f);
}

static void bordered(void) {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32F, 1, 1, 0, GL_RG, GL_FLOAT, (float[]){0, 1});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_GREEN);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (float[]){9, 0.5f, 9, 9});
}

static void mirrored_once(void) {
    ramp();
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRROR_CLAMP_TO_EDGE);
}

static void depths(void) {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, 2, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, (float[]){0, 1});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

static void volume(void) {
    glTexImage3D(GL_TEXTURE_3D, 0, GL_R32F, 1, 1, 2, 0, GL_RED, GL_FLOAT, (float[]){0, 1});
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

static sheet sheets[] = {
    {"wrong-second-window", WAVE, .slope = "0.0"},
    {"renamed", WAVE, .slope = "0.6 * cos(3.0 * position.x)", .normal = "place", .place = "normal"},
    {"between-levels", "2D", "textureLod(map, " ACROSS ", 0.25).r", "0.3", .prepare = ramp},
    {"unfollowed-gradient", "2D", "textureGrad(map, " ACROSS ", vec2(9, 0), vec2(0, 9)).r", "0.4", .prepare = ramp},
    {"bias", "2D", "textureLod(map, " ACROSS ", 0.0).r", "0.2", .prepare = biased},
    {"border", "2D", "texture(map, vec2(0.55 + 0.4 * uv.x, 0.5)).r", "-0.1", .prepare = bordered},
    {"mirrored-once", "2D", "texture(map, -" ACROSS ").r", "0.4", .prepare = mirrored_once},
    {"depth", "2D", "texture(map, " ACROSS ").r", "0.4", .prepare = depths},
    {"volume", "3D", "texture(map, " ACROSS ".yyx).r", "0.4", .prepare = volume},
};
enum { ES_SHEETS = 4 };

static GLFWwindow *open_window(void) {
    glfwWindowHint(GLFW_CLIENT_API, es ? GLFW_OPENGL_ES_API : GLFW_OPENGL_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, es ? 3 : 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, es ? 2 : 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, es ? GLFW_OPENGL_ANY_PROFILE : GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(64, 48, "", NULL, NULL);
    glfwMakeContextCurrent(window);
    static float vertices[(SIDE + 1) * (SIDE + 1)][3];
    static GLushort indices[6 * SIDE * SIDE];
    for (int a = 0, count = 0; a < (SIDE + 1) * (SIDE + 1); a++) {
        const int i = a % (SIDE + 1), j = a / (SIDE + 1);
        vertices[a][0] = 2.0f * (float)i / SIDE - 1;
        vertices[a][1] = 2.0f * (float)j / SIDE - 1;
        for (int k = 0; k < 6 && i < SIDE && j < SIDE; k++)
            indices[count++] = (GLushort)(a + (int[]){0, 1, SIDE + 2, 0, SIDE + 2, SIDE + 1}[k]);
    }
    GLuint array, buffers[2];
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return window;
}

static void bind(const sheet *s) {
    glUseProgram(s->program);
    glBindTexture(s->prepare == volume ? GL_TEXTURE_3D : GL_TEXTURE_2D, s->texture);
}

static void build(sheet *s) {
    const char *start = es ? "#version 320 es\nprecision mediump float;" : "#version 450 core";
    const char *normal = s->normal ? s->normal : "normal", *place = s->place ? s->place : "place";
    char code[2][1000];
    snprintf(code[0], sizeof code[0],
             "%s\nlayout(location = 0) in vec3 position; uniform mat4 projection, view; uniform sampler%s map;\n"
             "layout(location = 0) out vec3 normal; layout(location = 1) out vec3 place;\n"
             "void main() { vec2 uv = position.xy * 0.5 + 0.5; place = position + vec3(0, 0, %s);\n"
             "normal = normalize(vec3(-(%s), 0, 1)); gl_Position = projection * view * vec4(place, 1); }",
             start, s->sampler ? s->sampler : "2D", s->height, s->slope);
    snprintf(code[1], sizeof code[1],
             "%s\nlayout(location = 0) in vec3 %s; layout(location = 1) in vec3 %s; out vec4 colour;\n"
             "void main() { colour = vec4(dot(normalize(%s), normalize(vec3(2, 3, 5) - %s))); }",
             start, normal, place, normal, place);
    s->program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, (const char *[]){code[i]}, NULL);
        glCompileShader(shader);
        glAttachShader(s->program, shader);
    }
    glLinkProgram(s->program);
    glObjectLabel(GL_PROGRAM, s->program, -1, s->label);
    glGenTextures(1, &s->texture);
    bind(s);
    glUniformMatrix4fv(glGetUniformLocation(s->program, "projection"), 1, GL_FALSE,
                       (float[]){1.5f, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1.002f, -1, 0, 0, -0.2002f, 0});
    glUniformMatrix4fv(glGetUniformLocation(s->program, "view"), 1, GL_FALSE,
                       (float[]){0.8f, 0, -0.6f, 0, 0, 1, 0, 0, 0.6f, 0, 0.8f, 0, 0, 0, -3, 1});
    if (s->prepare)
        s->prepare();
}

static void show(GLFWwindow *window, const sheet *first, const sheet *end) {
    glfwMakeContextCurrent(window);
    for (const sheet *s = first; s < end; s++) {
        bind(s);
        glDrawElements(GL_TRIANGLES, 6 * SIDE * SIDE, GL_UNSIGNED_SHORT, NULL);
        GLint feedback;
        glGetIntegerv(GL_TRANSFORM_FEEDBACK_BINDING, &feedback);
        assert(!glGetError() && !feedback && !glIsEnabled(GL_RASTERIZER_DISCARD));
    }
    glfwSwapBuffers(window);
}

int main(int argc, char **argv) {
    es = argc > 1 && !strcmp(argv[1], "es");
    const bool still = argc > 1 && !strcmp(argv[1], "still");
    const sheet *end = sheets + (es ? ES_SHEETS : sizeof sheets / sizeof *sheets);
    glfwInit();
    GLFWwindow *first = open_window();
    for (sheet *s = sheets + 1; s < end; s++)
        build(s);
    if (argc > 1 && !strcmp(argv[1], "counted")) {
        GLuint query;
        glGenQueries(1, &query);
        glBeginQuery(GL_PRIMITIVES_GENERATED, query);
    }
    GLFWwindow *second = open_window();
    build(sheets);
    for (int frame = 0; frame < 9; frame++) {
        show(first, sheets + 1, end);
        if (!still || !frame)
            show(second, sheets, sheets + 1);
    }
}
