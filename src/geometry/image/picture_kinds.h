/* The pictures that can be made of a variant. */
#pragma once

/* A section is vectors, and the rest are pixels. Only a captured draw that misreads a map has the last. */
#define VIEWS(X)                                                                                                       \
    X(SHADED, "shaded")                                                                                                \
    X(ERROR, "error")                                                                                                  \
    X(NORMALS, "normals")                                                                                              \
    X(LINES, "lines") X(REFERENCE, "reference") X(WIRE, "wire") X(SECTION, "section") X(MENDED, "mended")

#define VIEW_CONSTANT(id, name) VIEW_##id,
typedef enum { VIEWS(VIEW_CONSTANT) VIEW_COUNT } view_kind;
#undef VIEW_CONSTANT

/* A set of pictures has bit (1 << view) for each view, and this one for the figure. */
enum { VIEW_FIGURE_BIT = 1 << VIEW_COUNT };

#define VIEW_NAME(id, name) name,
static const char *const view_names[VIEW_COUNT] = {VIEWS(VIEW_NAME)};
#undef VIEW_NAME
