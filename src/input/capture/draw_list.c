#include "input/capture/draw_list.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "base/text.h"

/* A mesh that is drawn more often than this is instanced by hand, and nobody wants to read of each copy. */
enum { MOST_COPIES = 64, LONGEST_LABEL = 60 };

/* The keys of a draw that tell where it is drawn and with what values, and not what. The first three play no part in
 * its name: they change as other draws come and go, or older captures lack them. The last three are its shaders. */
static const char *const incidental[] = {"picture",   "positions",      "unsigned_targets", "uniforms", "textures",
                                         "resources", "push_constants", "draw_id",          "viewport", "offscreen",
                                         "front",     "vertex",         "fragment",         "spirv"};
enum { WITHOUT_NOTHING = 0, WITHOUT_ORDER = 3, WITHOUT_VALUES = 11, WITHOUT_SHADERS = 14 };

/* The digest of an entry without so many of those keys. */
static digest identify(json_t *entry, size_t count) {
    json_t *copy = json_copy(entry);
    for (size_t i = 0; i < count; i++)
        json_object_del(copy, incidental[i]);
    char *written = json_dumps(copy, JSON_COMPACT | JSON_ENCODE_ANY);
    digest identity = digest_of(written, written ? strlen(written) : 0);
    free(written);
    json_decref(copy);
    return identity;
}

/* FNV-1a mixes its last bytes poorly, so the digest is digested again. */
static draw_mark mark_of(const char *hex) {
    draw_mark mark = {""};
    memcpy(mark.hex, digest_of(hex, strlen(hex)).hex, sizeof mark.hex - 1);
    return mark;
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
    char *valid = string_to_valid_utf8(text_string(&label));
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

static listed_draw describe(const capture *from, json_t *entry, size_t index, arena *pool) {
    const char *label = label_of(from, entry, pool);
    const json_t *offscreen = json_object_get(entry, "offscreen");
    return (listed_draw){
        .index = index,
        .label = *label ? label : "mesh",
        .is_labelled = *label,
        .offscreen = json_is_true(offscreen) || json_number_value(offscreen) != 0,
        .mesh = mark_of(identify(entry, *label ? WITHOUT_SHADERS : WITHOUT_VALUES).hex),
        .values = mark_of(identify(entry, WITHOUT_ORDER).hex),
        .material =
            mark_of(arena_format(pool, "%s %s", json_get_text(entry, "vertex"), json_get_text(entry, "fragment"))),
        .size = json_get_number(entry, "count") * fmax(json_get_number(entry, "instances"), 1),
    };
}

draw_list draw_list_of(const capture *from, const captured_frame *frame) {
    draw_list draws = {0};
    string_map seen = {0}, copies = {0}, groups = {0};
    digest *meshes = NEW(digest, json_array_size(frame->draws));
    for (size_t i = 0; i < json_array_size(frame->draws); i++) {
        json_t *entry = json_array_get(frame->draws, i);
        digest whole = identify(entry, WITHOUT_NOTHING);
        if (string_map_count_up(&seen, whole.hex) > 1)
            continue;
        meshes[i] = identify(entry, WITHOUT_VALUES);
        string_map_count_up(&copies, meshes[i].hex);
        LIST_ADD(draws.list, describe(from, entry, i, &draws.pool));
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
