/* What the files of this folder share. No other folder sees a GL header. */
#pragma once

#include "draw/gl/context.h"
#include "draw/gl/functions.h"
#include "draw/gl/program.h"

typedef void (*gl_function)(void);

/* A library that has made a context current. */
typedef struct {
    gl_function (*find)(const char *name);
    void (*close)(void *library, void *display, void *context);
    void *library, *display, *context;
} gl_platform;

/* Each returns NULL, or what is wrong and which package mends it. */
const char *gl_start_egl(gl_platform *platform);
const char *gl_start_osmesa(gl_platform *platform);

typedef struct {
    const void *data;
    GLuint buffer, texture;
} gl_upload;

struct gl_program {
    char *key;
    GLuint id;
};

struct gl_context {
#define GL_MEMBER(name) __typeof__(gl##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    GL_FUNCTIONS(GL_MEMBER)
#undef GL_MEMBER
    gl_platform platform;
    gl_backend backend;
    GLuint vertex_array, framebuffer, tiny_target, sample_target;
    GLuint stream; /* a buffer for data that is used once */
    LIST(gl_program *) programs;
    LIST(gl_upload) uploads;
    LIST(GLuint) block_buffers;
    error refusal; /* of an upload, for gl_check to report */
};

/* The internal format of a texture, and how the texels that it is given are laid out. */
typedef struct {
    GLint stored;
    GLenum layout, type;
} gl_texel_format;

/* Fails if GL has recorded an error since the last call. */
bool gl_check(gl_context *gl, const char *doing, error *err);

/* Each leaves its object bound. */
GLuint gl_upload_buffer(gl_context *gl, const void *data, size_t bytes);
void gl_bind_texture(gl_context *gl, const uniform *value, GLenum sampler_type);

GLuint gl_create_target(gl_context *gl, GLenum format, int width, int height);

/* Draws into up to two colour targets and a depth target; 0 leaves one out. */
void gl_set_targets(gl_context *gl, GLuint first, GLuint second, GLuint depth, int width, int height);

/* A program of two files in program/shaders. */
const gl_program *gl_own_program(gl_context *gl, const char *vertex, const char *fragment, error *err);

/* Makes the program current, with these values. */
void gl_use_program(gl_context *gl, const gl_program *program, const uniforms *values);

/* Feeds the program's attributes from `arrays`, or else with the constants in `values`, and disables all others. */
void gl_feed_attributes(gl_context *gl, const gl_program *program, const gl_vertices *arrays, const uniforms *values);

/* The layout of a GLSL type. `columns` is 0 for a sampler. */
typedef struct {
    GLenum scalar;
    int rows, columns;
} gl_layout;

gl_layout gl_layout_of(GLenum type);

/* Follows every draw. */
void gl_submit(gl_context *gl);
