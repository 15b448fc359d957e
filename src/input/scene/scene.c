#include "input/scene/scene.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/suggest.h"
#include "input/scene/sections.h"

enum { SCENE_FORMAT = 1 };

/* The index of the list's item among `words`. */
static int choose_item(reader *r, const node *parent, const char *key, size_t item, const char *const *words,
                       size_t count) {
    const node *value = node_get(parent, key)->members[item].value;
    for (size_t i = 0; i < count; i++)
        if (!strcasecmp(words[i], value->text))
            return (int)i;
    reader_fail(r, value->at, "'%s' cannot hold '%s'; %s", key, value->text, suggest(value->text, words, count).text);
    return 0;
}

static void read_figure(reader *r, const node *map, scene *read) {
    figure_spec *figure = &read->figure;
    read_keys(r, map, "'figure'", WORDS("rows", "columns", "crop", "background", "formats"));
    figure->row_count = read_list(r, map, "rows", VIEW_MENDED);
    for (size_t i = 0; i < figure->row_count; i++)
        figure->rows[i] = (view_kind)choose_item(r, map, "rows", i, view_names, VIEW_MENDED);
    read_bool(r, map, "crop", &figure->crop);
    figure->background = read_choice(r, map, "background", 0, WORDS("light", "dark", "transparent"));
    figure->formats = 1;
    for (size_t i = 0, count = read_list(r, map, "formats", 3); i < count; i++)
        figure->formats |= 1u << choose_item(r, map, "formats", i, WORDS("png", "svg", "pdf"));

    const char **names = ARENA_NEW(r->pool, const char *, read->variant_count);
    for (size_t i = 0; i < read->variant_count; i++)
        names[i] = read->variants[i].name;
    size_t chosen = read_list(r, map, "columns", LIMIT_VARIANTS);
    figure->column_count = chosen ? chosen : read->variant_count;
    size_t *columns = ARENA_NEW(r->pool, size_t, figure->column_count);
    for (size_t i = 0; i < figure->column_count; i++)
        columns[i] = chosen ? (size_t)choose_item(r, map, "columns", i, names, read->variant_count) : i;
    figure->columns = columns;
}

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
    read_variants(r, root, read_setting(r, root), read);
    if (!r->failed)
        read_figure(r, node_get(root, "figure"), read);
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
