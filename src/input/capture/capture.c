#include "input/capture/capture.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/digest.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "input/capture/recorder_request.h"

#define RECORD_AGAIN "; the capture is damaged, so record it again"

bool capture_is_folder(const char *path) {
    char *manifest = string_format("%s/capture.json", path), *data = string_format("%s/data", path);
    bool found = file_exists(manifest) && file_is_folder(data);
    free(data);
    free(manifest);
    return found;
}

static bool read_file(capture *c, const char *path, size_t limit, blob *out, error *err) {
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return error_in(err, path, "the file is missing" RECORD_AGAIN);
    c->bytes += (size_t)status.st_size;
    if (c->bytes > LIMIT_CAPTURE_BYTES)
        return error_in(err, path, "the capture is larger than the limit of %d MiB; record fewer frames",
                        LIMIT_CAPTURE_BYTES >> 20);
    out->bytes = file_read(path, limit, (location){0}, &out->size, err);
    return out->bytes;
}

static json_t *parse(blob file, const char *path, error *err) {
    json_error_t fault;
    json_t *value = json_parse_saved(file.bytes, file.size, JSON_DECODE_INT_AS_REAL, &fault);
    if (!value)
        error_write_at(err, (location){path, fault.line, fault.column}, "%s" RECORD_AGAIN, fault.text);
    return value;
}

bool capture_add_frame(capture *c, int number, const char *path, blob listed, error *err) {
    json_t *frame = parse(listed, path, err);
    json_t *pictures = json_object_get(frame, "pictures"), *draws = json_object_get(frame, "draws");
    bool ok = frame && (json_is_array(draws) || error_in(err, path, "there is no list of draws" RECORD_AGAIN));
    if (ok && json_array_size(draws) > LIMIT_CAPTURE_DRAWS)
        ok = error_in(err, path, "the frame has more than the limit of %d draws", LIMIT_CAPTURE_DRAWS);
    if (ok)
        LIST_ADD(c->frames,
                 (captured_frame){number, memory_copy_string(path), json_incref(pictures), json_incref(draws)});
    json_decref(frame);
    return ok;
}

void capture_add_blob(capture *c, blob data) {
    string_map_set(&c->blob_index, digest_of(data.bytes, data.size).hex, c->blobs.count);
    LIST_ADD(c->blobs, data);
}

void capture_add_warnings(const capture *c, messages *warnings) {
    const json_t *listed = json_object_get(c->manifest, "warnings");
    for (size_t i = 0; i < json_array_size(listed); i++)
        if (json_is_string(json_array_get(listed, i)))
            messages_add(warnings, "%s", json_string_value(json_array_get(listed, i)));
}

const blob *capture_blob(const capture *c, const json_t *name) {
    const char *hex = json_string_value(name);
    return string_map_has(&c->blob_index, hex) ? &c->blobs.items[string_map_get(&c->blob_index, hex)] : NULL;
}

static bool read_blob(capture *c, const char *folder, const json_t *name, error *err) {
    const char *hex = json_string_value(name);
    if (capture_blob(c, name))
        return true;
    if (strlen(hex) != sizeof(digest) - 1 || hex[strspn(hex, "0123456789abcdef")])
        return error_in(err, folder, "'%.40s' is no digest" RECORD_AGAIN, hex);
    char *path = string_format("%s/data/%s", folder, hex);
    blob data;
    bool ok = read_file(c, path, LIMIT_CAPTURE_BYTES, &data, err);
    if (ok)
        capture_add_blob(c, data);
    ok = ok && (capture_blob(c, name) || error_in(err, path, "the file's bytes do not match its name" RECORD_AGAIN));
    free(path);
    return ok;
}

static bool read_blobs_below(capture *c, const char *folder, json_t *value, error *err) {
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(value); i++)
        ok = read_blobs_below(c, folder, json_array_get(value, i), err);
    for (void *at = json_object_iter(value); ok && at; at = json_object_iter_next(value, at)) {
        const char *key = json_object_iter_key(at);
        json_t *member = json_object_iter_value(at);
        bool is_digest = !strcmp(key, "data") || !strcmp(key, "vertex") || !strcmp(key, "fragment");
        ok = is_digest && json_is_string(member) ? read_blob(c, folder, member, err)
                                                 : read_blobs_below(c, folder, member, err);
    }
    return ok;
}

static bool read_frame(capture *c, const char *folder, int number, error *err) {
    char *path = string_format("%s/frame-%d.json", folder, number);
    blob listed = {0};
    bool ok =
        read_file(c, path, LIMIT_CAPTURE_FRAME_BYTES, &listed, err) && capture_add_frame(c, number, path, listed, err);
    const captured_frame *frame = ok ? &c->frames.items[c->frames.count - 1] : NULL;
    ok = ok && read_blobs_below(c, folder, frame->pictures, err) && read_blobs_below(c, folder, frame->draws, err);
    free(listed.bytes);
    free(path);
    return ok;
}

static bool read_frames(capture *c, const char *folder, const char *path, error *err) {
    double format = json_get_number(c->manifest, "format");
    if (format > CAPTURE_FORMAT)
        return error_in(err, path, "the capture has format %g, and this norma reads %d; use a newer norma", format,
                        CAPTURE_FORMAT);
    const json_t *frames = json_object_get(c->manifest, "frames");
    /* Format 2 only adds keys, and what each means by its absence is what format 1 meant. */
    if (!(format == 1 || format == CAPTURE_FORMAT) || !json_array_size(frames))
        return error_in(err, path, "it needs a format and a list of frames" RECORD_AGAIN);
    if (json_array_size(frames) > LIMIT_CAPTURE_FRAMES)
        return error_in(err, path, "the capture has more than the limit of %d frames", LIMIT_CAPTURE_FRAMES);
    double last = 0;
    for (size_t i = 0; i < json_array_size(frames); i++) {
        double number = json_number_value(json_array_get(frames, i));
        if (!(number > last && number <= INT_MAX && number == floor(number)))
            return error_in(err, path, "the frames' numbers must be whole and rise from 1" RECORD_AGAIN);
        if (!read_frame(c, folder, (int)(last = number), err))
            return false;
    }
    return true;
}

bool capture_read(capture *c, const char *folder, error *err) {
    char *path = string_format("%s/capture.json", folder);
    blob file = {0};
    if (read_file(c, path, LIMIT_SCENE_BYTES, &file, err))
        c->manifest = parse(file, path, err);
    bool ok = c->manifest && read_frames(c, folder, path, err);
    free(file.bytes);
    free(path);
    return ok;
}

void capture_free(capture *c) {
    for (size_t i = 0; i < c->frames.count; i++) {
        captured_frame *frame = &c->frames.items[i];
        free(frame->path);
        json_decref(frame->pictures);
        json_decref(frame->draws);
    }
    for (size_t i = 0; i < c->blobs.count; i++)
        free(c->blobs.items[i].bytes);
    free(c->frames.items);
    free(c->blobs.items);
    string_map_free(&c->blob_index);
    json_decref(c->manifest);
    *c = (capture){0};
}
