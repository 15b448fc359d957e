/* Where the uniforms of a shader that was translated from SPIR-V get their values: Vulkan and WebGPU give bytes and
 * textures at a set and a binding, where GL gives values by name. */
#pragma once

#include "shader/program/module.h"

typedef struct {
    uint32_t set, binding;
} binding_point;

#define PUSH_CONSTANTS_SET UINT32_MAX

/* A scalar, a vector or a matrix. Steps are in bytes. */
typedef struct {
    scalar_kind kind;
    uint32_t scalar_bytes, rows, columns, row_step, column_step;
} numbers_layout;

typedef struct {
    const char *name;
    binding_point at;
    size_t offset;
    numbers_layout numbers;
    size_t elements, stride;
} buffer_uniform;

/* A usampler2D that holds a buffer's 32-bit words, row after row, and an int that is the buffer's size in bytes. */
typedef struct {
    const char *name, *size_name;
    binding_point at;
} buffer_texture;
enum { BUFFER_TEXTURE_WIDTH = 4096 };

/* A sampler of GL's, or an array of them. For one that the shader only fetches from, `sampler` is `image`. */
typedef struct {
    const char *name;
    binding_point image, sampler;
} sampled_texture;

/* Start it zeroed. It borrows its names. */
typedef struct {
    LIST(buffer_uniform) uniforms;
    LIST(buffer_texture) buffers;
    LIST(sampled_texture) textures;
    bool computes_in_half; /* the original has 16-bit floats, which are widened */
} shader_resources;

/* Drops the uniforms that `m` does not read. Fails if it reads one that has no place, which would be taken for zero. */
bool shader_resources_match(shader_resources *resources, const module *m, error *err);

/* Whether one name stands for different values in two shaders. */
bool shader_resources_clash(const shader_resources *a, const shader_resources *b);

void shader_resources_free(shader_resources *resources);
