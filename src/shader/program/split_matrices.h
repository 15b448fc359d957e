/* Compilers for WebGPU split a matrix in a uniform block into members for its columns: `turn` becomes `turn_col0`,
 * `turn_col1` and `turn_col2`. norma knows a normal matrix by its type, so it joins them again. */
#pragma once

#include "shader/program/token_editor.h"

/* The name of the matrix, if `member` is named as that column of one. Otherwise it is empty. */
text_span split_matrix_name(text_span member, size_t column);

/* `glsl` is as SPIRV-Cross writes it. */
void split_matrices_join(token_editor *glsl);
