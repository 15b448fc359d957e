/* Wavefront material libraries. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/string_map.h"
#include "base/text.h"
#include "geometry/model/wavefront_lexer.h"

enum { COLOR_MAP, SPECULAR_MAP, NORMAL_MAP, MAP_COUNT };

static model_texture *texture_of(model_material *material, int map) {
    return map == COLOR_MAP ? &material->diffuse : map == SPECULAR_MAP ? &material->specular : &material->normal;
}

/* The grey that importers give a material with no Kd. */
static model_material grey_material(const char *label) {
    model_material material = model_plain_material(label);
    dvec3_store(material.color, (dvec3){0.6, 0.6, 0.6});
    return material;
}

static char *after_word(char *at) {
    at += strcspn(at, " \t");
    return at + strspn(at, " \t");
}

static bool is_word(const char *at, const char *word) {
    return strcspn(at, " \t") == strlen(word) && !strncasecmp(at, word, strlen(word));
}

/* Returns what follows the option at `at`, or NULL when there is none. */
static char *take_option(char *at, model_texture *texture, float *strength) {
    static const struct {
        const char *name;
        size_t most_numbers; /* 0: it takes a word */
    } options[] = {{"-o", 3},     {"-s", 3},       {"-t", 3},      {"-mm", 2},        {"-bm", 1},
                   {"-boost", 1}, {"-texres", 1},  {"-blendu", 0}, {"-blendv", 0},    {"-cc", 0},
                   {"-clamp", 0}, {"-imfchan", 0}, {"-type", 0},   {"-colorspace", 0}};
    size_t kind = 0;
    while (kind < COUNT_OF(options) && !is_word(at, options[kind].name))
        kind++;
    if (kind == COUNT_OF(options))
        return NULL;
    char *rest = after_word(at);
    float numbers[3] = {1, is_word(at, "-s")};
    wavefront_numbers(&rest, numbers, options[kind].most_numbers);
    if (is_word(at, "-o"))
        texture->transform.origin = (dvec2){numbers[0], numbers[1]};
    else if (is_word(at, "-s"))
        texture->transform = (uv_transform){{numbers[0], 0}, {0, numbers[1]}, texture->transform.origin};
    else if (is_word(at, "-bm"))
        *strength = numbers[0];
    else if (is_word(at, "-clamp"))
        texture->wrap[0] = texture->wrap[1] = is_word(rest, "on") ? WRAP_CLAMP : WRAP_REPEAT;
    return options[kind].most_numbers ? rest : after_word(rest);
}

/* Options belong before the file's name, which may hold spaces, but some exporters put them after it. */
static void read_map(model *asset, mtl_entry *entry, int map, char *words) {
    model_texture texture = {.transform = UV_TRANSFORM_IDENTITY};
    float strength = 1;
    const char *start = NULL, *end = NULL;
    while (*words) {
        char *rest = take_option(words, &texture, &strength);
        if (!rest && (!start || end + strspn(end, " \t") == words)) {
            if (!start)
                start = words;
            end = words + strcspn(words, " \t");
        }
        words = rest ? rest : after_word(words);
    }
    if (!start)
        return;
    bool quoted = end - start > 2 && *start == '"' && end[-1] == '"';
    entry->files[map] = arena_copy(&asset->pool, start + quoted, (size_t)(end - start) - (quoted ? 2 : 0));
    *texture_of(&entry->material, map) = texture;
    if (map == NORMAL_MAP)
        entry->material.normal_strength = strength;
}

static void read_property(model *asset, mtl_entry *entry, const char *keyword, char *rest) {
    model_material *material = &entry->material;
    bool has_normal_map = entry->files[NORMAL_MAP] && !material->normal_may_be_height;
    bool is_bump = !strcasecmp(keyword, "bump") || !strcasecmp(keyword, "map_bump");
    if (!strcasecmp(keyword, "Kd")) {
        if (wavefront_numbers(&rest, material->color, 3) == 1)
            material->color[1] = material->color[2] = material->color[0];
    } else if (!strcasecmp(keyword, "map_Kd")) {
        read_map(asset, entry, COLOR_MAP, rest);
    } else if (!strcasecmp(keyword, "map_Ks")) {
        read_map(asset, entry, SPECULAR_MAP, rest);
    } else if (!strcasecmp(keyword, "map_d")) {
        material->cut_out = true;
    } else if (is_bump ? !has_normal_map : !strcasecmp(keyword, "norm") || !strcasecmp(keyword, "map_Kn")) {
        read_map(asset, entry, NORMAL_MAP, rest);
        material->normal_may_be_height = is_bump;
    }
}

