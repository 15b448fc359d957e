/* --set, -u, --tolerance and a variant's `set`, applied to the tree before it is read. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "base/suggest.h"
#include "input/scene/sections.h"

typedef struct {
    reader *reader;
    const node *value;
    location at;
} change;

void override_count_copies(reader *r, size_t values, location at) {
    r->copied += values;
    if (r->copied > LIMIT_OVERRIDE_VALUES)
        reader_fail(r, at, "the overrides copy more than the limit of %d values; use fewer variants with 'set'",
                    LIMIT_OVERRIDE_VALUES);
}

static const char *name_of(const node_member *item) {
    const node *name = node_get(item->value, "name");
    return name ? name->text : "";
}

/* The list item that `path` starts with, by name (which may itself have dots) or else by index. */
static size_t find_item(const change *c, const node *list, const char *path, size_t *length) {
    size_t found = list->count;
    *length = 0;
    const char **names = ARENA_NEW(c->reader->pool, const char *, list->count);
    size_t named = 0;
    for (size_t i = 0; i < list->count; i++) {
        const char *name = name_of(&list->members[i]);
        size_t size = strlen(name);
        if (size > *length && !strncmp(path, name, size) && (!path[size] || path[size] == '.')) {
            found = i;
            *length = size;
        }
        if (size)
            names[named++] = name;
    }
    if (found < list->count)
        return found;
    *length = strcspn(path, ".");
    const char *word = arena_copy(c->reader->pool, path, *length);
    if (*length && strspn(word, "0123456789") == *length)
        found = strtoul(word, NULL, 10);
    if (found >= list->count && named)
        reader_fail(c->reader, c->at, "the list has no item '%s'; %s", word, suggest(word, names, named).text);
    else if (found >= list->count)
        reader_fail(c->reader, c->at, "the list has no item '%s'; it has %zu, counted from 0", word, list->count);
    return found;
}

/* Scene keys may be in any letter case; GLSL's names may not. */
static size_t find_key(const node *map, const char *key, bool exact) {
    size_t i = 0;
    while (i < map->count && (exact ? strcmp : strcasecmp)(map->members[i].key, key) != 0)
        i++;
    return i;
}

static bool holds_glsl_names(const char *key) {
    return !strcasecmp(key, "uniforms") || !strcasecmp(key, "attributes") || !strcasecmp(key, "bind") ||
           !strcasecmp(key, "defines");
}

/* What to descend into under `key`: a bare word becomes its map, and an absent section an empty one. */
static const node *container_at(const change *c, const node *map, size_t index, const char *key) {
    arena *pool = c->reader->pool;
    if (index < map->count)
        return read_first_key(key) ? read_expanded(c->reader, map, key) : map->members[index].value;
    const node *empty = node_new(pool, NODE_MAP, NULL, c->at);
    if (strcasecmp(key, "variants") != 0)
        return empty;
    node_member name = {.key = "name", .at = c->at, .value = node_new(pool, NODE_SCALAR, "default", c->at)};
    node_member only = {.at = c->at, .value = node_with_member(pool, empty, 0, name)};
    return node_with_member(pool, node_new(pool, NODE_LIST, NULL, c->at), 0, only);
}

static const node *replace(const change *c, const node *parent, const char *path, int depth, bool exact) {
    reader *r = c->reader;
    size_t length = strcspn(path, ".");
    override_count_copies(r, parent->count + 1, c->at);
    if (!length || depth > LIMIT_SCENE_DEPTH)
        reader_fail(r, c->at, "a key is a dotted path, such as objects.sea.uniforms.time");
    else if (parent->kind == NODE_SCALAR)
        reader_fail(r, c->at, "'%s' is a single value, with no '%s' inside it", parent->text, path);
    if (r->failed)
        return parent;
    node_member member = {.at = c->at, .key = parent->kind == NODE_MAP ? arena_copy(r->pool, path, length) : NULL};
    size_t index = member.key ? find_key(parent, member.key, exact) : find_item(c, parent, path, &length);
    if (r->failed)
        return parent;
    member.value = c->value;
    if (path[length]) {
        const node *child = member.key ? container_at(c, parent, index, member.key) : parent->members[index].value;
        member.value =
            replace(c, child, path + length + 1, depth + 1, exact || (member.key && holds_glsl_names(member.key)));
    }
    return node_with_member(r->pool, parent, index, member);
}

const node *override_path(reader *r, const node *root, const char *path, const node *value, location at) {
    return replace(&(change){r, value, at}, root, path, 0, false);
}

/* Splits KEY=VALUE. Returns the key, or NULL when it fails. */
static const char *parse_assignment(reader *r, const char *option, const char *assignment, const node **value) {
    const char *label = arena_format(r->pool, "%s %.200s", option, assignment), *equals = strchr(assignment, '=');
    if (!equals || equals == assignment)
        reader_fail(r, (location){.file = label}, "write it as %s NAME=VALUE", option);
    if (r->failed || !equals)
        return NULL;
    *value = node_parse(equals + 1, strlen(equals + 1), label, false, r->pool, r->err);
    r->failed = !*value;
    return r->failed ? NULL : arena_copy(r->pool, assignment, (size_t)(equals - assignment));
}

static const node *set_uniform_everywhere(reader *r, const node *root, const char *name, const node *value) {
    const node *objects = node_get(root, "objects");
    for (size_t i = 0; objects && objects->kind == NODE_LIST && i < objects->count && i < LIMIT_OBJECTS && !r->failed;
         i++) {
        const node *object = objects->members[i].value, *given = node_get(object, "uniforms");
        if (!given)
            given = node_new(r->pool, NODE_MAP, NULL, value->at);
        if (object->kind != NODE_MAP || given->kind != NODE_MAP)
            continue;
        override_count_copies(r, given->count + object->count, value->at);
        node_member added = {.key = name, .at = value->at, .value = value, .optional = true};
        given = node_with_member(r->pool, given, find_key(given, name, true), added);
        node_member section = {.key = "uniforms", .at = given->at, .value = given};
        object = node_with_member(r->pool, object, find_key(object, "uniforms", false), section);
        objects = node_with_member(r->pool, objects, i, (node_member){.at = object->at, .value = object});
    }
    return objects ? override_path(r, root, "objects", objects, value->at) : root;
}

const node *override_from_options(reader *r, const node *root, const scene_overrides *overrides) {
    const node *value = NULL;
    for (size_t i = 0; i < overrides->sets.count; i++) {
        const char *path = parse_assignment(r, "--set", overrides->sets.items[i], &value);
        if (path)
            root = override_path(r, root, path, value, value->at);
    }
    for (size_t i = 0; i < overrides->uniforms.count; i++) {
        const char *name = parse_assignment(r, "-u", overrides->uniforms.items[i], &value);
        if (name)
            root = set_uniform_everywhere(r, root, name, value);
    }
    if (overrides->tolerance) {
        value = node_new(r->pool, NODE_SCALAR, overrides->tolerance, (location){.file = "--tolerance"});
        root = override_path(r, root, "tolerance", value, value->at);
    }
    return root;
}
