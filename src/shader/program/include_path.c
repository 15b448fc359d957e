#include "shader/program/include_path.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/json.h"

static bool is_file(const char *path) { return file_exists(path) && !file_is_folder(path); }

static const char *find_beside(const char *from, const char *name, arena *pool) {
    static const char *const endings[] = {"", ".glsl", "/index.glsl"};
    char *joined = path_beside(from, name);
    const char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(endings); i++) {
        const char *path = arena_format(pool, "%s%s", joined, endings[i]);
        found = is_file(path) ? path : NULL;
    }
    json_t *package = found ? NULL : json_load_file(arena_format(pool, "%s/package.json", joined), 0, NULL);
    for (size_t i = 0; package && !found && i < 2; i++) {
        const char *path = arena_format(pool, "%s/%s", joined, json_get_text(package, i ? "main" : "glslify"));
        found = is_file(path) && !strcmp(path_extension(path), "glsl") ? path : NULL;
    }
    json_decref(package);
    free(joined);
    return found;
}

/* The path is spelled from `from`, so that messages and patches name it as the user would. */
static const char *find_above(const char *from, const char *name, arena *pool) {
    char *here = path_beside(from, "."), *real = realpath(here, NULL);
    const char *found = find_beside(from, name, pool);
    for (const char *slash = real; !found && slash && (slash = strchr(slash, '/')); slash++)
        found = find_beside(from, name = arena_format(pool, "../%s", name), pool);
    free(real);
    free(here);
    return found;
}

const char *include_path_find(const char *from, const char *name, const string_list *folders, arena *pool) {
    const char *found = find_beside(from, name, pool);
    for (size_t i = 0; !found && i < folders->count; i++)
        found = find_beside(arena_format(pool, "%s/", folders->items[i]), name, pool);
    if (found || *name == '.')
        return found;
    found = *name == '/' ? find_above(from, name + strspn(name, "/"), pool) : NULL;
    return found ? found : find_above(from, arena_format(pool, "node_modules/%s", name + strspn(name, "/~")), pool);
}

const char *include_path_find_three_chunk(const char *from, const char *name, arena *pool) {
    return find_above(from, arena_format(pool, "node_modules/three/src/renderers/shaders/ShaderChunk/%s.glsl.js", name),
                      pool);
}
