/* The container of a PLY file: a header that declares elements, and their rows of numbers, as text or binary. */
#pragma once

#include <stdint.h>

#include "base/memory.h"
#include "base/text.h"

/* For ply_find_property. */
#define PLY_NORMAL_NAMES "nx normal_x", "ny normal_y", "nz normal_z"
#define PLY_CORNER_NAMES "vertex_indices vertex_index"

typedef struct {
    uint8_t size; /* in bytes; 0 for none */
    bool is_signed, is_float;
} ply_type;

typedef struct {
    const char *name;
    ply_type type, count_type; /* only a list has the second */
} ply_property;

typedef struct {
    const char *name;
    const char *count_word; /* where the header states `row_count` */
    size_t row_count, first_property, property_count;
} ply_element;

typedef struct {
    const char *next, *end;
    bool binary, big_endian;
    const char *texture_file; /* from MeshLab's comment, or NULL */
    LIST(ply_element) elements;
    LIST(ply_property) properties;
    LIST(double)
    values; /* of the row last read: those of the element's property p are from starts[p] to starts[p + 1] */
    size_t *starts;
} ply_file;

/* `bytes` are NUL-terminated, outlive the file, and have their header cut up. Returns NULL, or what is wrong. Close the
 * file either way. */
const char *ply_open(ply_file *file, char *bytes, size_t size);
void ply_close(ply_file *file);

/* Elements are read in order, each to its last row. False when the row is cut short or is not numbers. */
bool ply_read_row(ply_file *file, const ply_element *element);

/* Adds the row last read, with `values` as they are now, in the file's own form. A line of text gets no end. */
void ply_write_row(const ply_file *file, const ply_element *element, text *out);

/* The place in the element of the first of `names`, which are separated by spaces, that it has; -1 for none. */
int ply_find_property(const ply_file *file, const ply_element *element, const char *names);
