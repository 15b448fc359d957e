/* A scene's object made into a draw: its shape built, its GLSL compiled, its uniforms checked and its images read. */
#pragma once

#include "draw/draw.h"
#include "input/scene/scene.h"

/* The owner of all that a draw borrows. */
typedef struct assembly assembly;

/* `warnings` may be NULL. */
assembly *assemble(const object_spec *spec, const scene_overrides *overrides, messages *warnings, error *err);
void assembly_destroy(assembly *a);
const draw *assembly_draw(const assembly *a);

/* All objects of a setting. */
typedef struct {
    assembly **owners;
    const draw **draws;
    size_t count;
} assembled_objects;

/* `out` is zeroed, or holds those of the setting before, which are freed. It is there to free even on failure. */
bool assemble_objects(assembled_objects *out, const setting *what, const scene_overrides *overrides, messages *warnings,
                      error *err);
void assembled_objects_free(assembled_objects *all);

/* For one of the object's shaders. */
program_request assemble_program_request(const object_spec *spec, const glsl_ref *ref,
                                         const scene_overrides *overrides);
