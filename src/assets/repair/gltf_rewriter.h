/* A glTF file being rewritten. New data takes the accessor and the view of the data that it replaces, when nothing else
 * uses them, so that no index in the file changes and nothing is stored twice. */
#pragma once

#include "geometry/model/gltf_file.h"

enum { GLTF_ARRAY_BUFFER = 34962, GLTF_ELEMENT_ARRAY_BUFFER };

/* All zero for bytes that are neither vertices nor indices. */
typedef struct {
    int target;
    size_t stride;
    bool is_padded; /* the stride is more than an element's size */
} view_layout;

typedef struct {
    gltf_file file; /* as stored; everything is read through it */
    json_t *root;   /* to be changed */
    bool changed;
    size_t *accessor_uses, *view_uses; /* by the indices as stored */
    size_t accessor_count, view_count;
    LIST(size_t) free_views;
    LIST(byte_span) fresh; /* by view: bytes, owned, that replace its own */
    size_t home;           /* the buffer that takes them */
    bool *repacked;        /* by buffer */
    const char *meshopt;   /* the name of that extension, if the file needs it */
    size_t unpacked_home;  /* and the buffer without bytes in which its views lie */
} gltf_rewriter;

/* Close it whatever the outcome. */
bool gltf_rewriter_open(gltf_rewriter *store, model *asset, error *err);
void gltf_rewriter_close(gltf_rewriter *store);

/* Gives up the view that `owner` names, and then gives it one for `bytes`, which the store takes over. In a file
 * that needs meshopt, vertices and indices are compressed by it. */
void gltf_rewriter_release_view(gltf_rewriter *store, json_t *owner);
void gltf_rewriter_set_view(gltf_rewriter *store, json_t *owner, byte_span bytes, view_layout layout);

/* The accessor, without data, that `owner[key]` names from now on: the old one if it was its only user, or else a copy.
 */
json_t *gltf_rewriter_claim_accessor(gltf_rewriter *store, json_t *owner, const char *key);

/* The new contents of a buffer, to free(), once its views have been moved to suit; NULL bytes if it stays as it is. */
bool gltf_rewriter_pack(gltf_rewriter *store, size_t buffer, byte_span *packed);