static bool read_library(model *asset, const char *path, mtl_entries *entries, location at, error *err) {
    for (size_t i = 0; i < entries->count; i++)
        if (!strcmp(entries->items[i].library, path))
            return true;
    size_t size, first = entries->count;
    char *bytes = file_read(path, MODEL_MOST_BYTES, at, &size, err), *rest;
    if (!bytes)
        return false;
    const char *fault = model_fault_at_start(path);
    bool ok = !fault || error_at(err, at, "the material library '%s' %s", path, fault);
    wavefront_text lines = wavefront_open(bytes, size);
    for (const char *keyword; ok && (keyword = wavefront_statement(&lines, &rest));) {
        if (!strcasecmp(keyword, "newmtl"))
            LIST_ADD(*entries,
                     (mtl_entry){arena_copy(&asset->pool, rest, strlen(rest)), grey_material(NULL), .library = path});
        else if (entries->count > first)
            read_property(asset, &entries->items[entries->count - 1], keyword, rest);
    }
    free(bytes);
    return ok;
}

/* The statement takes a list, but exporters also write one name with spaces in it. A model that was renamed with its
 * library still names the old one. */
bool mtl_read_libraries(model *asset, char *written, mtl_entries *entries, location at, error *err) {
    const char *path = model_find_file(asset, written), *missing = NULL;
    written[wavefront_uncommented(written)] = '\0';
    if (!path)
        path = model_find_file(asset, written);
    if (path)
        return read_library(asset, path, entries, at, err);
    const char *whole = arena_format(&asset->pool, "%.400s", written);
    bool found = false;
    char *others;
    for (char *name = strtok_r(written, " \t", &others); name; name = strtok_r(NULL, " \t", &others)) {
        path = model_find_file(asset, name);
        if (path && !read_library(asset, path, entries, at, err))
            return false;
        found |= path != NULL;
        missing = missing || path ? missing : arena_format(&asset->pool, "%.400s", name);
    }
    const char *own = path_base_name(asset->path);
    path = found ? NULL
                 : model_find_file(asset, arena_format(&asset->pool, "%.*smtl", (int)(path_extension(own) - own), own));
    if (!path && missing && !asset->missing_library)
        asset->missing_library = found ? missing : whole;
    return !path || read_library(asset, path, entries, at, err);
}

/* Importers differ on whether paths count from the model or from the library. */
static model_image find_image(model *asset, const mtl_entry *entry, const char *written) {
    if (!model_find_file(asset, written))
        written = arena_copy(&asset->pool, written, wavefront_uncommented(written));
    model_image source = model_image_in_file(asset, written);
    const char *path = source.path ? NULL : model_find_file_from(asset, entry->library, written);
    return path ? (model_image){source.name, .path = path} : source;
}

static void attach_images(model *asset, const mtl_entry *entry, model_material *material, string_map *places) {
    for (int map = 0; map < MAP_COUNT; map++) {
        const char *written = entry->files[map];
        if (!written)
            continue;
        if (!string_map_has(places, written)) {
            string_map_set(places, written, asset->image_count);
            asset->images[asset->image_count++] = find_image(asset, entry, written);
        }
        texture_of(material, map)->source = &asset->images[string_map_get(places, written)];
    }
    /* A colour texture replaces the colour, which exporters leave at any value. */
    if (material->diffuse.source)
        dvec3_store(material->color, (dvec3){1, 1, 1});
}

static const char *uncommented(model *asset, const char *name) {
    return arena_copy(&asset->pool, name, wavefront_uncommented(name));
}

void mtl_build_materials(model *asset, const mtl_entries *entries, const string_list *names) {
    string_map defined = {0}, images = {0};
    for (size_t i = 0; i < entries->count; i++)
        string_map_set(&defined, uncommented(asset, entries->items[i].name), i);
    for (size_t i = 0; i < entries->count; i++)
        string_map_set(&defined, entries->items[i].name, i);
    asset->material_count = names->count;
    asset->materials = ARENA_NEW(&asset->pool, model_material, names->count);
    asset->images = ARENA_NEW(&asset->pool, model_image, MAP_COUNT * names->count);
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        name = string_map_has(&defined, name) ? name : uncommented(asset, name);
        const mtl_entry *entry =
            string_map_has(&defined, name) ? &entries->items[string_map_get(&defined, name)] : NULL;
        model_material *material = &asset->materials[i];
        *material = entry ? entry->material : grey_material(NULL);
        material->label = name[0] ? model_label(asset, "material", name, i) : "the default material";
        if (entry)
            attach_images(asset, entry, material, &images);
    }
    string_map_free(&defined);
    string_map_free(&images);
}
