#include "input/preload/writer.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "input/preload/status_pipe.h"

/* Far above what a capture's reader takes: this only keeps a runaway program from filling the disk. */
static const size_t most_bytes = (size_t)4 << 30;

static char *path_of(const char *name) { return string_format("%s/%s", getenv(PRELOAD_FOLDER), name); }

void writer_file(const char *name, const void *bytes, size_t size) {
    static size_t total;
    total += size;
    if (total > most_bytes)
        status_pipe_fail(ERR_INPUT, "its frames hold more than %zu GiB; ask for fewer with --frame", most_bytes >> 30);
    char *path = path_of(name);
    FILE *stream = fopen(path, "wbe");
    if (!stream || fwrite(bytes, 1, size, stream) != size || fclose(stream))
        status_pipe_fail(ERR_MACHINE, "cannot write '%s': %s", path, strerror(errno));
    free(path);
}

digest writer_data(const void *bytes, size_t size) {
    digest name = digest_of(bytes, size);
    char *relative = string_format("data/%s", name.hex), *path = path_of(relative);
    if (access(path, F_OK))
        writer_file(relative, bytes, size);
    free(path);
    free(relative);
    return name;
}

static void separate(text *out) {
    if (out->length && !strchr("[{:", out->chars[out->length - 1]))
        text_add(out, ",");
}

void writer_open(text *out, const char *bracket) {
    separate(out);
    text_add(out, bracket);
}

void writer_number(text *out, double value) {
    separate(out);
    if (!isfinite(value))
        text_add(out, "null");
    else if (fabs(value) < 1e15 && value == (double)(long long)value)
        text_format(out, "%lld", (long long)value);
    else
        text_format(out, "%.9g", value);
}

static void writer_string(text *out, const char *string) {
    char *valid = string_to_valid_utf8(string);
    writer_open(out, "\"");
    for (const char *at = valid; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == '"' || *at == '\\')
            text_format(out, "\\u%04x", *at);
        else
            text_add_bytes(out, at, 1);
    }
    text_add(out, "\"");
    free(valid);
}

void writer_key(text *out, const char *key) {
    writer_string(out, key);
    text_add(out, ":");
}

void writer_member(text *out, const char *key, double value) {
    writer_key(out, key);
    writer_number(out, value);
}

void writer_text_member(text *out, const char *key, const char *string) {
    writer_key(out, key);
    writer_string(out, string);
}

void writer_flag(text *out, const char *key, bool value) {
    writer_key(out, key);
    text_add(out, value ? "true" : "false");
}
