#include "analysis/mend/diff.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "shader/program/token.h"

enum { CONTEXT_LINES = 3 };

static const char *in_file(const file_edit *c) { return c->bytes + c->offset; }

/* The file's text from `start` to `end`, with the edits from `first` to `last` made. */
static void add_changed(text *out, const file_edit *first, const file_edit *last, const char *start, const char *end) {
    for (const file_edit *c = first; c <= last; c++) {
        text_add_bytes(out, start, (size_t)(in_file(c) - start));
        text_add(out, c->with);
        start = in_file(c) + c->length;
    }
    text_add_bytes(out, start, (size_t)(end - start));
}

/* The start of the line that lies `lines` below the one that holds `at`, or above it. */
static const char *line_start(const char *bytes, const char *at, int lines) {
    for (int above = lines < 0 ? -lines : 0; at > bytes && (at[-1] != '\n' || above--);)
        at--;
    for (; lines > 0 && *at; lines--)
        at += strcspn(at, "\n") + (at[strcspn(at, "\n")] != '\0');
    return at;
}

static int add_marked(text *out, char mark, const char *start, const char *end) {
    int count = 0;
    for (const char *next; start < end; start = next, count++) {
        next = line_start(start, start, 1);
        if (out)
            text_format(out, "%c%.*s%s", mark, (int)(next - start), start,
                        next[-1] == '\n' ? "" : "\n\\ No newline at end of file\n");
    }
    return count;
}

/* Returns how many lines it adds. `gained` is the sum of that for the file's earlier hunks. */
static int add_hunk(text *out, const file_edit *first, const file_edit *last, int gained) {
    const char *bytes = first->bytes, *start = line_start(bytes, in_file(first), -CONTEXT_LINES), *done = start;
    text body = {0};
    int before = 0, after = 0;
    for (const file_edit *c = first, *same = first; c <= last; c = ++same) {
        const char *line = line_start(bytes, in_file(c), 0), *next = line_start(bytes, line, 1);
        while (same < last && in_file(same + 1) < next)
            same++;
        text changed = {0};
        add_changed(&changed, c, same, line, next);
        const char *end = changed.chars + changed.length, *own = line_start(changed.chars, end - 1, 0);
        bool kept = spans_equal((text_span){own, end}, (text_span){line, next}); /* lines were only put before it */
        int common = add_marked(&body, ' ', done, line);
        before += common + add_marked(&body, '-', line, kept ? line : next);
        after += common + add_marked(&body, '+', changed.chars, kept ? own : end);
        done = kept ? line : next;
        free(changed.chars);
    }
    int common = add_marked(&body, ' ', done, line_start(bytes, in_file(last), 1 + CONTEXT_LINES)),
        number = 1 + add_marked(NULL, ' ', bytes, start);
    text_format(out, "@@ -%d,%d +%d,%d @@\n%s", number, before + common, number + gained, after + common,
                text_string(&body));
    free(body.chars);
    return after - before;
}

/* patch(1) refuses an absolute name, and one with "..". */
static void add_header(text *out, const char *path) {
    char *real = realpath(path, NULL), *here = getcwd(NULL, 0);
    size_t length = here ? strlen(here) : 0;
    if (real && here && !strncmp(real, here, length) && real[length] == '/')
        path = real + length + 1;
    const char *end = strchr(path, ' ') ? "\t" : "";
    text_format(out, "--- %s%s\n+++ %s%s\n", path, end, path, end);
    free(real);
    free(here);
}

static const file_edit *last_in_file(const file_edit *c, const file_edit *end) {
    while (c + 1 < end && c[1].bytes == c->bytes)
        c++;
    return c;
}

char *diff_of_edits(const file_edit *edits, size_t count) {
    text out = {0};
    for (const file_edit *c = edits; c < edits + count;) {
        add_header(&out, c->file);
        int gained = 0;
        for (const file_edit *end = last_in_file(c, edits + count), *last = c; c <= end; c = ++last) {
            while (last < end && in_file(last + 1) < line_start(c->bytes, in_file(last), 2 + 2 * CONTEXT_LINES))
                last++;
            gained += add_hunk(&out, c, last, gained);
        }
    }
    return out.chars;
}
