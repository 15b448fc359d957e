#include "input/scene/yaml_reader.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/color.h"
#include "base/file.h"
#include "base/suggest.h"

#define DIGITS "0123456789"

size_t word_index(const char *word, const char *const *words, size_t count) {
    size_t i = 0;
    while (i < count && strcasecmp(word, words[i]) != 0)
        i++;
    return i;
}

static bool is_null(const node *value) { return value->kind == NODE_SCALAR && !*value->text; }

/* Inside { }, libyaml turns three common slips into keys that have no value. */
static void unknown_key(reader *r, const node *map, size_t index, const char *what, suggestion advice) {
    const node_member *member = &map->members[index];
    const char *key = member->key, *colon = strchr(key, ':');
    bool bare = is_null(member->value);
    if (bare && index && strspn(key, DIGITS))
        reader_fail(r, member->at, "'%s,%s' has a decimal comma; write %s.%s", member[-1].value->text, key,
                    member[-1].value->text, key);
    else if (bare && node_get(map, "code"))
        reader_fail(r, member->at,
                    "YAML split the code at a comma; put it in quotes, or on its own lines after 'code: |'");
    else if (strstr(key, "\xC2\xA0"))
        reader_fail(r, member->at, "there is a no-break space here, as in text copied from a web page; use spaces");
    else if (bare && colon)
        reader_fail(r, member->at, "'%s' needs a space after its colon: '%.*s: %s'", key, (int)(colon - key), key,
                    colon + 1);
    else
        reader_fail(r, member->at, "unknown key '%s' in %s; %s", key, what, advice.text);
}

bool read_keys(reader *r, const node *map, const char *what, const char *const *keys, size_t count) {
    if (!map || r->failed)
        return false;
    if (map->kind != NODE_MAP)
        reader_fail(r, map->at, "%s must be a map of keys, such as '%s: ...'", what, keys[0]);
    for (size_t i = 0; i < map->count && !r->failed; i++) {
        const node_member *member = &map->members[i];
        if (word_index(member->key, keys, count) == count)
            unknown_key(r, map, i, what, suggest(member->key, keys, count));
        for (size_t j = 0; j < i; j++)
            if (!strcasecmp(map->members[j].key, member->key))
                reader_fail(r, member->at, "the key '%s' is repeated; keep one", member->key);
    }
    return !r->failed;
}

const char *read_first_key(const char *key) {
    static const char *const short_forms[][2] = {{"shape", "type"},  {"normals", "method"},  {"displace", "file"},
                                                 {"relief", "file"}, {"normal_map", "file"}, {"shader", "vertex"},
                                                 {"paint", "file"}};
    for (size_t i = 0; i < COUNT_OF(short_forms); i++)
        if (!strcasecmp(key, short_forms[i][0]))
            return short_forms[i][1];
    return NULL;
}

const node *read_expanded(reader *r, const node *parent, const char *key) {
    const node *value = node_get(parent, key);
    if (!value || value->kind != NODE_SCALAR)
        return value;
    node_member only = {.key = read_first_key(key), .at = value->at, .value = value};
    return node_with_member(r->pool, node_new(r->pool, NODE_MAP, NULL, value->at), 0, only);
}

size_t read_list(reader *r, const node *parent, const char *key, size_t most) {
    const node *list = node_get(parent, key);
    if (list && (list->kind != NODE_LIST || !list->count))
        reader_fail(r, list->at,
                    "'%s' must be a list with at least one item, each starting with '- ' or all inside [ ]", key);
    else if (list && list->count > most)
        reader_fail(r, list->at, "'%s' has %zu items, more than the limit of %zu", key, list->count, most);
    return list && !r->failed ? list->count : 0;
}

/* Whether `text` is a whole decimal or hexadecimal number, such as 1, -2.5, .5 or 1e-2. */
static bool parse_number(const char *text, double *number) {
    char *end;
    *number = strtod(text, &end);
    return end != text && !*end && isfinite(*number);
}

