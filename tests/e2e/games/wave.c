/* wave WORD...  Draws a plane that a wave runs over. Words choose how; with none it is GLFW on GLX, and right.
 *   sdl, egl, es         the toolkit, window system and API
 *   stale                leaves the normal flat
 *   heights              adds a slope from a texture
 *   targets              draws it again, on three targets of which only the second has a sign
 *   memory, binding, indirect, strip, parts, geometry   other ways to draw the same
 *   paced, idle, once, unshown, crash, hang               what it does between frames */
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_NONE
#include <GL/glcorearb.h>
#include <GLFW/glfw3.h>
#include <SDL2/SDL.h>
#include <locale.h>
#include <stdbool.h>
#include <unistd.h>

enum { SIDE = 17, SIZE = 64 };

static char **words;
static void *window;

static bool has(const char *word) {
    for (char **each = words; *each; each++)
        if (!strcmp(*each, word))
            return true;
    return false;
}

static void *find(const char *name) {
    return has("sdl") ? SDL_GL_GetProcAddress(name) : (void *)glfwGetProcAddress(name);
}
#define GL(name) ((__typeof__(&gl##name))find("gl" #name))

static double seconds(void) { return has("sdl") ? SDL_GetTicks() / 1000.0 : glfwGetTime(); }

static bool open_window(void) {
    if (has("sdl")) {
        SDL_Init(SDL_INIT_VIDEO);
        window = SDL_CreateWindow("wave", 0, 0, SIZE, SIZE, SDL_WINDOW_OPENGL);
        return SDL_GL_CreateContext(window);
    }
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CLIENT_API, has("es") ? GLFW_OPENGL_ES_API : GLFW_OPENGL_API);
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, has("egl") ? GLFW_EGL_CONTEXT_API : GLFW_NATIVE_CONTEXT_API);
    window = glfwCreateWindow(SIZE, SIZE, "wave", NULL, NULL);
    glfwMakeContextCurrent(window);
    return window;
}

static void attach(GLuint program, GLenum stage, const char *body) {
    const char *parts[] = {has("es") ? "#version 300 es\nprecision highp float;\n" : "#version 330\n",
                           has("stale") ? "#define SLOPE 0.0\n" : "#define SLOPE (0.6 * cos(phase) + ramp)\n", body};
    GLuint shader = GL(CreateShader)(stage);
    GL(ShaderSource)(shader, 3, parts, NULL);
    GL(CompileShader)(shader);
    GL(AttachShader)(program, shader);
    GL(DeleteShader)(shader);
}

static GLuint make_program(void) {
    GLuint program = GL(CreateProgram)();
    attach(program, GL_VERTEX_SHADER,
           "layout(location = 0) in vec3 place; layout(location = 1) in vec3 up;\n"
           "layout(std140, row_major) uniform Camera { mat4 view, lens; };\n"
           "uniform float time; uniform sampler2D heights; out vec3 facing;\n"
           "void main() {\n"
           "    float phase = 3.0 * place.x + time, ramp = texelFetch(heights, ivec2(1, 0), 0).g;\n"
           "    facing = mat3(view) * normalize(up - vec3(SLOPE, 0, 0));\n"
           "    gl_Position = lens * view * vec4(place + up * (0.2 * sin(phase) + ramp * place.x), 1);\n"
           "}\n");
    if (has("parts"))
        attach(program, GL_VERTEX_SHADER, "float twice(float x) { return 2.0 * x; }\n");
    if (has("points"))
        attach(program, GL_GEOMETRY_SHADER,
               "layout(points) in; layout(triangle_strip, max_vertices = 3) out; out vec3 facing;\n"
               "void main() { for (int i = 0; i < 3; i++) {\n"
               "    gl_Position = gl_in[0].gl_Position + vec4(i & 1, i / 2, 0, 0); facing = vec3(1); EmitVertex();\n"
               "} }\n");
    if (has("geometry"))
        attach(program, GL_GEOMETRY_SHADER,
               "layout(triangles) in; layout(points, max_vertices = 1) out; out vec3 facing;\n"
               "void main() { gl_Position = gl_in[0].gl_Position; facing = vec3(1); EmitVertex(); }\n");
    attach(program, GL_FRAGMENT_SHADER,
           "in vec3 facing; out vec4 color;\n"
           "void main() { color = vec4(max(dot(normalize(facing), vec3(0.6, 0, 0.8)), 0.0)); }\n");
    GL(LinkProgram)(program);
    GL(UseProgram)(program);
    return program;
}

static GLuint fill(GLenum target, const void *data, GLsizeiptr size) {
    GLuint buffer;
    GL(GenBuffers)(1, &buffer);
    GL(BindBuffer)(target, buffer);
    GL(BufferData)(target, size, data, GL_STATIC_DRAW);
    return buffer;
}

static float vertices[SIDE * SIDE][6];
static GLushort indices[6 * SIDE * SIDE];

