/* Uniforms and constant attributes: numbers, lists, images, and structs flattened to GL's names. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "input/scene/hills_image.h"
#include "input/scene/sections.h"

typedef LIST(named_value) value_list;
typedef LIST(double) number_list;

static void gather_numbers(reader *r, const node *value, const char *name, number_list *numbers) {
    for (size_t i = 0; value->kind == NODE_LIST && i < value->count; i++)
        gather_numbers(r, value->members[i].value, name, numbers);
    if (value->kind == NODE_LIST)
        return;
    double number = !strcasecmp(value->text, "true");
    if (number == 0 && strcasecmp(value->text, "false") != 0)
        read_scalar_number(r, value, name, ANY_NUMBER, &number);
    LIST_ADD(*numbers, number);
}

static void read_numbers(reader *r, const node *value, named_value *read) {
    number_list numbers = {0};
    gather_numbers(r, value, read->name, &numbers);
    double *kept = ARENA_NEW(r->pool, double, numbers.count);
    for (size_t i = 0; i < numbers.count; i++)
        kept[i] = numbers.items[i];
    read->numbers = kept;
    read->count = numbers.count;
    read->nested = value->count && value->members[0].value->kind == NODE_LIST;
    free(numbers.items);
}

static void check_name(reader *r, const node_member *member, const node_member *before) {
    bool bare = member->value->kind == NODE_SCALAR && !*member->value->text;
    if (bare && before && isdigit((unsigned char)*member->key))
        reader_fail(r, member->at, "'%s,%s' has a decimal comma; write %s.%s", before->value->text, member->key,
                    before->value->text, member->key);
    else if (bare && strchr(member->key, ':'))
        reader_fail(r, member->at, "'%s' needs a space after its colon", member->key);
}

static void flatten(reader *r, const node *value, named_value named, value_list *values) {
    const node *generated = value->count == 1 ? node_get(value, "generated") : NULL;
    if (generated && !strcasecmp(generated->text, "hills")) {
        named.image = HILLS_NAME;
        LIST_ADD(*values, named);
    } else if (node_get(value, "image")) {
        read_keys(r, value, "an image uniform", WORDS("image", "wrap", "filter", "layers"));
        named.nearest = read_choice(r, value, "filter", 0, WORDS("linear", "nearest"));
        read_int(r, value, "layers", 1, LIMIT_IMAGE_SIDE, &named.layers);
        read_path(r, value, "image", &named.image);
        named.wrap = (image_wrap)read_choice(r, value, "wrap", WRAP_REPEAT, WORDS("repeat", "clamp"));
        LIST_ADD(*values, named);
    } else if (value->kind == NODE_MAP || (value->count && value->members[0].value->kind == NODE_MAP)) {
        for (size_t i = 0; i < value->count && !r->failed; i++) {
            const node_member *member = &value->members[i];
            named_value part = {.at = member->at, .optional = named.optional || member->optional};
            if (member->key)
                check_name(r, member, i ? member - 1 : NULL);
            part.name = member->key ? arena_format(r->pool, "%.200s.%.200s", named.name, member->key)
                                    : arena_format(r->pool, "%.200s[%zu]", named.name, i);
            flatten(r, member->value, part, values);
        }
    } else {
        read_numbers(r, value, &named);
        LIST_ADD(*values, named);
    }
}

named_values read_named_values(reader *r, const node *parent, const char *key) {
    const node *map = node_get(parent, key);
    if (map && map->kind != NODE_MAP)
        reader_fail(r, map->at, "'%s' must be a map, as in {time: 1.3}", key);
    value_list values = {0};
    for (size_t i = 0; map && i < map->count && !r->failed; i++) {
        const node_member *member = &map->members[i];
        check_name(r, member, i ? member - 1 : NULL);
        flatten(r, member->value, (named_value){.name = member->key, .at = member->at, .optional = member->optional},
                &values);
    }
    named_value *kept = ARENA_NEW(r->pool, named_value, values.count);
    for (size_t i = 0; i < values.count; i++)
        kept[i] = values.items[i];
    free(values.items);
    return (named_values){kept, values.count};
}
