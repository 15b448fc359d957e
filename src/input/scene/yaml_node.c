#include "input/scene/yaml_node.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <yaml.h>

#include "base/limits.h"
#include "base/string_map.h"

/* Aliases of one long text cost as much as many short ones. */
enum { BYTES_PER_VALUE = 64 };

typedef LIST(node_member) member_list;

typedef struct {
    yaml_parser_t yaml;
    yaml_event_t event;
    const char *name, *bytes;
    size_t size, values;
    bool numbered;
    string_map anchor_indices;
    LIST(const node *) anchors;
    arena *pool;
    error *err;
} parser;

node *node_new(arena *pool, node_kind kind, const char *text, location at) {
    node *made = ARENA_NEW(pool, node, 1);
    *made = (node){.kind = kind, .text = text ? text : "", .at = at, .weight = 1};
    return made;
}

node *node_with_member(arena *pool, const node *parent, size_t index, node_member member) {
    node *copy = node_new(pool, parent->kind, NULL, parent->at);
    copy->count = parent->count + (index == parent->count);
    copy->members = ARENA_NEW(pool, node_member, copy->count);
    for (size_t i = 0; i < copy->count; i++) {
        copy->members[i] = i == index ? member : parent->members[i];
        copy->weight += copy->members[i].value->weight;
    }
    return copy;
}

const node *node_get(const node *map, const char *key) {
    for (size_t i = 0; map && map->kind == NODE_MAP && i < map->count; i++)
        if (!strcasecmp(map->members[i].key, key))
            return map->members[i].value;
    return NULL;
}

static location place(const parser *p, yaml_mark_t mark) {
    return p->numbered ? (location){p->name, (int)mark.line + 1, (int)mark.column + 1} : (location){.file = p->name};
}

static location place_of_byte(const parser *p, size_t offset) {
    yaml_mark_t mark = {0};
    for (size_t i = 0; i < offset && i < p->size; i++)
        mark.line += p->bytes[i] == '\n';
    return place(p, mark);
}

/* The zeros that it skips are UTF-16's. */
static bool line_starts_with_tab(const parser *p, size_t line) {
    size_t i = 0;
    for (; line && i < p->size; i++)
        line -= p->bytes[i] == '\n';
    while (i < p->size && strchr(" -", p->bytes[i]))
        i++;
    return i < p->size && p->bytes[i] == '\t';
}

static bool syntax_error(parser *p) {
    const yaml_parser_t *yaml = &p->yaml;
    if (yaml->error == YAML_READER_ERROR)
        return error_at(p->err, place_of_byte(p, yaml->problem_offset),
                        "this is not UTF-8 text (%s); save the file as UTF-8", yaml->problem);
    location at = place(p, yaml->problem_mark);
    if (line_starts_with_tab(p, yaml->problem_mark.line))
        return error_at(p->err, at, "this line is indented with a tab, which YAML forbids; use spaces");
    const char *pasted = memmem(p->bytes, p->size, ":\u00a0", 3);
    if (pasted)
        return error_at(
            p->err, place_of_byte(p, (size_t)(pasted - p->bytes)),
            "this key is followed by a no-break space, as in text copied from a web page; type a plain one");
    if (p->size >= 3 && !memcmp(p->bytes, "```", 3))
        return error_at(p->err, at, "the file starts with a Markdown code fence; remove the ``` lines");
    return error_at(p->err, at, "invalid YAML: %s%s%s; check the brackets, quotes and indentation%s", yaml->problem,
                    yaml->context ? " " : "", yaml->context ? yaml->context : "",
                    yaml->flow_level ? ", and put quotes round GLSL inside { }" : "");
}

static bool advance(parser *p) {
    yaml_event_delete(&p->event);
    return yaml_parser_parse(&p->yaml, &p->event) || syntax_error(p);
}

static bool count_values(parser *p, size_t weight, size_t depth, location at) {
    p->values += weight;
    if (depth > LIMIT_SCENE_DEPTH)
        return error_at(p->err, at, "the scene is nested deeper than the limit of %d levels", LIMIT_SCENE_DEPTH);
    if (p->values > LIMIT_SCENE_VALUES)
        return error_at(p->err, at, "the scene has more than the limit of %d values, with aliases expanded",
                        LIMIT_SCENE_VALUES);
    return true;
}

static const node *parse_value(parser *p, size_t depth);

/* `<<: *defaults` adds the keys that the map does not set itself. */
static bool merge_into(parser *p, member_list *members, string_map *seen, const node *defaults) {
    if (defaults->kind == NODE_SCALAR)
        return error_at(p->err, defaults->at, "'<<' takes an alias of a map, such as *defaults");
    for (size_t i = 0; i < defaults->count; i++) {
        node_member member = defaults->members[i];
        if (!member.key && !merge_into(p, members, seen, member.value))
            return false;
        if (member.key && !string_map_has(seen, member.key)) {
            string_map_set(seen, member.key, 1);
            LIST_ADD(*members, member);
        }
    }
    return true;
}

static bool parse_member(parser *p, size_t depth, string_map *seen, node_member *member) {
    if (seen) {
        const node *key = parse_value(p, depth);
        if (!key || !advance(p))
            return false;
        if (key->kind != NODE_SCALAR)
            return error_at(p->err, key->at, "a key must be a plain word");
        if (string_map_has(seen, key->text))
            return error_at(p->err, key->at, "the key '%s' is repeated; keep one", key->text);
        string_map_set(seen, key->text, 1);
        *member = (node_member){.key = key->text, .at = key->at};
    }
    member->value = parse_value(p, depth);
    if (member->value && !seen)
        member->at = member->value->at;
    return member->value;
}

