#include "cli/sweep_key_words.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

/* Scene keys, after their section, that do not say by themselves what they are. */
static const struct {
    const char *section, *key, *words;
} phrases[] = {
    {"normals", "step", "finite-difference step"},
    {"normals", "weight", "weighting of faces"},
    {"normals", "scale", "height of the bump map"},
    {"normal_map", "bake", "normal map's width in texels"},
    {"normal_map", "bits", "normal map's bits per channel"},
    {"normal_map", "strength", "normal map's strength"},
    {"transform", "rotate", "rotation in degrees"},
    {"transform", "translate", "translation"},
    {"shape", "type", "shape"},
    {"shape", "time", "time in the animation"},
    {"camera", "fov", "field of view in degrees"},
    {"camera", "eye", "camera position"},
    {"camera", "target", "camera target"},
    {"camera", "height", "height of the view"},
    {"image", "size", "picture size in pixels"},
};

static bool is_index(const char *part) { return *part && !part[strspn(part, "0123456789")]; }

static const char *phrase_for(arena *pool, const char *section, const char *key) {
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (!strcasecmp(section, phrases[i].section) && !strcasecmp(key, phrases[i].key))
            return phrases[i].words;
    char *words = arena_format(pool, "%s%s", strcasecmp(section, "lights") ? "" : "light's ", key);
    for (char *at = words; (at = strchr(at, '_'));)
        *at = ' ';
    return words;
}

/* The last name of the path says what is varied, an index after it which component, and the object whose it is. */
static const char *path_in_words(arena *pool, const string_list *parts) {
    const char *const *part = parts->items;
    size_t last = parts->count - 1;
    const char *component = is_index(part[last]) && last > 0 ? part[last--] : NULL;
    size_t section = last > 0 ? last - 1 : 0;
    if (section > 0 && is_index(part[section]))
        section--;
    const char *words = phrase_for(pool, part[section], part[last]);
    if (!strcasecmp(part[0], "objects") && last > 1 && !is_index(part[1]))
        words = arena_format(pool, "%s of %s", words, part[1]);
    if (!component)
        return words;
    const unsigned long index = strtoul(component, NULL, 10);
    return index < 3 ? arena_format(pool, "%s along %c", words, "xyz"[index])
                     : arena_format(pool, "%s, item %s", words, component);
}

static const char *key_in_words(arena *pool, const char *key) {
    /* A uniform keeps the name that its author gave it. */
    const char *uniform = strcasestr(key, ".uniforms.");
    if (uniform || !strchr(key, '.'))
        return uniform ? uniform + strlen(".uniforms.") : key;
    string_list parts = {0};
    char *rest = arena_format(pool, "%s", key);
    do
        LIST_ADD(parts, strsep(&rest, "."));
    while (rest);
    const char *words = path_in_words(pool, &parts);
    free((void *)parts.items);
    return words;
}

const char *sweep_keys_in_words(arena *pool, const string_list *keys) {
    const char **words = ARENA_NEW(pool, const char *, keys->count), *joined = "";
    for (size_t i = 0; i < keys->count; i++) {
        words[i] = key_in_words(pool, keys->items[i]);
        size_t first = 0;
        while (strcmp(words[first], words[i]) != 0)
            first++;
        if (first == i)
            joined = arena_format(pool, "%s%s%s", joined, i ? " and " : "", words[i]);
    }
    return joined;
}
