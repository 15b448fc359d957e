/* YAML as an immutable tree that remembers where each value was written. Subtrees may be shared. */
#pragma once

#include "base/memory.h"

typedef enum { NODE_SCALAR, NODE_LIST, NODE_MAP } node_kind;

typedef struct node node;

typedef struct {
    const char *key; /* NULL in a list */
    location at;
    const node *value;
    bool optional; /* a uniform from -u, which an object need not declare */
} node_member;

struct node {
    node_kind kind;
    location at;
    const char *text; /* a scalar's; "" for a null */
    bool block;       /* a `|` or `>` scalar, whose text starts on the next line */
    node_member *members;
    size_t count;
    size_t weight, depth; /* values and levels here and below, with aliases expanded */
};

/* One document in UTF-8 or UTF-16. With `numbered` false, as for an option's value, locations carry only `name`. */
const node *node_parse(const char *bytes, size_t size, const char *name, bool numbered, arena *pool, error *err);

node *node_new(arena *pool, node_kind kind, const char *text, location at);

/* A copy of `parent` with member `index` replaced, or with one more when `index` is its count. */
node *node_with_member(arena *pool, const node *parent, size_t index, node_member member);

/* A map's value for `key` in any letter case. NULL when there is none, or when `map` is NULL or no map. */
const node *node_get(const node *map, const char *key);