/* Returns the number of indices. */
static GLsizei make_mesh(void) {
    GLsizei count = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE;
        memcpy(vertices[i], (float[]){(float)x / 8 - 1, (float)y / 8 - 1, 0, 0, 0, 1}, sizeof *vertices);
        const int corners[] = {SIDE, 0, SIDE + 1, SIDE + 1, 0, 1};
        for (int k = 0; y < SIDE - 1 && k < (has("strip") ? 2 : x < SIDE - 1 ? 6 : 0); k++)
            indices[count++] = (GLushort)(i + corners[k]);
        if (has("strip") && x == SIDE - 1)
            indices[count++] = UINT16_MAX;
    }
    if (has("strip"))
        GL(Enable)(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    return count;
}

static void bind_mesh(void) {
    GLuint buffer = 0, array;
    if (!has("memory")) {
        GL(GenVertexArrays)(1, &array);
        GL(BindVertexArray)(array);
        GL(ObjectLabel)(GL_VERTEX_ARRAY, array, -1, "sea");
        buffer = fill(GL_ARRAY_BUFFER, vertices, sizeof vertices);
        fill(GL_ELEMENT_ARRAY_BUFFER, indices, sizeof indices);
    }
    for (GLuint i = 0; i < 2; i++) {
        GL(EnableVertexAttribArray)(i);
        const void *start = has("memory") ? (void *)(*vertices + 3 * i) : i ? (void *)12 : NULL;
        if (has("binding")) {
            GL(VertexAttribFormat)(i, 3, GL_FLOAT, GL_FALSE, 4 * i);
            GL(BindVertexBuffer)(i, buffer, 8 * i, sizeof *vertices);
        } else {
            GL(VertexAttribPointer)(i, 3, GL_FLOAT, GL_FALSE, sizeof *vertices, start);
        }
    }
}

static void bind_values(void) {
    enum { LUMINANCE = 0x1909 };
    static const float camera[] = {1, 0, 0, 0, 0, 0.8f, 0.6f, 0, 0, -0.6f, 0.8f,    -4,       0, 0, 0,  1,
                                   2, 0, 0, 0, 0, 2,    0,    0, 0, 0,     -1.002f, -0.2002f, 0, 0, -1, 0};
    GL(BindBufferBase)(GL_UNIFORM_BUFFER, 0, fill(GL_UNIFORM_BUFFER, camera, sizeof camera));
    if (has("heights")) {
        GL(TexImage2D)(GL_TEXTURE_2D, 0, LUMINANCE, 2, 1, 0, LUMINANCE, GL_UNSIGNED_BYTE, (GLubyte[]){7, 51, 0, 0});
        GL(TexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    }
}

static void draw(GLsizei count) {
    GLenum mode = has("strip") ? GL_TRIANGLE_STRIP : has("points") ? GL_POINTS : GL_TRIANGLES;
    if (has("indirect")) {
        fill(GL_DRAW_INDIRECT_BUFFER, (GLint[]){count, 1, 0, 0, 0}, 5 * sizeof(GLint));
        GL(DrawElementsIndirect)(mode, GL_UNSIGNED_SHORT, NULL);
    } else {
        GL(DrawElements)(mode, count, GL_UNSIGNED_SHORT, has("memory") ? indices : NULL);
    }
}

static void draw_on_targets(GLsizei count) {
    const GLenum formats[] = {GL_RGBA8, GL_RGBA16F, GL_R11F_G11F_B10F};
    GLenum attachments[3];
    GLuint framebuffer, targets[3];
    GL(GenFramebuffers)(1, &framebuffer);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    GL(GenRenderbuffers)(3, targets);
    for (GLenum i = 0; i < 3; i++) {
        attachments[i] = GL_COLOR_ATTACHMENT0 + i;
        GL(BindRenderbuffer)(GL_RENDERBUFFER, targets[i]);
        GL(RenderbufferStorage)(GL_RENDERBUFFER, formats[i], SIZE, SIZE);
        GL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, attachments[i], GL_RENDERBUFFER, targets[i]);
    }
    GL(DrawBuffers)(3, attachments);
    draw(count);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, 0);
}

static void between_frames(int frame) {
    if (has("crash"))
        abort();
    if (has("once"))
        exit(EXIT_SUCCESS);
    while (has("hang"))
        pause();
    while (has("paced") && seconds() < 0.1 * frame)
        usleep(1000);
}

int main(int argc, char **argv) {
    words = argv + (argc > 0);
    setlocale(LC_ALL, "");
    if (!open_window())
        return EXIT_FAILURE;
    puts("the window is open");
    GLuint program = make_program();
    GLsizei count = make_mesh();
    bind_mesh();
    bind_values();
    for (int frame = 1; !has("idle") && GL(GetError)() == GL_NO_ERROR; frame++) {
        GL(Clear)(GL_COLOR_BUFFER_BIT);
        GL(Uniform1f)(GL(GetUniformLocation)(program, "time"), (float)seconds());
        draw(count);
        if (has("targets"))
            draw_on_targets(count);
        if (has("unshown"))
            break;
        has("sdl") ? SDL_GL_SwapWindow(window) : glfwSwapBuffers(window);
        between_frames(frame);
    }
    return EXIT_SUCCESS;
}
