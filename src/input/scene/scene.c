#include "input/scene/scene.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/limits.h"
#include "input/scene/sections.h"

enum { SCENE_FORMAT = 1 };

static void read_variants(reader *r, const node *root, const setting *shared, scene *read) {
    size_t listed = read_list(r, root, "variants", LIMIT_VARIANTS);
    read->variant_count = listed ? listed : 1;
    variant_spec *variants = ARENA_NEW(r->pool, variant_spec, read->variant_count);
    read->variants = variants;
    for (size_t i = 0; i < read->variant_count && !r->failed; i++) {
        const node *map = listed ? node_get(root, "variants")->members[i].value : NULL;
        read_variant(r, map, i, root, shared, &variants[i]);
        for (size_t j = 0; j < i && map && !r->failed; j++)
            if (!strcasecmp(variants[j].name, variants[i].name))
                reader_fail(r, map->at, "two variants are named '%s'; give each a 'name' of its own", variants[i].name);
    }
}

static const scene *read_scene(reader *r, const node *root, const scene_overrides *overrides) {
    if (r->failed)
        return NULL;
    if (root->kind != NODE_MAP)
        reader_fail(r, root->at, "this is not a scene; the smallest one reads 'objects: [{shape: sphere}]'");
    int format = SCENE_FORMAT;
    read_int(r, root, "format", 1, 1 << 30, &format);
    if (format > SCENE_FORMAT)
        reader_fail(r, node_get(root, "format")->at,
                    "this scene has format %d, and this norma reads up to %d; upgrade it", format, SCENE_FORMAT);
    root = override_from_options(r, root, overrides);
    if (!read_keys(r, root, "the scene",
                   WORDS("objects", "variants", "format", "title", "description", "image", "camera", "tolerance",
                         "lights", "ambient", "figure")))
        return NULL;
    scene *read = ARENA_NEW(r->pool, scene, 1);
    read_text(r, root, "title", &read->title);
    read_text(r, root, "description", &read->description);
    const setting *shared = read_setting(r, root);
    read_variants(r, root, shared, read);
    if (!r->failed)
        read_figure(r, node_get(root, "figure"), shared, read);
    return r->failed ? NULL : read;
}

const scene *scene_parse(const char *bytes, size_t size, const char *path, const scene_overrides *overrides,
                         arena *pool, error *err) {
    reader r = {.pool = pool, .beside = path, .err = err};
    const node *root = node_parse(bytes, size, path, true, pool, err);
    r.failed = !root;
    if (overrides->shape || overrides->normal || overrides->space || overrides->fragment || overrides->poses ||
        overrides->binds.count)
        reader_fail(&r, (location){.file = path},
                    "--shape, --normal, --space, --bind, --fragment and --poses are for a vertex shader; "
                    "change a scene with --set");
    return read_scene(&r, root, overrides);
}

const scene *scene_load(const char *path, const scene_overrides *overrides, arena *pool, error *err) {
    const char *extension = path_extension(path);
    if (strcasecmp(extension, "yaml") != 0 && strcasecmp(extension, "yml") != 0) {
        reader r = {.pool = pool, .beside = "", .err = err};
        return read_scene(&r, implied_shader_scene(&r, path, overrides), overrides);
    }
    size_t size;
    char *bytes = file_read(path, LIMIT_SCENE_BYTES, (location){0}, &size, err);
    const scene *read = bytes ? scene_parse(bytes, size, path, overrides, pool, err) : NULL;
    free(bytes);
    return read;
}

const scene *scene_for_displacement(const char *path, const scene_overrides *overrides, arena *pool, error *err) {
    reader r = {.pool = pool, .beside = "", .err = err};
    return read_scene(&r, implied_displacement_scene(&r, path, overrides), overrides);
}
