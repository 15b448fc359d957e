/* Only the map's list of sources is read. Its mappings lead from the start of a string, and seldom from a line within
 * one, so the line is found by its text instead. */
#include "analysis/mend/source_map.h"

#include <resolv.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/relative_path.h"
#include "base/text.h"

#define MAP_COMMENT "# sourceMappingURL="

/* A bundler may name a source from its project's root, as in webpack://app/./src/sea.vert. That is taken to be the
 * working folder. To free(). */
static char *path_of_source(const char *map_path, const char *root, const char *name) {
    char *whole = string_format("%s%s%.*s", root, *root ? "/" : "", (int)strcspn(name, "?"), name);
    const char *scheme = strstr(whole, "://"), *below = scheme ? strchr(scheme + strlen("://"), '/') : NULL;
    char *joined = !below                               ? path_beside(map_path, whole)
                   : string_starts_with(whole, "file:") ? memory_copy_string(below)
                                                        : string_format(".%s", below);
    char *simple = path_simplified(joined);
    free(joined);
    free(whole);
    return simple;
}

static void add_sources(json_t *sources, const json_t *map, const char *map_path) {
    EACH (name, map, "sources") {
        char *path = path_of_source(map_path, json_get_text(map, "sourceRoot"),
                                    json_is_string(name) ? json_string_value(name) : "");
        json_t *content = json_array_get(json_object_get(map, "sourcesContent"), name_index);
        if (file_exists(path))
            json_object_set_nocheck(sources, path, content ? content : json_null());
        free(path);
    }
    EACH (section, map, "sections")
        add_sources(sources, json_object_get(section, "map"), map_path);
}

static json_t *decode_map(const char *url) {
    const char *comma = strchr(url, ',');
    char *decoded = NEW(char, strlen(url));
    const int size = comma ? b64_pton(comma + 1, (unsigned char *)decoded, strlen(url)) : -1;
    json_t *map = size > 0 ? json_loadb(decoded, (size_t)size, 0, NULL) : NULL;
    free(decoded);
    return map;
}

static json_t *read_map(const char *path) {
    size_t size = 0;
    char *bytes = file_read(path, LIMIT_SERVED_BYTES, (location){0}, &size, &(error){0});
    json_t *map = bytes ? json_parse_saved(bytes, size, 0, NULL) : NULL;
    free(bytes);
    return map;
}

json_t *source_map_sources(const char *path, const char *bytes) {
    const char *named = NULL;
    for (const char *at = bytes; (at = strstr(at, MAP_COMMENT));)
        named = at += strlen(MAP_COMMENT);
    /* A build may write a map and leave out the comment. */
    char *url = named ? string_format("%.*s", (int)strcspn(named, " \t\r\n?<*"), named)
                      : string_format("%s.map", path_base_name(path));
    const bool is_inline = string_starts_with(url, "data:");
    char *map_path = is_inline ? memory_copy_string(path) : path_beside(path, *url == '/' ? path_base_name(url) : url);
    json_t *map = is_inline ? decode_map(url) : read_map(map_path), *sources = json_object();
    add_sources(sources, map, map_path);
    json_decref(map);
    free(map_path);
    free(url);
    return sources;
}
