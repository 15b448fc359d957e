/* Each rule of judge/, on both sides of its line. The draws are real, and the normals to judge are made here. */
#include "support.h"

#include <stdlib.h>
#include <unistd.h>

#include "analysis/frame/frame.h"
#include "analysis/judge/empty_test.h"
#include "analysis/judge/judge.h"
#include "base/file.h"
#include "base/text.h"
#include "input/assemble/assemble.h"

#define PLANE(segments) "{type: plane, size: 4, segments: " #segments "}"
#define WAVE "p + n * 0.2 * sin(2.0 * p.x)"

static char folder[] = "/tmp/norma-judge-XXXXXX";
static gl_context *gl;

/* One displaced object on a frame, and room for the normals that a test gives it. */
static struct {
    arena pool;
    assembly *object;
    evaluated_frame *frame;
    const draw *draw;
    const surface_facts *facts;
    judge_opts opts;
    size_t count;
    vec4_array *got;
    pixel_samples pixels;
    size_t part_starts[2];
} it;

static int start(void **state) {
    (void)state;
    gl_prepare_process();
    gl = gl_open(BACKEND_AUTO, &(error){0});
    return !gl || !mkdtemp(folder) || chdir(folder);
}

static void close_object(void) {
    frame_destroy(it.frame);
    assembly_destroy(it.object);
    arena_free(&it.pool);
    memset(&it, 0, sizeof it);
}

static int stop(void **state) {
    (void)state;
    close_object();
    gl_close(gl);
    unlink("heights.exr");
    unlink("stepped.vert");
    return rmdir(folder);
}

/* Its normals start exact. */
static void open_yaml(const char *object) {
    static const scene_overrides no_options;
    close_object();
    error err = {0};
    const char *yaml = arena_format(&it.pool,
                                    "image: {size: 64}\n"
                                    "camera: {eye: [0, 0, 9], target: [0, 0, 0], height: 3}\n"
                                    "objects: [{name: it, %s}]\n",
                                    object);
    const scene *read = scene_parse(yaml, strlen(yaml), "a.yaml", &no_options, &it.pool, &err);
    if (!read || !(it.object = assemble(read->variants->setting->objects, &no_options, NULL, &err))) {
        fail_msg("%s", error_describe(&err).text);
        abort();
    }
    it.draw = assembly_draw(it.object);
    it.frame = frame_create(&read->variants->setting->frame, &it.draw, 1);
    if (!frame_trace(it.frame, &err) || !frame_draw(it.frame, gl, false, true, &err) ||
        !frame_await_reference(it.frame, &err))
        fail_msg("%s", error_describe(&err).text);
    it.facts = surface_facts_of(it.frame->draws->surface);
    it.opts = (judge_opts){it.draw, it.frame->draws->surface, &it.frame->camera, .tolerance = 1, .by_user = true};
    it.count = draw_vertex_count(it.draw);
    it.got = ARENA_NEW(&it.pool, vec4_array, it.count);
    for (size_t i = 0; i < it.count; i++)
        dvec3_store(it.got[i], dvec3_load(it.facts->want[i]));
}

static void open_with(const char *form, const char *declarations, const char *displaced, const char *values) {
    char *object = string_format(
        "shape: %s, uniforms: {%s}, displace: {code: '%s vec3 displace(vec3 p, vec3 n, vec2 uv) { return %s; }'}", form,
        values, declarations, displaced);
    open_yaml(object);
    free(object);
}

static void open_object(const char *form, const char *displaced) { open_with(form, "", displaced, ""); }

/* From here on the normals are a fragment shader's, one for each pixel, and they start exact. */
static void move_to_pixels(void) {
    const raster *drawn = it.frame->pixels;
    it.part_starts[1] = it.count = drawn->count;
    it.pixels = (pixel_samples){drawn->count,       drawn->samples,
                                it.part_starts,     (const float(*)[3])it.frame->want,
                                it.frame->excluded, .from_fragment_shader = true};
    it.got = ARENA_NEW(&it.pool, vec4_array, it.count);
    for (size_t i = 0; i < it.count; i++)
        dvec3_store(it.got[i], dvec3_load(it.frame->want[i]));
}

