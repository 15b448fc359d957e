#include "output/report/suspect_layout.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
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

suspect_layout suspect_lay_out(arena *pool, const json_t *suspect) {
    const char *source = json_get_text(suspect, "source"), *start = source + strspn(source, " \t");
    const char *was = json_get_text(suspect, "was");
    double column = json_get_number(suspect, "column");
    const char *at =
        column > (double)(start - source) && column <= (double)strlen(source) ? source + (size_t)column - 1 : start;
    while (at > start && is_inside_character(*at))
        at--;
    size_t length = marked_length(at, was);
    const char *place = arena_format(pool, "%s:%.0f", json_get_text(suspect, "file"), json_get_number(suspect, "line"));
    return (suspect_layout){.place = column >= 1 ? arena_format(pool, "%s:%.0f", place, column) : place,
                            .before = context_before(pool, start, at),
                            .marked = arena_copy(pool, at, length),
                            .after = context_after(pool, at + length),
                            .now = *was && string_starts_with(at, was) ? json_get_text(suspect, "now") : "",
                            .message = json_get_text(suspect, "message")};
}

/* The place of the unified diff's first line that starts with `sign`, or "". */
static const char *place_in_diff(arena *pool, const char *diff, char sign) {
    const char *file = "";
    long number = 0;
    for (const char *line = diff; *line;) {
        const char *next = strchrnul(line, '\n');
        next += *next == '\n';
        if (string_starts_with(line, "--- ") && string_starts_with(next, "+++ ")) {
            file = path_base_name(arena_copy(pool, line + 4, strcspn(line + 4, "\t\n")));
            next = strchrnul(next, '\n');
        } else if (string_starts_with(line, "@@ -")) {
            number = strtol(line + 4, NULL, 10);
        } else if (*line == sign) {
            return arena_format(pool, "%s:%ld", file, number);
        } else if (*line == ' ') {
            number++;
        }
        line = next;
    }
    return "";
}

const char *suspect_place_of_result(arena *pool, const json_t *result) {
    const char *place = place_in_diff(pool, json_get_text(result, "diff"), '-');
    if (!*place)
        place = place_in_diff(pool, json_get_text(result, "diff"), '+');
    const json_t *suspect = json_array_get(json_object_get(result, "suspects"), 0);
    if (*place || !suspect)
        return place;
    return arena_format(pool, "%s:%.0f", path_base_name(json_get_text(suspect, "file")),
                        json_get_number(suspect, "line"));
}

const char *suspect_patch_advice(arena *pool, const json_t *result, const char *path) {
    if (json_is_true(json_object_get(result, "fixed")))
        return "`--fix` has applied it, and the patched shader passes.";
    if (!*json_get_text(result, "patch"))
        return "";
    return arena_format(pool, "The patched shader passes. Apply %s with `--fix`, or with `patch -p0`.", path);
}
