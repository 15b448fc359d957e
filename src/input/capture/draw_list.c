#include "input/capture/draw_list.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "input/capture/digest.h"

/* A mesh that is drawn more often than this is instanced by hand, and nobody wants to read of each copy. */
enum { MOST_COPIES = 64, LONGEST_LABEL = 60 };

/* The digest of an entry without some keys. */
static digest identify(json_t *entry, const char *const *without, size_t count) {
    json_t *copy = json_copy(entry);
    for (size_t i = 0; i < count; i++)
        json_object_del(copy, without[i]);
    char *written = json_dumps(copy, JSON_COMPACT | JSON_ENCODE_ANY);
    digest identity = digest_of(written, written ? strlen(written) : 0);
    free(written);
    json_decref(copy);
    return identity;
}

/* Runs of anything but letters and digits become one dash. */
static const char *tidy(arena *pool, const char *given, size_t length) {
    text label = {0};
    bool apart = false;
    for (const char *c = given; c < given + length && (label.length < LONGEST_LABEL || (*c & 0xC0) == 0x80); c++) {
        bool kept = isalnum((unsigned char)*c) || *c == '_' || *c & 0x80;
        if (kept)
            text_format(&label, apart && label.length ? "-%c" : "%c", *c);
        apart = !kept;
    }
    char *valid = string_to_valid_utf8(label.length ? label.chars : "mesh");
    const char *copy = arena_format(pool, "%s", valid);
    free(valid);
    free(label.chars);
    return copy;
}

static const char *label_of(const capture *from, const json_t *entry, arena *pool) {
    static const char convention[] = "#define SHADER_NAME ";
    const char *label = json_get_text(entry, "label");
    const blob *shader = *label ? NULL : capture_blob(from, json_object_get(entry, "vertex"));
    const char *defined = shader ? strstr(shader->bytes, convention) : NULL;
    if (defined)
        label = defined + strlen(convention);
    return tidy(pool, label, strcspn(label, "\n"));
}

draw_list draw_list_of(const capture *from, const captured_frame *frame) {
    static const char *const placing[] = {"uniforms",  "textures", "draw_id",  "viewport",
                                          "offscreen", "front",    "positions"};
    draw_list draws = {0};
    string_map seen = {0}, copies = {0}, groups = {0};
    digest *meshes = NEW(digest, json_array_size(frame->draws));
    for (size_t i = 0; i < json_array_size(frame->draws); i++) {
        json_t *entry = json_array_get(frame->draws, i);
        digest whole = identify(entry, NULL, 0);
        if (string_map_count_up(&seen, whole.hex) > 1)
            continue;
        meshes[i] = identify(entry, placing, COUNT_OF(placing));
        string_map_count_up(&copies, meshes[i].hex);
        LIST_ADD(draws.list, (listed_draw){i, label_of(from, entry, &draws.pool), 0});
    }
    for (size_t i = 0; i < draws.list.count; i++) {
        listed_draw *each = &draws.list.items[i];
        const char *key = meshes[each->index].hex;
        if (string_map_get(&copies, key) > MOST_COPIES && !string_map_has(&groups, key))
            string_map_set(&groups, key, ++draws.group_count);
        each->group = string_map_get(&groups, key);
    }
    free(meshes);
    string_map_free(&groups);
    string_map_free(&copies);
    string_map_free(&seen);
    return draws;
}

void draw_list_free(draw_list *draws) {
    free(draws->list.items);
    arena_free(&draws->pool);
}
