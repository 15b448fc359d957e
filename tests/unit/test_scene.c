#include "support.h"

#include <stdlib.h>

#include "base/text.h"
#include "input/scene/scene.h"

#define BALL "objects: [{name: ball, shape: sphere}]\n"
#define STRINGS(...)                                                                                                   \
    { (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})), 0 }

static arena pool;
static error err;
static const scene_overrides no_options;

static const scene *try_parse(const char *yaml, const scene_overrides *options) {
    return scene_parse(yaml, strlen(yaml), "scenes/a.yaml", options, &pool, &err);
}

static const scene *parse(const char *yaml, const scene_overrides *options) {
    const scene *read = try_parse(yaml, options);
    if (!read)
        fail_msg("%s", error_describe(&err).text);
    return read;
}

static const object_spec *first_object(const scene *read) { return read->variants[0].setting->objects; }

/* The last of that name, which is the one that counts. */
static const named_value *uniform_named(const object_spec *object, const char *name) {
    for (size_t i = object->uniforms.count; i--;)
        if (!strcmp(object->uniforms.items[i].name, name))
            return &object->uniforms.items[i];
    fail_msg("there is no uniform '%s'", name);
    abort();
}

static void the_smallest_scene_has_the_documented_defaults(void **state) {
    (void)state;
    const scene *read = parse(BALL, &no_options);
    const variant_spec *only = read->variants;
    assert_int_equal(read->variant_count, 1);
    assert_string_equal(only->name, "default");
    assert_int_equal(only->method.kind, METHOD_DEFAULT);
    assert_string_equal(only->expectations[0].cause, "none");
    assert_near(only->tolerance, 1, 0);
    assert_int_equal(only->setting->frame.width, 512);
    assert_false(only->setting->frame.camera.placed);
    assert_near(first_object(read)->shape.segments[1], 64, 0);
}

static void a_transform_scales_then_turns_about_z_y_and_x_then_moves(void **state) {
    (void)state;
    const scene *read =
        parse("objects: [{shape: cube, transform: {translate: [1, 2, 3], rotate: [90, 0, 90], scale: [2, 3, 4]}}]",
              &no_options);
    assert_near(dvec3_distance(affine_apply(first_object(read)->transform, (dvec3){1, 0, 0}), (dvec3){1, 2, 5}), 0,
                1e-12);
    read =
        parse("objects: [{shape: cube, transform: {matrix: [[1, 2, 0, 7], [0, 1, 0, 8], [0, 0, 1, 9], [0, 0, 0, 1]]}}]",
              &no_options);
    assert_near(dvec3_distance(affine_apply(first_object(read)->transform, (dvec3){0, 1, 0}), (dvec3){9, 9, 9}), 0, 0);
}

static void uniforms_take_the_names_that_gl_gives_them(void **state) {
    (void)state;
    const object_spec *object = first_object(parse("objects:\n- shape: plane\n  displace: glsl\\sea.glsl\n  uniforms:\n"
                                                   "    waves: [{length: 1e-2}, {length: .5, towards: [1, -2]}]\n"
                                                   "    on: true\n    heights: {image: h.png, wrap: clamp}\n",
                                                   &no_options));
    assert_string_equal(object->displace.path, "scenes/glsl/sea.glsl");
    assert_near(uniform_named(object, "waves[0].length")->numbers[0], 0.01, 0);
    assert_near(uniform_named(object, "waves[1].length")->numbers[0], 0.5, 0);
    assert_near(uniform_named(object, "waves[1].towards")->numbers[1], -2, 0);
    assert_near(uniform_named(object, "on")->numbers[0], 1, 0);
    assert_string_equal(uniform_named(object, "heights")->image, "scenes/h.png");
    assert_int_equal(uniform_named(object, "heights")->wrap, WRAP_CLAMP);
}

static void a_merged_anchor_gives_way_to_the_maps_own_keys(void **state) {
    (void)state;
    const scene *read = parse(BALL "variants:\n- &base {name: a, normals: forward, tolerance: 3}\n"
                                   "- {name: b, <<: *base, tolerance: 4}\n",
                              &no_options);
    assert_string_equal(read->variants[1].name, "b");
    assert_int_equal(read->variants[1].method.kind, METHOD_FORWARD);
    assert_near(read->variants[1].tolerance, 4, 0);
}

static void expectations_are_parsed(void **state) {
    (void)state;
    const scene *read = parse(BALL "variants:\n- expect: [pixel.p99>=1e-2, Cause == Stale]\n- expect: nothing\n"
                                   "- expect: vertex.max < .5\n",
                              &no_options);
    const expectation *first = read->variants[0].expectations;
    assert_string_equal(first->group, "pixel");
    assert_string_equal(first->field, "p99");
    assert_int_equal(first->relation, RELATION_AT_LEAST);
    assert_near(first->bound, 0.01, 0);
    assert_string_equal(first[1].cause, "stale");
    assert_int_equal(read->variants[1].expectation_count, 0);
    assert_near(read->variants[2].expectations->bound, 0.5, 0);
}

