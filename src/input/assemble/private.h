/* What the files of this folder share. */
#pragma once

#include "geometry/model/import.h"
#include "input/assemble/assemble.h"

enum { PROGRAM_COUNT = 4 };

struct assembly {
    const object_spec *spec;
    draw draw;

    mesh_request shape_request;
    shape *base;
    union {
        struct {
            program *vertex, *fragment, *relief, *painter;
        };
        program *stages[PROGRAM_COUNT];
    };
    user_function displace, relief_code, paint;
    LIST(stream) streams;
    LIST(supplied_uniform) supplied;
    LIST(image *) images;
    arena pool;
};

/* As assemble, but it takes over `earlier`'s shape if that is the same model. `earlier` may be NULL. */
assembly *assemble_after(assembly *earlier, const object_spec *spec, const scene_overrides *overrides,
                         messages *warnings, error *err);

/* What a variable stands for, through the object's `bind`. It must be an attribute or a uniform as the built-in is. */
builtin assembly_builtin(const assembly *a, const shader_variable *variable);

/* Every `bind` leads from a name in the shader to a built-in, and every built-in has a type that norma can fill. */
bool assembly_check_builtins(const assembly *a, error *err);

/* Adds the streams and uniforms that norma supplies, where the user has given no value. */
void assembly_supply_builtins(assembly *a);

/* Fills the draw's `values`. A value that nothing declares adds to `warnings`, or is an error if it looks like a slip.
 */
bool assembly_resolve_values(assembly *a, messages *warnings, error *err);

bool assembly_declares(const assembly *a, const char *uniform_name);

/* Adds the names of the uniforms that are the user's to set. */
void assembly_list_uniforms(const assembly *a, string_list *names);

/* Reads an image that the assembly will own. */
image *assembly_read_image(assembly *a, const char *path, location at, error *err);