typedef struct {
    const char *cause; /* the first, or "none" */
    allowance allowance;
    footprint footprint;
    double resolution;
    size_t excluded;
} outcome;

static judgement judge_it(void) {
    float *angles = ARENA_NEW(&it.pool, float, it.count);
    const vec4_array *got = (const vec4_array *)it.got;
    return it.pixels.count ? judge_pixels(&it.opts, &it.pixels, got, angles) : judge_vertices(&it.opts, got, angles);
}

static outcome judged(void) {
    judgement found = judge_it();
    explanation said = {0};
    judge_explain(&it.opts, &found, &said);
    outcome all = {said.causes.count ? cause_ids[said.causes.items[0].id] : "none", found.allowance, found.footprint,
                   found.resolution, found.figures.excluded};
    explanation_free(&said);
    judgement_free(&found);
    return all;
}

static bool has_fault(void) { return strcmp(judged().cause, "none") != 0; }

/* Towards +Y, along which none of these surfaces slopes. */
static void tilt(size_t sample, double degrees) {
    dvec3 normal = dvec3_normalize(dvec3_load(it.got[sample]));
    dvec3_store(it.got[sample], dvec3_add_scaled(normal, (dvec3){0, 1, 0}, tan(degrees / DEGREES_PER_RADIAN)));
}

static void tilt_all(double degrees) {
    for (size_t i = 0; i < it.count; i++)
        tilt(i, degrees);
}

static double x_of(size_t vertex) { return it.draw->base->mesh->vertices[vertex].position[0]; }

static void give_slope(size_t vertex, double slope) {
    dvec3_store(it.got[vertex], dvec3_normalize((dvec3){-slope, 0, 1}));
}

static void give_stale_normals(void) {
    for (size_t i = 0; i < it.count; i++)
        give_slope(i, 0);
}

static void give_triangles_normals(void) {
    for (size_t i = 0; i < it.count; i++)
        dvec3_store(it.got[i], dvec3_load(surface_fans(it.opts.surface)->at[i].normal));
}

static void the_tolerance_is_the_line(void **state) {
    (void)state;
    open_object(PLANE(49), WAVE);
    tilt_all(0.99);
    assert_false(has_fault());
    open_object(PLANE(49), WAVE);
    tilt_all(1.01);
    assert_true(has_fault());
}

static void one_sample_in_a_thousand_may_be_over(void **state) {
    (void)state;
    open_object(PLANE(49), WAVE); /* 2,500 vertices */
    tilt(510, 5);
    tilt(1020, 5);
    assert_false(has_fault());
    tilt(1530, 5);
    assert_true(has_fault());
}

static void one_vertex_fails_at_ten_tolerances(void **state) {
    (void)state;
    open_object(PLANE(49), WAVE);
    tilt(510, 9.9);
    assert_false(has_fault());
    tilt(1020, 10.1);
    assert_true(has_fault());
}

static void one_pixel_does_not_fail_however_far_off(void **state) {
    (void)state;
    open_object(PLANE(49), WAVE);
    move_to_pixels();
    assert_int_equal(it.count, 4096);
    for (size_t i = 1; i <= 4; i++)
        tilt(700 * i, 80);
    assert_false(has_fault());
    tilt(3500, 80);
    assert_true(has_fault());
}

static void one_normal_without_a_direction_fails(void **state) {
    (void)state;
    const double lengths[] = {1e-10, 0, NAN};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        open_object(PLANE(49), WAVE);
        dvec3_store(it.got[510], dvec3_scale(dvec3_load(it.got[510]), lengths[i]));
        assert_string_equal(judged().cause, i ? "not-finite" : "none");
    }
}

static void scale_all(double factor) {
    for (size_t i = 0; i < it.count; i++)
        dvec3_store(it.got[i], dvec3_scale(dvec3_load(it.got[i]), factor));
}

static void length_matters_only_in_a_fragment_shader(void **state) {
    (void)state;
    open_object(PLANE(49), WAVE);
    scale_all(3);
    assert_false(has_fault());
    move_to_pixels();
    scale_all(0.981);
    assert_false(has_fault());
    scale_all(0.979 / 0.981);
    assert_string_equal(judged().cause, "not-unit");
}