static void set_finds_items_by_name_or_index_and_opens_bare_words(void **state) {
    (void)state;
    const scene_overrides options = {.sets =
                                         STRINGS("objects.ball.shape.radius=2", "variants.step-0.1.normals.step=0.1",
                                                 "variants.1.normal_matrix=world", "image.size=[30, 20]")};
    const scene *read =
        parse(BALL "variants: [{name: step-0, normals: auto}, {name: step-0.1, normals: central}]", &options);
    assert_int_equal(first_object(read)->shape.kind, SHAPE_SPHERE);
    assert_near(first_object(read)->shape.radius, 2, 0);
    assert_near(read->variants[1].method.step, 0.1, 0);
    assert_int_equal(read->variants[1].method.matrix, MATRIX_WORLD);
    assert_int_equal(read->variants[0].setting->frame.height, 20);
    read = parse(BALL, &(scene_overrides){.sets = STRINGS("variants.default.normals=flat")});
    assert_int_equal(read->variants[0].method.kind, METHOD_FLAT);
}

static void an_override_changes_only_what_it_names(void **state) {
    (void)state;
    const scene_overrides options = {
        .sets = STRINGS("objects.a.uniforms.time=2"), .uniforms = STRINGS("Time=9"), .tolerance = "5"};
    const scene *read =
        parse("objects: [{name: a, shape: plane, uniforms: &u {time: 1}}, {shape: plane, uniforms: *u}]\n"
              "variants: [{set: {objects.a.uniforms.time: 3}, tolerance: 0.5}, {}]",
              &options);
    const object_spec *own = read->variants[0].setting->objects, *shared = read->variants[1].setting->objects;
    assert_near(uniform_named(&own[0], "time")->numbers[0], 3, 0);
    assert_near(uniform_named(&shared[0], "time")->numbers[0], 2, 0);
    assert_near(uniform_named(&shared[1], "time")->numbers[0], 1, 0);
    assert_near(uniform_named(&shared[1], "Time")->numbers[0], 9, 0);
    assert_near(read->variants[0].tolerance, 0.5, 0);
    assert_near(read->variants[1].tolerance, 5, 0);
}

static void bad_options_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"objects.bal.shape=cube",
         "--set objects.bal.shape=cube: error: the list has no item 'bal'; did you mean 'ball'?"},
        {"objects.1.shape=cube", "no item '1'"},
        {"objects.ball.name.first=x", "is a single value"},
        {"image..size=4", "a key is a dotted path"},
        {"image.size", "NAME=VALUE"},
        {"image.size=[4", "invalid YAML"},
        {"tolerance=0,5", "decimal comma"},
        {"camera.fvo=30", "did you mean 'fov'?"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(try_parse(BALL, &(scene_overrides){.sets = STRINGS(cases[i][0])}));
        assert_contains(error_describe(&err).text, cases[i][1]);
    }
    assert_null(try_parse(BALL, &(scene_overrides){.shape = "plane"}));
    assert_contains(error_describe(&err).text, "change a scene with --set");
}

static void a_vertex_shader_stands_for_a_scene_of_poses(void **state) {
    (void)state;
    const scene_overrides options = {
        .shape = "{type: torus, tube: 0.2}", .poses = "mirrored, identity", .binds = STRINGS("aPos=position")};
    const scene *read = scene_load("shaders/water.vert", &options, &pool, &err);
    assert_int_equal(read->variant_count, 2);
    assert_string_equal(read->variants[0].name, "mirrored");
    assert_true(dmat3_determinant(first_object(read)->transform.linear) < 0);
    assert_near(first_object(read)->shape.tube, 0.2, 0);
    assert_string_equal(first_object(read)->shader.vertex.path, "shaders/water.vert");
    assert_string_equal(first_object(read)->shader.binds.items[0].value, "position");
    assert_null(scene_load("water.vert", &(scene_overrides){.poses = "skewd"}, &pool, &err));
    assert_contains(error_describe(&err).text, "did you mean 'skewed'?");
}

static void every_prefix_of_a_scene_is_read_or_refused_with_a_line(void **state) {
    (void)state;
    static const char whole[] =
        "title: \"Caf\xC3\xA9\"\nobjects:\n  - &a {shape: {type: plane, size: [1, 2]}}\n"
        "  - <<: *a\n    displace:\n      code: |\n        x\nvariants: [{expect: [cause == none]}]\n";
    for (size_t size = 0; size < sizeof whole; size++) {
        char *exact = memcpy(NEW(char, size), whole, size);
        const scene *read = scene_parse(exact, size, "a.yaml", &no_options, &pool, &err);
        assert_true(read || (string_starts_with(error_describe(&err).text, "a.yaml:") &&
                             atoi(error_describe(&err).text + strlen("a.yaml:")) > 0));
        assert_true(read || size < sizeof whole - 1);
        free(exact);
    }
}

static int free_pool(void **state) {
    (void)state;
    arena_free(&pool);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_smallest_scene_has_the_documented_defaults),
        cmocka_unit_test(a_transform_scales_then_turns_about_z_y_and_x_then_moves),
        cmocka_unit_test(uniforms_take_the_names_that_gl_gives_them),
        cmocka_unit_test(a_merged_anchor_gives_way_to_the_maps_own_keys),
        cmocka_unit_test(expectations_are_parsed),
        cmocka_unit_test(set_finds_items_by_name_or_index_and_opens_bare_words),
        cmocka_unit_test(an_override_changes_only_what_it_names),
        cmocka_unit_test(bad_options_are_named),
        cmocka_unit_test(a_vertex_shader_stands_for_a_scene_of_poses),
        cmocka_unit_test(every_prefix_of_a_scene_is_read_or_refused_with_a_line),
    };
    return cmocka_run_group_tests(tests, NULL, free_pool);
}
