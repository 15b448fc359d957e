/* Every stated limit on input. docs/limits.md and `norma info` list them. */
#pragma once

/* X(name, value, what is counted) */
#define LIMITS(X)                                                                                                      \
    X(SCENE_BYTES, 1 << 20, "bytes in a scene file")                                                                   \
    X(SCENE_DEPTH, 32, "levels of nesting in a scene")                                                                 \
    X(SCENE_VALUES, 100000, "values in a scene, with aliases expanded")                                                \
    X(OVERRIDE_VALUES, 1000000, "values copied for the overrides of a scene and its variants")                         \
    X(OBJECTS, 256, "objects in a scene")                                                                              \
    X(VARIANTS, 256, "variants in a scene")                                                                            \
    X(LIGHTS, 8, "lights in a scene")                                                                                  \
    X(VERTICES, 20000000, "vertices in a scene or model")                                                              \
    X(UNPACKED_MIB, 2048, "MiB of a model's vertices or buffers, once unpacked")                                       \
    X(INSTANCES, 1000000, "instances of meshes in a model")                                                            \
    X(PICTURE_SIDE, 8192, "pixels along a side of a rendered picture or baked map")                                    \
    X(IMAGE_SIDE, 16384, "pixels along a side of an image file")                                                       \
    X(TEXTURE_MIB, 2047, "MiB of an image that is used as a texture, with RGB as RGBA")                                \
    X(GLSL_BYTES, 1 << 20, "bytes of GLSL, with includes expanded")                                                    \
    X(SCRIPT_BYTES, 16 << 20, "bytes in a script, page or SPIR-V file")                                                \
    X(SCRIPT_DEPTH, 32, "levels of nesting in a script's strings")                                                     \
    X(FILE_SHADERS, 64, "shaders of one stage in a file")                                                              \
    X(INCLUDE_DEPTH, 32, "levels of #include")                                                                         \
    X(MACRO_TOKENS, 500000, "tokens of GLSL, with macros expanded")                                                    \
    X(SHADER_SCALARS, 65536, "scalars in a shader's variables")                                                        \
    X(LOOP_ITERATIONS, 65535, "loop iterations in one run of a shader")                                                \
    X(VARYING_ITERATIONS, 1024, "iterations of a loop whose length differs between points")                            \
    X(TAPE_LENGTH, 500000, "operations in a shader, with loops unrolled")                                              \
    X(CAPTURE_BYTES, 1 << 30, "bytes of data in a capture")                                                            \
    X(CAPTURE_FRAME_BYTES, 64 << 20, "bytes in the list of a captured frame's draws")                                  \
    X(CAPTURE_DRAWS, 20000, "draws in a captured frame")                                                               \
    X(CAPTURE_FRAMES, 100, "frames in a capture")                                                                      \
    X(SERVED_BYTES, 64 << 20, "bytes in a file that a page loads from its folder")

#define LIMIT_CONSTANT(name, value, counted) LIMIT_##name = (value),
enum { LIMITS(LIMIT_CONSTANT) };
#undef LIMIT_CONSTANT
