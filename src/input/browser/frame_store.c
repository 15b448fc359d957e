#include "input/browser/frame_store.h"

#include <resolv.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "input/launch/child.h"

/* Bytes of a blob in one message. A multiple of 3, so that only the last part is padded. */
enum { BLOB_PART = 3 << 20 };

enum { GL_TRIANGLES = 4 };

/* Returns how many bytes it added, or -1 if `encoded` is not base64. */
static int add_decoded(text *bytes, const json_t *encoded) {
    const size_t room = json_string_length(encoded) + 1;
    char *part = NEW(char, room);
    const int size = json_is_string(encoded) ? b64_pton(json_string_value(encoded), (unsigned char *)part, room) : -1;
    text_add_bytes(bytes, part, size > 0 ? (size_t)size : 0);
    free(part);
    return size;
}

/* The time that this takes is not the page's, so it does not count towards the timeout. */
static int fetch_part(frame_store *store, json_int_t number, text *bytes) {
    const double start = child_now();
    char *expression = string_format("__norma.blobs.part(%lld, %zu, %d)", number, bytes->length, BLOB_PART);
    json_t *encoded = tab_evaluate(store->page, expression);
    const int size = add_decoded(bytes, encoded);
    json_decref(encoded);
    free(expression);
    devtools_allow(store->page->tools, child_now() - start);
    return size;
}

/* `enclosed` is all of it, or NULL. */
static bool fetch_blob(frame_store *store, json_int_t number, const json_t *enclosed, text *bytes) {
    int size = enclosed ? add_decoded(bytes, enclosed) : BLOB_PART;
    while (size == BLOB_PART && store->stored_bytes + bytes->length <= LIMIT_CAPTURE_BYTES)
        size = fetch_part(store, number, bytes);
    store->stored_bytes += bytes->length;
    if (store->stored_bytes > LIMIT_CAPTURE_BYTES)
        return error_in(store->err, store->page->place->shown,
                        "the page's draws hold more than the limit of %d MiB; draw less of it",
                        LIMIT_CAPTURE_BYTES >> 20);
    return size >= 0;
}

/* The blob's digest, borrowed. */
static json_t *store_blob(frame_store *store, const json_t *mention) {
    const json_int_t number = json_integer_value(json_object_get(mention, "blob"));
    char key[32];
    snprintf(key, sizeof key, "%lld", number);
    text bytes = {0};
    if (!json_object_get(store->digests, key) &&
        fetch_blob(store, number, json_object_get(mention, "base64"), &bytes)) {
        digest name = digest_of(bytes.chars, bytes.length);
        char *path = string_format("%s/data/%s", store->folder, name.hex);
        if (file_exists(path) || file_write(path, bytes.chars, bytes.length, store->err))
            json_object_set_new(store->digests, key, json_string(name.hex));
        free(path);
    }
    free(bytes.chars);
    return json_object_get(store->digests, key);
}

/* Stores each {"blob": number} below `value`, and puts its digest in its place. */
static bool store_blobs(frame_store *store, json_t *value) {
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(value); i++)
        ok = store_blobs(store, json_array_get(value, i));
    for (void *at = json_object_iter(value); ok && at; at = json_object_iter_next(value, at)) {
        json_t *member = json_object_iter_value(at);
        const json_t *number = json_object_get(member, "blob");
        ok = json_is_integer(number) ? !json_object_iter_set(value, at, store_blob(store, member))
                                     : store_blobs(store, member);
    }
    return ok;
}

static void add_unread(json_t *draws, const char *label, json_t *why) {
    json_array_append_new(draws, json_pack("{si ss so}", "mode", GL_TRIANGLES, "label", label, "unread", why));
}

static void add_unloaded(const tab *page, const json_t *progress, json_t *draws) {
    const char *overdue = tab_overdue_request(page);
    if (overdue || json_is_true(json_object_get(progress, "stillDecoding")))
        add_unread(draws, "loading",
                   json_format("the page was still loading %s, which may hold more to draw",
                               overdue ? overdue : "or decoding something"));
    if (page->too_large)
        add_unread(draws, "file",
                   json_format("the page asked for %s, which is past the limit of %d MiB for a file that norma serves; "
                               "serve the page yourself, and give its URL",
                               page->too_large, LIMIT_SERVED_BYTES >> 20));
}

bool frame_store_add(frame_store *store, const json_t *progress) {
    const char *listed = json_get_text(progress, "frame");
    json_t *frame = strlen(listed) <= LIMIT_CAPTURE_FRAME_BYTES ? json_loads(listed, 0, NULL) : NULL;
    bool ok = frame ||
              error_in(store->err, store->page->place->shown,
                       "the page's draws are past the limit of %d MiB for their list", LIMIT_CAPTURE_FRAME_BYTES >> 20);
    ok = ok && store_blobs(store, frame);
    if (ok && !strcmp(json_get_text(progress, "end"), "done"))
        add_unloaded(store->page, progress, json_object_get(frame, "draws"));
    if (ok) {
        char *path = string_format("%s/frame-%.0f.json", store->folder, json_get_number(progress, "number"));
        char *written = json_dumps(frame, JSON_COMPACT | JSON_REAL_PRECISION(9));
        ok = file_write(path, written, strlen(written), store->err);
        free(written);
        free(path);
    }
    json_decref(frame);
    return ok;
}
