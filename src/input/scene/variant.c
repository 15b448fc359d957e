/* One entry of `variants`. */
#include <string.h>
#include <strings.h>

#include "input/scene/sections.h"

enum { MOST_METHOD_KEYS = 5, LONGEST_NAME = 120, MOST_EXPECTATIONS = 1000 };

#define METHOD_KEYS(id, name, ...) {"method", __VA_ARGS__},
static const char *const method_keys[METHOD_COUNT][MOST_METHOD_KEYS] = {METHODS(METHOD_KEYS)};

static void read_method(reader *r, const node *map, method_spec *method) {
    if (!map)
        return;
    method->at = map->at;
    method->kind = (method_kind)read_choice(r, map, "method", METHOD_DEFAULT, method_names, METHOD_COUNT);
    if (method->kind == METHOD_DEFAULT) {
        read_keys(r, map, "'normals', which has no 'method'", WORDS("method"));
        reader_fail(r, map->at, "'normals' needs a 'method', such as analytic or forward");
        return;
    }
    size_t count = 0;
    while (count < MOST_METHOD_KEYS && method_keys[method->kind][count])
        count++;
    read_keys(r, map, arena_format(r->pool, "the method %s", method_names[method->kind]), method_keys[method->kind],
              count);
    read_number(r, map, "step", POSITIVE, &method->step);
    method->arbitrary_basis = read_choice(r, map, "basis", 0, WORDS("tangents", "arbitrary"));
    read_bool(r, map, "curvature", &method->curvature);
    method->wrap_edges = read_choice(r, map, "edges", 0, WORDS("one-sided", "wrap"));
    read_bool(r, map, "flip_y", &method->flip_y);
    method->weight = (face_weight)read_choice(r, map, "weight", 0, face_weight_names, COUNT_OF(face_weight_names));
    read_bool(r, map, "weld", &method->weld);
    read_bool(r, map, "flip_green", &method->flip_green);
    read_bool(r, map, "srgb", &method->srgb);
    read_bool(r, map, "ignore_handedness", &method->ignore_handedness);
    method->world_tangents = read_choice(r, map, "tangents", 0, WORDS("inverse-transpose", "world"));
    read_path(r, map, "file", &method->height_file);
    read_number(r, map, "scale", ANY_NUMBER, &method->height_scale);
}

static void read_expectations(reader *r, const node *map, variant_spec *variant) {
    static const expectation no_cause = {.text = "cause == none", .cause = "none"};
    const node *expect = node_get(map, "expect");
    variant->expectations = &no_cause;
    variant->expectation_count = expect && !strcasecmp(expect->text, "nothing") ? 0 : 1;
    if (!expect || !variant->expectation_count)
        return;
    if (!*expect->text && !expect->count)
        reader_fail(r, expect->at, "'expect' is empty; write 'expect: nothing' to measure without judging");
    bool listed = expect->kind != NODE_SCALAR;
    variant->expectation_count = listed ? read_list(r, map, "expect", MOST_EXPECTATIONS) : 1;
    expectation *parsed = ARENA_NEW(r->pool, expectation, variant->expectation_count);
    for (size_t i = 0; i < variant->expectation_count; i++)
        read_expectation(r, listed ? expect->members[i].value : expect, &parsed[i]);
    variant->expectations = parsed;
}

static const setting *own_setting(reader *r, const node *changes, const node *root) {
    if (changes->kind != NODE_MAP)
        reader_fail(r, changes->at, "'set' must be a map, as in {objects.sea.uniforms.time: 2}");
    static const char *const settable[] = {"objects", "image", "camera", "tolerance", "lights", "ambient"};
    for (size_t i = 0; i < changes->count && !r->failed; i++) {
        const node_member *change = &changes->members[i];
        size_t length = strcspn(change->key, "."), found = 0;
        while (found < COUNT_OF(settable) &&
               (strlen(settable[found]) != length || strncasecmp(settable[found], change->key, length) != 0))
            found++;
        if (found == COUNT_OF(settable))
            reader_fail(r, change->at,
                        "a variant cannot set '%s'; start with objects, image, camera, tolerance, lights or ambient",
                        change->key);
        root = override_path(r, root, change->key, change->value, change->at);
    }
    const node *objects = node_get(root, "objects");
    override_count_copies(r, objects ? objects->weight : 0, changes->at);
    return read_setting(r, root);
}

/* The name becomes part of its pictures' file names. */
static bool is_fit_for_a_file(const char *name) {
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '/' || *c == '\\')
            return false;
    return strlen(name) <= LONGEST_NAME;
}

void read_variant(reader *r, const node *map, size_t index, const node *root, const setting *shared,
                  variant_spec *variant) {
    location at = map ? map->at : root->at;
    method_spec *method = &variant->method;
    *method = method_spec_default(METHOD_DEFAULT);
    method->at = at;
    read_keys(r, map, "a variant",
              WORDS("name", "normals", "normal_matrix", "shadows", "tolerance", "expect", "set", "title"));
    read_method(r, read_expanded(r, map, "normals"), method);
    method->matrix =
        (normal_matrix_kind)read_choice(r, map, "normal_matrix", 0, normal_matrix_names, COUNT_OF(normal_matrix_names));
    variant->name = index ? arena_format(r->pool, "variant-%zu", index) : "default";
    read_text(r, map, "name", &variant->name);
    if (!is_fit_for_a_file(variant->name))
        reader_fail(r, at,
                    "a variant's name goes into file names, so keep it to %d bytes with no slash; use 'title' for more",
                    LONGEST_NAME);
    read_text(r, map, "title", &variant->title);
    variant->shadows = (shadow_kind)read_choice(r, map, "shadows", 0, WORDS("none", "displaced", "undisplaced"));
    variant->setting = node_get(map, "set") && !r->failed ? own_setting(r, node_get(map, "set"), root) : shared;
    variant->tolerance = variant->setting->tolerance;
    read_number(r, map, "tolerance", (number_range){0, 180, false}, &variant->tolerance);
    read_expectations(r, map, variant);
}
