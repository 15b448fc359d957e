#include "output/report/suspect_layout.h"

#include <ctype.h>
#include <string.h>

#include "output/report/readable_values.h"

/* In bytes. Minified shaders have lines of thousands. */
enum { MOST_CONTEXT = 72 };

static bool is_inside_character(char byte) { return (byte & 0xC0) == 0x80; }

/* What the edit replaces if it stands there, and otherwise one word or character. */
static size_t marked_length(const char *at, const char *was) {
    if (*was && string_starts_with(at, was))
        return strlen(was);
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    length += !length && *at;
    while (is_inside_character(at[length]))
        length++;
    return length;
}

static const char *context_before(arena *pool, const char *start, const char *end) {
    const char *from = end - start > MOST_CONTEXT ? end - MOST_CONTEXT : start;
    while (from < end && is_inside_character(*from))
        from++;
    return arena_format(pool, "%s%.*s", from > start ? "…" : "", (int)(end - from), from);
}

static const char *context_after(arena *pool, const char *start) {
    size_t whole = strcspn(start, "\r\n"), length = whole > MOST_CONTEXT ? MOST_CONTEXT : whole;
    while (is_inside_character(start[length]))
        length++;
    return arena_format(pool, "%.*s%s", (int)length, start, length < whole ? "…" : "");
}

suspect_line suspect_lay_out(arena *pool, const json_t *suspect) {
    const char *source = json_get_text(suspect, "source"), *start = source + strspn(source, " \t");
    const char *was = json_get_text(suspect, "was");
    double column = json_get_number(suspect, "column");
    const char *at =
        column > (double)(start - source) && column <= (double)strlen(source) ? source + (size_t)column - 1 : start;
    while (at > start && is_inside_character(*at))
        at--;
    size_t length = marked_length(at, was);
    const char *place = arena_format(pool, "%s:%.0f", json_get_text(suspect, "file"), json_get_number(suspect, "line"));
    return (suspect_line){.place = column >= 1 ? arena_format(pool, "%s:%.0f", place, column) : place,
                          .before = context_before(pool, start, at),
                          .marked = arena_copy(pool, at, length),
                          .after = context_after(pool, at + length),
                          .now = *was && string_starts_with(at, was) ? json_get_text(suspect, "now") : "",
                          .message = json_get_text(suspect, "message")};
}

const char *suspect_patch_advice(arena *pool, const json_t *result, const char *path) {
    if (json_is_true(json_object_get(result, "fixed")))
        return "`--fix` has applied it, and the patched shader passes.";
    if (!*json_get_text(result, "patch"))
        return "";
    return arena_format(pool, "The patched shader passes. Apply %s with `--fix`, or with `patch -p0`.", path);
}