static void a_coarse_mesh_allows_its_triangles_normals_to_the_user_alone(void **state) {
    (void)state;
    open_object(PLANE(8), WAVE);
    give_triangles_normals();
    assert_int_equal(judged().allowance, ALLOWANCE_FOOTPRINT);
    assert_int_equal(judged().footprint, FOOTPRINT_CELL);
    assert_false(has_fault());
    it.opts.by_user = false;
    assert_true(has_fault());
}

/* On six segments each fan is so wide that stale normals lie inside it. */
static void the_slack_of_a_coarse_mesh_has_to_be_earned(void **state) {
    (void)state;
    open_object(PLANE(6), WAVE);
    give_stale_normals();
    assert_string_equal(judged().cause, "stale");
    give_triangles_normals();
    assert_false(has_fault());
}

/* Broad hills under ripples of about two cells, which make every fan wide. */
#define ROUGH "p + n * (0.4 * sin(1.5 * p.x) + 0.05 * sin(23.0 * p.x) * sin(19.0 * p.y))"

static void give_triangles_slopes_times(double factor) {
    for (size_t i = 0; i < it.count; i++) {
        const dvec3 normal = dvec3_load(surface_fans(it.opts.surface)->at[i].normal);
        dvec3_store(it.got[i], (dvec3){factor * normal.x, factor * normal.y, normal.z});
    }
}

static void slack_does_not_cover_slopes_that_are_all_scaled(void **state) {
    (void)state;
    open_object(PLANE(32), ROUGH);
    const double factors[] = {0.75, 0.92, 1.08, 1.3};
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        give_triangles_slopes_times(factors[i]);
        assert_int_equal(has_fault(), fabs(factors[i] - 1) > 0.2);
    }
}

static void slack_does_not_cover_normals_that_are_all_turned(void **state) {
    (void)state;
    open_object(PLANE(32), ROUGH);
    give_triangles_normals();
    tilt_all(2);
    assert_false(has_fault());
    tilt_all(3);
    assert_true(has_fault());
}

static void the_resolution_is_the_tolerance_until_there_is_slack(void **state) {
    (void)state;
    open_object(PLANE(32), ROUGH);
    assert_near(judged().resolution, 1, 0);
    give_triangles_normals();
    const double resolution = judged().resolution;
    assert_true(resolution > 10);
    for (size_t i = 400; i < 400 + it.count / 20; i++)
        tilt(i, 1.2 * resolution);
    assert_true(has_fault());
}

static void give_central_differences(double step, double amplitude, double frequency) {
    for (size_t i = 0; i < it.count; i++)
        give_slope(i, amplitude * (sin(frequency * (x_of(i) + step)) - sin(frequency * (x_of(i) - step))) / (2 * step));
}

static void differences_are_allowed_only_for_detail_finer_than_the_mesh(void **state) {
    (void)state;
    const double step = 4.0 / 17 / 2;
    open_object(PLANE(16), "p + n * 0.03 * sin(13.0 * p.x)");
    give_central_differences(step, 0.03, 13);
    assert_int_equal(judged().allowance, ALLOWANCE_FOOTPRINT);
    assert_int_equal(judged().footprint, FOOTPRINT_HALF_CELL);
    assert_false(has_fault());
    open_object(PLANE(256), "p + n * 0.03 * sin(13.0 * p.x)");
    give_central_differences(step, 0.03, 13);
    assert_true(has_fault());
}

static void give_crease(double slope) {
    for (size_t i = 0; i < it.count; i++)
        if (x_of(i) == 0)
            give_slope(i, slope);
}

static void a_normal_on_a_crease_must_lie_between_its_sides(void **state) {
    (void)state;
    open_object(PLANE(32), "p + n * 0.5 * abs(p.x)");
    const double between[] = {-0.5, 0, 0.3, 0.5};
    for (size_t i = 0; i < COUNT_OF(between); i++) {
        give_crease(between[i]);
        assert_false(has_fault());
        assert_int_equal(judged().excluded, 33);
    }
    give_crease(0.6);
    assert_true(has_fault());
}

