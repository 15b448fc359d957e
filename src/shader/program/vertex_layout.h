/* The attributes of norma's own vertex shaders, which are also a tape's first inputs: a vertex of the undisplaced
 * shape, and then the derivatives of its normal, uv and tangent along the tangent t and along the bitangent b. */
#pragma once

/* X(id, name in GLSL, components) */
#define LAYOUT(X)                                                                                                      \
    X(POSITION, "normaPosition", 3)                                                                                    \
    X(NORMAL, "normaNormal", 3)                                                                                        \
    X(UV, "normaUv", 2)                                                                                                \
    X(TANGENT, "normaTangent", 4)                                                                                      \
    X(NORMAL_ALONG_T, "normaNormalAlongT", 3)                                                                          \
    X(NORMAL_ALONG_B, "normaNormalAlongB", 3)                                                                          \
    X(UV_ALONG_T, "normaUvAlongT", 2)                                                                                  \
    X(UV_ALONG_B, "normaUvAlongB", 2)                                                                                  \
    X(TANGENT_ALONG_T, "normaTangentAlongT", 3)                                                                        \
    X(TANGENT_ALONG_B, "normaTangentAlongB", 3)

/* Each attribute's first float. Those before INPUT_RATES are a mesh_vertex. */
#define LAYOUT_CONSTANTS(id, name, components) INPUT_##id, INPUT_##id##_LAST = INPUT_##id + (components)-1,
enum {
    LAYOUT(LAYOUT_CONSTANTS) INPUT_COUNT,
    INPUT_HANDEDNESS = INPUT_TANGENT_LAST,
    INPUT_RATES = INPUT_NORMAL_ALONG_T
};
#undef LAYOUT_CONSTANTS

#define LAYOUT_DECLARATION(id, name, components) "in vec" #components " " name ";\n"
#define LAYOUT_GLSL LAYOUT(LAYOUT_DECLARATION)

typedef struct {
    const char *name;
    int first, components;
} layout_attribute;

#define LAYOUT_ROW(id, name, components) {name, INPUT_##id, components},
static const layout_attribute layout_attributes[] = {LAYOUT(LAYOUT_ROW)};
#undef LAYOUT_ROW
