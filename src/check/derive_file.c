#include "check/derive_file.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/derive/derive.h"
#include "analysis/mend/edit.h"
#include "base/file.h"
#include "base/limits.h"
#include "input/assemble/assemble.h"
#include "input/infer/infer.h"

/* A file that cannot be read is left for the scene's reader to explain. */
static bool is_whole_shader(const char *path) {
    char *code = file_read(path, LIMIT_GLSL_BYTES, (location){0}, NULL, &(error){0});
    bool whole = code && (strstr(code, "gl_Position") || strstr(code, "csm_Position"));
    free(code);
    return whole;
}

/* The shape and the roles are those that `check` would take. Guessed values are not: the function holds for any. */
static scene_overrides guess_flags(const char *path, const scene_overrides *given, bool is_whole, inference *found) {
    scene_overrides flags = *given;
    if (is_whole)
        infer_flags(found, path, given, &(error){0});
    else if (!given->shape)
        flags.shape = infer_displaced_shape(path, given);
    if (found->count)
        flags = found->candidates[0].flags;
    flags.uniforms = given->uniforms;
    return flags;
}

char *derive_file(const char *path, const scene_overrides *overrides, error *err) {
    arena pool = {0};
    const bool is_whole = is_whole_shader(path);
    inference found = {0};
    const scene_overrides flags = guess_flags(path, overrides, is_whole, &found);
    const scene *read = (is_whole ? scene_load : scene_for_displacement)(path, &flags, &pool, err);
    assembly *object = read ? assemble(read->variants->setting->objects, overrides, NULL, err) : NULL;
    const draw *d = object ? assembly_draw(object) : NULL;
    char *function = !d                 ? NULL
                     : draw_is_users(d) ? derive_for_shader(d, EXACT_FUNCTION, &(bool){false}, err)
                                        : derive_function(d, TRACE_DEFAULT_OPTS, "displacedNormal", err);
    assembly_destroy(object);
    infer_free(&found);
    arena_free(&pool);
    return function;
}