static bool parse_members(parser *p, node *parent, size_t depth) {
    member_list members = {0};
    string_map keys = {0}, *seen = parent->kind == NODE_MAP ? &keys : NULL;
    const node *defaults = NULL;
    bool ok;
    while ((ok = advance(p)) && p->event.type != YAML_SEQUENCE_END_EVENT && p->event.type != YAML_MAPPING_END_EVENT) {
        node_member member = {0};
        ok = parse_member(p, depth + 1, seen, &member);
        if (!ok)
            break;
        parent->weight += member.value->weight + (member.key ? 1 + strlen(member.key) / BYTES_PER_VALUE : 0);
        if (member.value->depth >= parent->depth)
            parent->depth = member.value->depth + 1;
        if (member.key && !strcmp(member.key, "<<"))
            defaults = member.value;
        else
            LIST_ADD(members, member);
    }
    ok = ok && (!defaults || merge_into(p, &members, seen, defaults));
    parent->count = members.count;
    parent->members = ARENA_NEW(p->pool, node_member, members.count);
    for (size_t i = 0; i < members.count; i++)
        parent->members[i] = members.items[i];
    free(members.items);
    string_map_free(&keys);
    return ok;
}

static const node *follow_alias(parser *p, size_t depth, location at) {
    const char *name = (const char *)p->event.data.alias.anchor;
    bool is_known = string_map_has(&p->anchor_indices, name);
    if (!is_known || !p->anchors.items) {
        error_write_at(p->err, at, "the alias *%s has no anchor; define &%s earlier, outside this value", name, name);
        return NULL;
    }
    const node *target = p->anchors.items[string_map_get(&p->anchor_indices, name)];
    return count_values(p, target->weight, depth + target->depth, at) ? target : NULL;
}

/* Starts on the value's first event and ends on its last. */
static const node *parse_value(parser *p, size_t depth) {
    const yaml_event_t *event = &p->event;
    location at = place(p, event->start_mark);
    if (event->type == YAML_ALIAS_EVENT)
        return follow_alias(p, depth, at);
    node *made = node_new(p->pool, NODE_SCALAR, NULL, at);
    made->weight += event->type == YAML_SCALAR_EVENT ? event->data.scalar.length / BYTES_PER_VALUE : 0;
    if (!count_values(p, made->weight, depth, at))
        return NULL;
    const yaml_char_t *given;
    if (event->type == YAML_SCALAR_EVENT) {
        yaml_scalar_style_t style = event->data.scalar.style;
        made->text = arena_copy(p->pool, (const char *)event->data.scalar.value, event->data.scalar.length);
        made->block = style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE;
        if (style == YAML_PLAIN_SCALAR_STYLE && (!strcmp(made->text, "~") || !strcmp(made->text, "null")))
            made->text = "";
        given = event->data.scalar.anchor;
    } else {
        made->kind = event->type == YAML_MAPPING_START_EVENT ? NODE_MAP : NODE_LIST;
        given = made->kind == NODE_MAP ? event->data.mapping_start.anchor : event->data.sequence_start.anchor;
    }
    const char *anchor = given ? arena_format(p->pool, "%s", (const char *)given) : NULL;
    if (made->kind != NODE_SCALAR && !parse_members(p, made, depth))
        return NULL;
    if (anchor) {
        string_map_set(&p->anchor_indices, anchor, p->anchors.count);
        LIST_ADD(p->anchors, made);
    }
    return made;
}

/* A trailing `---` opens a document with nothing in it, which is harmless. */
static bool expect_no_more_documents(parser *p) {
    while (advance(p)) {
        yaml_event_type_t type = p->event.type;
        if (type == YAML_STREAM_END_EVENT)
            return true;
        bool empty = type == YAML_SCALAR_EVENT && !p->event.data.scalar.length;
        if (!empty && type != YAML_DOCUMENT_START_EVENT && type != YAML_DOCUMENT_END_EVENT)
            return error_at(p->err, place(p, p->event.start_mark),
                            "a second YAML document starts here; give each scene a file of its own");
    }
    return false;
}

static const node *parse_stream(parser *p) {
    do {
        if (!advance(p))
            return NULL;
    } while (p->event.type == YAML_STREAM_START_EVENT || p->event.type == YAML_DOCUMENT_START_EVENT);
    if (p->event.type == YAML_STREAM_END_EVENT)
        return node_new(p->pool, NODE_SCALAR, NULL, place(p, (yaml_mark_t){0}));
    const node *root = parse_value(p, 0);
    return root && expect_no_more_documents(p) ? root : NULL;
}

const node *node_parse(const char *bytes, size_t size, const char *name, bool numbered, arena *pool, error *err) {
    parser p = {.name = name, .bytes = bytes, .size = size, .numbered = numbered, .pool = pool, .err = err};
    yaml_parser_initialize(&p.yaml);
    yaml_parser_set_input_string(&p.yaml, (const unsigned char *)bytes, size);
    const node *root = parse_stream(&p);
    yaml_event_delete(&p.event);
    yaml_parser_delete(&p.yaml);
    string_map_free(&p.anchor_indices);
    free(p.anchors.items);
    return root;
}
