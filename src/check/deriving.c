/* `norma derive`, for a displace() or a whole vertex shader. */
#include <stdlib.h>
#include <string.h>

#include "assemble/assemble.h"
#include "base/file.h"
#include "base/limits.h"
#include "check/check.h"
#include "derive/derive.h"
#include "mend/edit.h"

/* A file that cannot be read is left for the scene's reader to explain. */
static bool is_whole_shader(const char *path) {
    char *code = file_read(path, LIMIT_GLSL_BYTES, (location){0}, NULL, &(error){0});
    bool whole = code && (strstr(code, "gl_Position") || strstr(code, "csm_Position"));
    free(code);
    return whole;
}

char *check_derive(const char *path, const scene_overrides *overrides, error *err) {
    arena pool = {0};
    json_t *warnings = json_array();
    const scene *read = (is_whole_shader(path) ? scene_load : scene_for_displacement)(path, overrides, &pool, err);
    assembly *object = read ? assemble(read->variants->setting->objects, overrides, warnings, err) : NULL;
    const draw *d = object ? assembly_draw(object) : NULL;
    char *function = !d                 ? NULL
                     : draw_is_users(d) ? derive_for_shader(d, EXACT_FUNCTION, &(bool){false}, err)
                                        : derive_function(d, TRACE_DEFAULT_OPTS, "displacedNormal", err);
    assembly_destroy(object);
    json_decref(warnings);
    arena_free(&pool);
    return function;
}