static void creases_are_scored_if_too_few_samples_would_be_left(void **state) {
    (void)state;
    open_object(PLANE(4), "p + n * 0.5 * abs(p.x)"); /* one column of five */
    give_crease(0);
    assert_int_equal(judged().excluded, 5);
    open_object(PLANE(2), "p + n * 0.5 * abs(p.x)"); /* one of three */
    give_crease(0);
    assert_int_equal(judged().excluded, 0);
    assert_false(has_fault());
}

static void a_normal_on_a_tear_may_be_any_but_inward(void **state) {
    (void)state;
    open_object(PLANE(32), "p + n * (0.2 * sin(2.0 * p.y) + 0.01 * step(0.0, p.x))");
    give_crease(1);
    assert_int_equal(judged().excluded, 33);
    assert_false(has_fault());
    for (size_t i = 0; i < it.count; i++)
        if (x_of(i) == 0)
            dvec3_store(it.got[i], (dvec3){0, 0, -1});
    assert_true(has_fault());
}

/* Heights that come by cell have no derivative, so the exact normal is the stale one. */
static void stepped_heights_are_held_to_their_triangles(void **state) {
    (void)state;
    static const char shader[] = "varying vec3 vNormal;\n"
                                 "void main() {\n"
                                 "    vec3 p = position + normal * 0.2 * sin(0.25 * floor(8.0 * position.x + 0.5));\n"
                                 "    vNormal = normal;\n"
                                 "    gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);\n"
                                 "}\n";
    assert_true(file_write("stepped.vert", shader, strlen(shader), &(error){0}));
    open_yaml("shape: {type: plane, size: 4, segments: 32}, shader: {vertex: stepped.vert}");
    assert_int_equal(it.facts->triangles_because, BECAUSE_OF_STEPS);
    give_triangles_normals();
    assert_false(has_fault());
    give_stale_normals();
    assert_true(has_fault());
}

static void write_height_map(int side) {
    image *map = image_create(side, side, 4, IMAGE_F32);
    for (int i = 0; i < 4 * side * side; i++)
        ((float *)map->data)[i] = (float)(0.3 * sin(2 * M_PI * (i / 4 % side + 0.5) / side));
    assert_true(image_write_exr(map, "heights.exr", &(error){0}));
    image_destroy(map);
}

static void the_facets_of_a_coarse_height_map_may_be_smoothed_over(void **state) {
    (void)state;
    write_height_map(12);
    open_with(PLANE(71), "uniform sampler2D map;", "p + n * texture(map, uv).r",
              "map: {image: heights.exr, wrap: repeat}");
    for (size_t i = 0; i < it.count; i++)
        give_slope(i, 0.3 * M_PI / 2 * cos(M_PI / 2 * (x_of(i) + 2)));
    assert_int_equal(judged().allowance, ALLOWANCE_FOOTPRINT);
    assert_int_equal(judged().footprint, FOOTPRINT_TEXEL);
    assert_false(has_fault());
    give_stale_normals();
    assert_true(has_fault());
}

static const uint32_t *corners_of(size_t pixel) {
    return &it.draw->base->mesh->indices[3 * (size_t)it.pixels.seen[pixel].triangle];
}

static void pixels_may_blend_exact_vertex_normals(void **state) {
    (void)state;
    open_object(PLANE(8), WAVE);
    move_to_pixels();
    for (size_t i = 0; i < it.count; i++) {
        const mesh_sample *seen = &it.pixels.seen[i];
        const double weights[3] = {1 - seen->second - seen->third, seen->second, seen->third};
        dvec3 sum = {0};
        for (size_t k = 0; k < 3; k++)
            sum = dvec3_add_scaled(sum, dvec3_load(it.facts->want[corners_of(i)[k]]), weights[k]);
        dvec3_store(it.got[i], dvec3_normalize(sum));
    }
    assert_int_equal(judged().allowance, ALLOWANCE_BLENDED);
    assert_false(has_fault());
    tilt_all(1.5);
    assert_true(has_fault());
}

