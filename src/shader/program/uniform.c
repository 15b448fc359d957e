#include "shader/program/uniform.h"

#include <stdlib.h>
#include <string.h>

void uniforms_add(uniforms *set, uniform value) { LIST_ADD(set->list, value); }

void uniforms_add_all(uniforms *set, const uniforms *more) {
    for (size_t i = 0; i < more->list.count; i++)
        uniforms_add(set, more->list.items[i]);
}

void uniforms_add_numbers(uniforms *set, const char *name, const double *numbers, size_t count) {
    double *kept = memcpy(ARENA_NEW(&set->pool, double, count), numbers, count * sizeof *numbers);
    uniforms_add(set, (uniform){.name = name, .numbers = kept, .count = count});
}

void uniforms_add_number(uniforms *set, const char *name, double number) {
    uniforms_add_numbers(set, name, &number, 1);
}

void uniforms_add_vector(uniforms *set, const char *name, dvec3 vector) {
    uniforms_add_numbers(set, name, (const double[]){vector.x, vector.y, vector.z}, 3);
}

void uniforms_add_mat3(uniforms *set, const char *name, dmat3 m) {
    uniforms_add_numbers(set, name, (const double[]){m.x.x, m.x.y, m.x.z, m.y.x, m.y.y, m.y.z, m.z.x, m.z.y, m.z.z}, 9);
}

void uniforms_add_affine(uniforms *set, const char *name, affine matrix) {
    const dvec3 columns[4] = {matrix.linear.x, matrix.linear.y, matrix.linear.z, matrix.offset};
    double numbers[16];
    for (size_t k = 0; k < 4; k++)
        memcpy(&numbers[4 * k], (const double[]){columns[k].x, columns[k].y, columns[k].z, k == 3}, sizeof(double[4]));
    uniforms_add_numbers(set, name, numbers, 16);
}

void uniforms_add_matrix(uniforms *set, const char *name, const float matrix[4][4], size_t side) {
    double numbers[16];
    for (size_t i = 0; i < side * side; i++)
        numbers[i] = matrix[i / side][i % side];
    uniforms_add_numbers(set, name, numbers, side * side);
}

void uniforms_add_image(uniforms *set, const char *name, const image *picture, const image_wrap wrap[2]) {
    uniforms_add(set, (uniform){.name = name, .image = picture, .wrap = {wrap[0], wrap[1]}});
}

void uniforms_add_buffer(uniforms *set, const char *name, const void *texels, size_t count) {
    uniforms_add(set, (uniform){.name = name, .buffer = texels, .bytes = count * sizeof(float[4])});
}

const uniform *uniforms_find(const uniforms *set, const char *name) {
    for (size_t i = set->list.count; i--;)
        if (!strcmp(set->list.items[i].name, name))
            return &set->list.items[i];
    return NULL;
}

void uniforms_free(uniforms *set) {
    free(set->list.items);
    arena_free(&set->pool);
    *set = (uniforms){0};
}
