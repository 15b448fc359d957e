/* A capture's folder, read into memory. docs/capture-format.md has the format. */
#pragma once

#include "base/json.h"
#include "base/messages.h"
#include "base/string_map.h"

typedef struct {
    char *bytes; /* NUL-terminated */
    size_t size;
} blob;

typedef struct {
    int number;
    char *path; /* for messages */
    json_t *pictures, *draws;
} captured_frame;

/* Start it zeroed. */
typedef struct {
    json_t *manifest;
    LIST(captured_frame) frames;
    LIST(blob) blobs;
    string_map blob_index; /* by digest */
    size_t bytes;
} capture;

bool capture_is_folder(const char *path);

/* Reads all of it, and checks its data against the digests. Call capture_free whether or not it succeeds. */
bool capture_read(capture *c, const char *folder, error *err);
void capture_free(capture *c);

/* The two steps of capture_read, for bytes that are in memory. capture_add_blob takes over its bytes. */
bool capture_add_frame(capture *c, int number, const char *path, blob listed, error *err);
void capture_add_blob(capture *c, blob data);

/* Appends what its recorder warned of. */
void capture_add_warnings(const capture *c, messages *warnings);

/* The data whose digest is `name`, or NULL if that is no string or names none. */
const blob *capture_blob(const capture *c, const json_t *name);