void read_scalar_number(reader *r, const node *value, const char *what, number_range range, double *number) {
    if (!value || r->failed)
        return;
    double parsed;
    const char *text = value->text;
    if (value->kind != NODE_SCALAR || !*text)
        reader_fail(r, value->at, "'%s' must be a number", what);
    else if (strchr(text, ',') && !text[strspn(text, DIGITS ",.+-eE ")])
        reader_fail(r, value->at, "'%s' is '%s'; write a decimal comma as a point, and put a list inside [ ]", what,
                    text);
    else if (!parse_number(text, &parsed))
        reader_fail(r, value->at, "'%s' must be a finite number, not '%s'", what, text);
    else if (range.whole && parsed != floor(parsed))
        reader_fail(r, value->at, "'%s' must be a whole number, not %s", what, text);
    else if (parsed < range.least && range.least > 0 && range.least < 1e-9)
        reader_fail(r, value->at, "'%s' must be greater than 0, not %s", what, text);
    else if (parsed < range.least || parsed > range.most)
        reader_fail(r, value->at, "'%s' is %s, past the limit; it must be at %s %.10g", what, text,
                    parsed < range.least ? "least" : "most", parsed < range.least ? range.least : range.most);
    else
        *number = parsed;
}

void read_number(reader *r, const node *parent, const char *key, number_range range, double *number) {
    read_scalar_number(r, node_get(parent, key), key, range, number);
}

void read_int(reader *r, const node *parent, const char *key, int least, int most, int *number) {
    double value = *number;
    read_number(r, parent, key, WHOLE(least, most), &value);
    *number = (int)value;
}

void read_text(reader *r, const node *parent, const char *key, const char **text) {
    const node *value = node_get(parent, key);
    if (value && (value->kind != NODE_SCALAR || !*value->text))
        reader_fail(r, value->at, "'%s' must be some text; put it in quotes if it starts with '[', '{' or '#'", key);
    else if (value)
        *text = value->text;
}

void read_path(reader *r, const node *parent, const char *key, const char **path) {
    const char *given = NULL;
    read_text(r, parent, key, &given);
    if (!given)
        return;
    char *joined = path_beside(r->beside, given);
    *path = arena_copy(r->pool, joined, strlen(joined));
    free(joined);
}

int read_choice(reader *r, const node *parent, const char *key, int fallback, const char *const *words, size_t count) {
    const node *value = node_get(parent, key);
    if (!value)
        return fallback;
    size_t index = word_index(value->text, words, count);
    if (index == count)
        reader_fail(r, value->at, "'%s' cannot be '%s'; %s", key, value->text, suggest(value->text, words, count).text);
    return r->failed ? fallback : (int)index;
}

void read_bool(reader *r, const node *parent, const char *key, bool *flag) {
    *flag = read_choice(r, parent, key, *flag, WORDS("false", "true", "no", "yes", "off", "on")) % 2;
}

void read_number_list(reader *r, const node *list, const char *what, number_range range, bool spread, double *numbers,
                      size_t count) {
    if (!list)
        return;
    if (spread && list->kind == NODE_SCALAR) {
        for (size_t i = 0; i < count; i++)
            read_scalar_number(r, list, what, range, &numbers[i]);
    } else if (list->kind != NODE_LIST) {
        reader_fail(r, list->at, "'%s' must be a list of %zu numbers inside [ ]", what, count);
    } else if (list->count != count) {
        reader_fail(r, list->at, "'%s' must have %zu numbers, not %zu%s", what, count, list->count,
                    list->count > count ? "; a decimal comma splits a number in two, so write 0.5 for 0,5" : "");
    } else {
        for (size_t i = 0; i < count; i++)
            read_scalar_number(r, list->members[i].value, what, range, &numbers[i]);
    }
}

void read_vector(reader *r, const node *parent, const char *key, bool spread, dvec3 *vector) {
    double xyz[3] = {vector->x, vector->y, vector->z};
    read_number_list(r, node_get(parent, key), key, ANY_NUMBER, spread, xyz, 3);
    *vector = (dvec3){xyz[0], xyz[1], xyz[2]};
}

void read_color(reader *r, const node *parent, const char *key, dvec3 *color) {
    const node *value = node_get(parent, key);
    if (!value)
        return;
    double rgb[3] = {0};
    const char *text = value->text;
    if (is_null(value) || (*text == '#' && (strlen(text) != 7 || strspn(text + 1, DIGITS "abcdefABCDEF") != 6)))
        reader_fail(r, value->at, "'%s' must be [r, g, b], or \"#rrggbb\" in quotes", key);
    else if (*text == '#')
        for (int i = 0; i < 3; i++)
            rgb[i] = (double)(strtol(text + 1, NULL, 16) >> (16 - 8 * i) & 255) / 255;
    else
        read_number_list(r, value, key, (number_range){0, 1, false}, true, rgb, 3);
    *color = (dvec3){srgb_to_linear(rgb[0]), srgb_to_linear(rgb[1]), srgb_to_linear(rgb[2])};
}
