/* What the files of this folder share. */
#pragma once

#include "analysis/method/method.h"
#include "shader/program/user_function.h"

typedef bool method_function(const method_input *in, normals *out, error *err);

method_function method_original, method_analytic, method_auto, method_differences, method_grid, method_mesh,
    method_flat, method_map, method_bump, method_shader;

/* The variant's `normal_matrix`. */
dmat3 method_matrix(const method_input *in);

/* The object's uniforms, with that matrix in its place before or after the displacement. */
uniforms method_uniforms(const method_input *in);

/* Runs shaders/displaced.vert with this normaMethod(), and frees `values`. */
bool method_run_displaced(const method_input *in, method_glsl method, uniforms values, normals *out, error *err);

/* Fills `frame_normals` and `frame_tangents` with the displaced surface's frames, and `at_vertices` to match. */
bool method_find_frames(const method_input *in, normals *out, error *err);

/* For the methods that work on positions alone. Like a displacement they work in world space, or else object space. */
typedef struct {
    affine from_output, from_object;
    dmat3 normal_to_world;
} working_space;

working_space method_working_space(const method_input *in);