static void pixels_may_have_their_triangles_normals(void **state) {
    (void)state;
    open_object(PLANE(16), WAVE);
    move_to_pixels();
    for (size_t i = 0; i < it.count; i++) {
        dvec3 corners[3];
        for (size_t k = 0; k < 3; k++)
            corners[k] = dvec3_load(it.facts->positions[corners_of(i)[k]]);
        dvec3_store(it.got[i],
                    dvec3_normalize(dvec3_cross(dvec3_sub(corners[1], corners[0]), dvec3_sub(corners[2], corners[0]))));
    }
    assert_int_equal(judged().allowance, ALLOWANCE_FACES);
    assert_false(has_fault());
    it.pixels.from_fragment_shader = false;
    assert_true(has_fault());
}

static const char *why_empty(fixed_inputs fixed) {
    judgement found = judge_it();
    const char *reason = empty_test_reason(&it.opts, &found, fixed, &it.pool);
    judgement_free(&found);
    return reason;
}

static void a_test_is_empty_if_stale_normals_would_pass_it(void **state) {
    (void)state;
    open_with(PLANE(16), "uniform float a;", "p + n * a * sin(2.0 * p.x)", "a: 0.2");
    assert_null(why_empty((fixed_inputs){0}));
    open_with(PLANE(16), "uniform float a;", "p + n * a * sin(2.0 * p.x)", "a: 0");
    assert_contains(why_empty((fixed_inputs){0}), "while `a` is 0");
    assert_null(why_empty((fixed_inputs){.values = true}));

    open_object(PLANE(16), "p + vec3(0.0, 0.2 * sin(2.0 * p.z), 0.0)");
    assert_contains(why_empty((fixed_inputs){0}), "--shape ground");
    assert_null(why_empty((fixed_inputs){.shape = true}));

    open_object(PLANE(16), "p + vec3(1.0)");
    assert_null(why_empty((fixed_inputs){0}));
}

static void a_test_is_empty_if_the_mesh_misses_every_wave(void **state) {
    (void)state;
    open_object(PLANE(16), "p + n * 0.03 * sin(12.566371 * p.x)");
    assert_null(why_empty((fixed_inputs){0}));
    give_stale_normals();
    assert_false(has_fault());
    assert_contains(why_empty((fixed_inputs){.values = true, .shape = true}), "too coarse");
}

static void positions_that_are_not_finite_void_the_reference(void **state) {
    (void)state;
    open_object(PLANE(16), "p + n * sqrt(p.x + 2.5)");
    assert_null(judge_doubt(&it.opts, &it.pool));
    open_object(PLANE(16), "p + n * sqrt(p.x + 1.9)");
    assert_contains(judge_doubt(&it.opts, &it.pool), "17 vertices");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tolerance_is_the_line),
        cmocka_unit_test(one_sample_in_a_thousand_may_be_over),
        cmocka_unit_test(one_vertex_fails_at_ten_tolerances),
        cmocka_unit_test(one_pixel_does_not_fail_however_far_off),
        cmocka_unit_test(one_normal_without_a_direction_fails),
        cmocka_unit_test(length_matters_only_in_a_fragment_shader),
        cmocka_unit_test(a_coarse_mesh_allows_its_triangles_normals_to_the_user_alone),
        cmocka_unit_test(the_slack_of_a_coarse_mesh_has_to_be_earned),
        cmocka_unit_test(slack_does_not_cover_slopes_that_are_all_scaled),
        cmocka_unit_test(slack_does_not_cover_normals_that_are_all_turned),
        cmocka_unit_test(the_resolution_is_the_tolerance_until_there_is_slack),
        cmocka_unit_test(differences_are_allowed_only_for_detail_finer_than_the_mesh),
        cmocka_unit_test(a_normal_on_a_crease_must_lie_between_its_sides),
        cmocka_unit_test(creases_are_scored_if_too_few_samples_would_be_left),
        cmocka_unit_test(a_normal_on_a_tear_may_be_any_but_inward),
        cmocka_unit_test(stepped_heights_are_held_to_their_triangles),
        cmocka_unit_test(the_facets_of_a_coarse_height_map_may_be_smoothed_over),
        cmocka_unit_test(pixels_may_blend_exact_vertex_normals),
        cmocka_unit_test(pixels_may_have_their_triangles_normals),
        cmocka_unit_test(a_test_is_empty_if_stale_normals_would_pass_it),
        cmocka_unit_test(a_test_is_empty_if_the_mesh_misses_every_wave),
        cmocka_unit_test(positions_that_are_not_finite_void_the_reference),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
