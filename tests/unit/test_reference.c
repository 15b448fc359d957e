/* The reference against closed forms, and each rule that excludes or widens a sample on both sides of its line. */
#include "support.h"

#include <stdlib.h>

#include "base/thresholds/consistency.h"
#include "base/thresholds/reference.h"
#include "plane_fixture.h"

/* `want` is kept in fp32, and so are the shader's constants and inputs: a few roundings of 6e-8 radians each. */
#define FP32_DEGREES 5e-5

static void assert_normal(const surface_facts *facts, size_t vertex, dvec3 want) {
    assert_int_equal(facts->excluded[vertex], EXCLUDED_NOT);
    assert_near(dvec3_angle(dvec3_load(facts->want[vertex]), want), 0, FP32_DEGREES);
}

static exclusion exclusion_at_centre(const char *body, double k) {
    fixture *f = fixture_on_plane(body, k);
    exclusion found = fixture_trace(f)->excluded[CENTRE];
    fixture_release(f);
    return found;
}

static reference_basis basis_of(fixture *f) {
    reference_basis basis = fixture_confirm(f)->basis;
    fixture_release(f);
    return basis;
}

static void a_wave_has_its_closed_form(void **state) {
    (void)state;
    fixture *f = fixture_on_plane("p.z = 0.25 * sin(3.0 * p.x) * cos(2.0 * p.y);", 0);
    const surface_facts *facts = fixture_trace(f);
    for (size_t i = 0; i < VERTICES; i++) {
        dvec3 p = fixture_position(f, i);
        assert_normal(facts, i, (dvec3){-0.75 * cos(3 * p.x) * cos(2 * p.y), 0.5 * sin(3 * p.x) * sin(2 * p.y), 1});
    }
    fixture_release(f);
}

/* The shader stretches one axis and the transform another. The poles are among the vertices. */
static void an_ellipsoid_faces_outward_even_when_mirrored(void **state) {
    (void)state;
    for (int side = -1; side <= 1; side += 2) {
        fixture *f = fixture_on(shape_generate(&(shape_spec){SHAPE_SPHERE, .radius = 1, .segments = {32, 32}}),
                                "p += 0.5 * normal; p.y *= 2.0;", 0);
        f->draw.transform.linear.x.x = 3 * side;
        const surface_facts *facts = fixture_trace(f);
        for (size_t i = 0; i < VERTICES; i++) {
            dvec3 p = fixture_position(f, i);
            assert_normal(facts, i, (dvec3){side * p.x / 3, p.y / 2, p.z});
        }
        fixture_release(f);
    }
}

static void a_crease_is_excluded_beyond_its_angle(void **state) {
    (void)state;
    double slope = tan(CREASE_DEGREES / 2 / DEGREES_PER_RADIAN);
    assert_int_equal(exclusion_at_centre("p.z = k * abs(p.x);", 0.9 * slope), EXCLUDED_NOT);
    assert_int_equal(exclusion_at_centre("p.z = k * abs(p.x);", 1.1 * slope), EXCLUDED_CREASE);
}

static void a_crease_excludes_only_what_lies_within_rounding_of_it(void **state) {
    (void)state;
    assert_int_equal(exclusion_at_centre("p.z = abs(p.x - k);", 0.5 * KINK_DOUBT), EXCLUDED_CREASE);
    assert_int_equal(exclusion_at_centre("p.z = abs(p.x - k);", 2 * KINK_DOUBT), EXCLUDED_NOT);
}

static exclusion exclusion_at_pole(double crease_degrees) {
    fixture *f = fixture_on(shape_generate(&(shape_spec){SHAPE_SPHERE, .radius = 1, .segments = {32, 32}}),
                            "p.y -= k * abs(p.x);", tan(crease_degrees / 2 / DEGREES_PER_RADIAN));
    exclusion found = fixture_trace(f)->excluded[0];
    fixture_release(f);
    return found;
}

/* The sphere's own curvature adds 2 POLE_STEP radians between the sides, a twentieth of the limit. */
static void a_pole_needs_a_sharper_crease(void **state) {
    (void)state;
    assert_int_equal(exclusion_at_pole(0.9 * COARSE_CREASE_DEGREES), EXCLUDED_NOT);
    assert_int_equal(exclusion_at_pole(1.1 * COARSE_CREASE_DEGREES), EXCLUDED_CREASE);
}

static void the_sides_of_a_crease_have_their_own_normals(void **state) {
    (void)state;
    fixture *f = fixture_on_plane("p.z = abs(p.x);", 0);
    fixture_trace(f);
    crease_sides sides;
    surface_find_sides(f->surface, (const uint32_t[]){CENTRE}, 1, &sides);
    assert_int_equal(sides.count, 4);
    int on_the_right = 0;
    for (size_t k = 0; k < sides.count; k++) {
        on_the_right += sides.normals[k].x < 0;
        assert_near(dvec3_angle(sides.normals[k], (dvec3){copysign(1, sides.normals[k].x), 0, 1}), 0, FP32_DEGREES);
    }
    assert_int_equal(on_the_right, 2);
    fixture_release(f);
}

static void two_kinks_that_cancel_are_no_crease(void **state) {
    (void)state;
    fixture *f = fixture_on_plane("p.z = max(p.x, 0.0) + min(p.x, 0.0);", 0);
    assert_normal(fixture_trace(f), CENTRE, (dvec3){-1, 0, 1});
    fixture_release(f);
}

static void a_tear_is_excluded_beyond_its_length(void **state) {
    (void)state;
    assert_int_equal(exclusion_at_centre("p.z = k * step(0.0, p.x);", 0.9 * TEAR_LENGTH), EXCLUDED_NOT);
    assert_int_equal(exclusion_at_centre("p.z = k * step(0.0, p.x);", 1.1 * TEAR_LENGTH), EXCLUDED_TEAR);
}

static void a_surface_pinched_to_a_line_or_a_point_is_singular(void **state) {
    (void)state;
    assert_int_equal(exclusion_at_centre("p.y *= k;", 1.1 * SINGULAR_THINNESS), EXCLUDED_NOT);
    assert_int_equal(exclusion_at_centre("p.y *= k;", 0.9 * SINGULAR_THINNESS), EXCLUDED_SINGULAR);
    assert_int_equal(exclusion_at_centre("p *= k;", sqrt(1.1 * SINGULAR_AREA)), EXCLUDED_NOT);
    assert_int_equal(exclusion_at_centre("p *= k;", sqrt(0.9 * SINGULAR_AREA)), EXCLUDED_SINGULAR);
}

static size_t count_folded(const char *body, double stretch) {
    fixture *f = fixture_on_plane(body, stretch);
    size_t folded = fixture_trace(f)->folded;
    fixture_release(f);
    return folded;
}

static void a_fold_both_turns_and_squeezes(void **state) {
    (void)state;
    const char *right_half = "p.x *= p.x > 0.01 ? k : 3.0;";
    assert_int_equal(count_folded(right_half, -0.9 * FOLDED_AREA), SIDE / 2 * SIDE);
    assert_int_equal(count_folded(right_half, -1.1 * FOLDED_AREA), 0);
    assert_int_equal(count_folded(right_half, 0.9 * FOLDED_AREA), 0);
    assert_int_equal(count_folded("p.x *= k;", -0.1), 0); /* a small copy, turned round */
}

/* Rounding to steps of 2^-17 and 2^-15 has an rms error of 2.2e-6 and 8.8e-6, and the plane's extent is 2. */
static void a_large_offset_loses_digits(void **state) {
    (void)state;
    for (int large = 0; large <= 1; large++) {
        fixture *f = fixture_on_plane("p.z = (sin(p.x + 0.3 * p.y) + k) - k;", large ? 384 : 96);
        assert_int_equal(fixture_trace(f)->loses_digits, large);
        fixture_release(f);
    }
}

static exclusion exclusion_for_gap(const char *body, double gap) {
    fixture *f = fixture_on_plane(body, 0);
    fixture_trace(f);
    f->lift[CENTRE] = (float)gap;
    exclusion found = fixture_confirm(f)->excluded[CENTRE];
    fixture_release(f);
    return found;
}

static void a_vertex_that_gl_puts_elsewhere_is_excluded(void **state) {
    (void)state;
    const char *plain = "p.z = lift;", *textured = "p.z = lift + texture(heights, uv).r;";
    assert_int_equal(exclusion_for_gap(plain, 0.9 * POSITION_TOLERANCE), EXCLUDED_NOT);
    assert_int_equal(exclusion_for_gap(plain, 1.1 * POSITION_TOLERANCE), EXCLUDED_MISMATCH);
    assert_int_equal(exclusion_for_gap(textured, 0.9 * TEXTURE_WIDENING * POSITION_TOLERANCE), EXCLUDED_NOT);
    assert_int_equal(exclusion_for_gap(textured, 1.1 * TEXTURE_WIDENING * POSITION_TOLERANCE), EXCLUDED_MISMATCH);
}

/* The shader raises the first k vertices of the middle row. */
static void more_than_a_few_mismatches_move_the_derivatives_to_gl(void **state) {
    (void)state;
    for (int over = 0; over <= 1; over++) {
        fixture *f = fixture_on_plane("if (abs(p.y) < 1e-4 && (p.x + 1.0) * 16.0 < k - 0.5) p.z = 1.0;", 0);
        fixture_trace(f);
        f->k = floor(MISMATCHES_FOR_GL * VERTICES) + over;
        const surface_facts *facts = fixture_confirm(f);
        assert_int_equal(facts->on_gl, over);
        assert_false(facts->unconfirmed);
        fixture_release(f);
    }
}

static void with_many_mismatches_the_triangles_are_the_reference(void **state) {
    (void)state;
    for (size_t over = 0; over <= 1; over++) {
        fixture *f = fixture_on_plane("p.z = lift;", 0);
        fixture_trace(f);
        for (size_t i = 0; i < (size_t)(MISMATCHES_UNCONFIRMED * VERTICES) + over; i++)
            f->lift[i] = 0.01f;
        assert_int_equal(basis_of(f) == BASIS_TRIANGLES, over);
    }
}

/* A flat model, with that many of its inner normals tilted; or with all of them, if there are not so many. */
static reference_basis basis_with_tilted_normals(double degrees, size_t count) {
    shape *plane = fixture_plane();
    mesh *geometry = mesh_create(VERTICES, plane->mesh->triangle_count);
    memcpy(geometry->vertices, plane->mesh->vertices, VERTICES * sizeof(mesh_vertex));
    memcpy(geometry->indices, plane->mesh->indices, 3 * geometry->triangle_count * sizeof(uint32_t));
    shape_destroy(plane);
    const dvec3 tilted = {0, sin(degrees / DEGREES_PER_RADIAN), cos(degrees / DEGREES_PER_RADIAN)};
    for (size_t i = 0, done = 0; i < VERTICES && done < count; i++) {
        bool inner = i > SIDE && i % SIDE && i % SIDE != SIDE - 1;
        if (inner || count == VERTICES) {
            dvec3_store(geometry->vertices[i].normal, tilted);
            done++;
        }
    }
    return basis_of(fixture_on(shape_from_mesh(geometry), "", 0));
}

static void stored_normals_that_leave_their_fans_give_way_to_the_triangles(void **state) {
    (void)state;
    assert_int_equal(basis_with_tilted_normals(0.9 * LEAST_LEAN_DEGREES, VERTICES), BASIS_EXACT);
    assert_int_equal(basis_with_tilted_normals(1.1 * LEAST_LEAN_DEGREES, VERTICES), BASIS_TRIANGLES);
    assert_int_equal(basis_with_tilted_normals(30, (size_t)(0.4 * NOTABLE_SHARE_OF_MESH * VERTICES)), BASIS_EXACT);
    assert_int_equal(basis_with_tilted_normals(30, (size_t)(1.2 * NOTABLE_SHARE_OF_MESH * VERTICES)), BASIS_TRIANGLES);
}

/* A stair with a step between each two columns, that climbs at that angle, from the left across `share` of the plane.
 */
static reference_basis basis_of_stairs(double degrees, double share, double ground_slope) {
    char *body =
        string_format("p.z = k * floor(16.0 * min(p.x, %f) + 0.5) / 16.0 + %f * p.y;", 2 * share - 1, ground_slope);
    fixture *f = fixture_on_plane(body, tan(degrees / DEGREES_PER_RADIAN));
    free(body);
    return basis_of(f);
}

static void steps_that_make_the_shape_give_way_to_the_triangles(void **state) {
    (void)state;
    assert_int_equal(basis_of_stairs(0.9 * STEP_DISAGREEMENT, 1, 0), BASIS_EXACT);
    assert_int_equal(basis_of_stairs(1.1 * STEP_DISAGREEMENT, 1, 0), BASIS_TRIANGLES);
    const double column = 1.0 / (SIDE - 1);
    assert_int_equal(basis_of_stairs(20, LONE_STEPS_SHARE - column, 0), BASIS_EXACT);
    assert_int_equal(basis_of_stairs(20, LONE_STEPS_SHARE + column, 0), BASIS_TRIANGLES);
    assert_int_equal(basis_of_stairs(20, STEPPED_SHARE - column, 0.5), BASIS_EXACT);
    assert_int_equal(basis_of_stairs(20, STEPPED_SHARE + 2 * column, 0.5), BASIS_TRIANGLES);
}

static void kinks_finer_than_the_mesh_are_no_steps(void **state) {
    (void)state;
    assert_int_equal(basis_of(fixture_on_plane("p.z = 0.05 * abs(fract(13.3 * p.x + 0.1) - 0.5);", 0)), BASIS_EXACT);
    assert_int_equal(basis_of(fixture_on_plane("p.z = 0.05 * fract(13.3 * p.x + 0.1);", 0)), BASIS_TRIANGLES);
}

static double greatest_turn_across(const surface_facts *facts, size_t vertex) {
    dvec3 own = dvec3_load(facts->want[vertex]);
    return fmax(dvec3_angle(own, dvec3_load(facts->want[vertex - 1])),
                dvec3_angle(own, dvec3_load(facts->want[vertex + 1])));
}

/* A fit over neighbours that lie in opposite pairs is exact for a parabola. */
static void data_of_each_vertex_is_fitted_and_widens_only_where_it_varies(void **state) {
    (void)state;
    fixture *f = fixture_on_plane("p.z = lift + 0.25 * p.x * p.x;", 0);
    for (size_t i = 0; i < VERTICES; i++)
        f->lift[i] = (float)pow(fmax(fixture_position(f, i).x, 0), 2);
    const surface_facts *facts = fixture_confirm(f);
    const size_t varying = CENTRE + 8, constant = CENTRE - 8, on_border = varying % SIDE;
    assert_int_equal(facts->basis, BASIS_HYBRID);
    assert_normal(facts, varying, (dvec3){-2.5 * fixture_position(f, varying).x, 0, 1});
    assert_normal(facts, constant, (dvec3){-0.5 * fixture_position(f, constant).x, 0, 1});
    assert_near(facts->slack[varying], INNER_SLACK_SHARE * greatest_turn_across(facts, varying), FP32_DEGREES);
    assert_true(facts->slack[on_border] >= BORDER_SLACK_SHARE * greatest_turn_across(facts, on_border) - FP32_DEGREES);
    assert_true(facts->slack[constant] == 0);
    fixture_release(f);
}

/* `first` holds two joints, and `second` two shares that add up to `sum`. */
static bool is_taken_for_skinning(const char *body, double sum) {
    fixture *f = fixture_on_plane(body, 0);
    for (size_t i = 0; i < 8; i++)
        f->bones[i / 4][5 * (i % 4)] = 1;
    f->bones[1][2] = 0.5;
    for (size_t i = 0; i < VERTICES; i++) {
        double share = (fixture_position(f, i).x + 1) / 2;
        f->first[i][0] = f->first[i][1] = 1;
        f->second[i][0] = (float)(sum * share);
        f->second[i][1] = (float)(sum * (1 - share));
    }
    const surface_facts *facts = fixture_confirm(f);
    assert_int_equal(facts->basis, BASIS_HYBRID);
    bool skinned = facts->weights_held[0] != NULL;
    assert_int_equal(facts->only_skinned, skinned);
    fixture_release(f);
    return skinned;
}

static void weights_are_known_by_their_sum(void **state) {
    (void)state;
    const char *blend = "p = mat3(second.x * bones[0] + second.y * bones[1]) * p;";
    assert_true(is_taken_for_skinning(blend, 1 + 0.9 * WEIGHT_SUM_SLACK));
    assert_false(is_taken_for_skinning(blend, 1 + 1.1 * WEIGHT_SUM_SLACK));
}

static void weights_that_do_not_add_up_are_known_by_their_use(void **state) {
    (void)state;
#define BONES "mat3 a = mat3(bones[int(first.x)]), b = mat3(bones[int(first.y)]);"
    assert_true(is_taken_for_skinning(BONES "p = (second.x * a + second.y * b) * p;", 0.7));
    assert_true(is_taken_for_skinning(BONES "p = second.x * (a * p) + b * (second.y * p);", 0.7));
    assert_true(
        is_taken_for_skinning(BONES "vec2 w = second / (second.x + second.y); p = (w.x * a + w.y * b) * p;", 0.7));
    assert_false(is_taken_for_skinning(BONES "p.xz += second; p = 0.5 * (a * p + b * p);", 0.7));
    assert_false(is_taken_for_skinning(BONES "p = (a + b) * p; p += second.x * p;", 0.7));
    assert_false(is_taken_for_skinning(BONES "p = b * p * (1.0 + second.x);", 0.7));
}

/* The basis, and the noise of the levels, for a map that climbs evenly through that many. */
static reference_basis basis_of_ramp(size_t levels, double height, double *noise) {
    fixture *f = fixture_on_plane("p.z = k * texture(heights, 0.1 + 0.79 * uv).r;", height);
    for (size_t i = 0; i < (size_t)MAP_SIDE * MAP_SIDE; i++)
        ((uint8_t *)f->heights->data)[i] = (uint8_t)(i % MAP_SIDE * levels / MAP_SIDE);
    const surface_facts *facts = fixture_confirm(f);
    reference_basis basis = facts->basis;
    if (noise)
        *noise = facts->level_noise;
    fixture_release(f);
    return basis;
}

static void a_map_with_few_levels_keeps_its_steps(void **state) {
    (void)state;
    assert_int_equal(basis_of_ramp(LEAST_LEVELS - 1, 2, NULL), BASIS_EXACT);
    assert_int_equal(basis_of_ramp(LEAST_LEVELS, 2, NULL), BASIS_SMOOTHED);
}

/* At these slopes the noise is in proportion to the height, so one measurement finds each line. */
static void the_levels_of_a_map_are_left_or_smoothed_or_blamed(void **state) {
    (void)state;
    double noise;
    assert_int_equal(basis_of_ramp(20, 0.5, &noise), BASIS_SMOOTHED);
    double harmless = 0.5 * HARMLESS_LEVELS_DEGREES / noise;
    assert_int_equal(basis_of_ramp(20, 0.9 * harmless, NULL), BASIS_EXACT);
    assert_int_equal(basis_of_ramp(20, 1.1 * harmless, NULL), BASIS_SMOOTHED);
    assert_int_equal(basis_of_ramp(10, 10, &noise), BASIS_TRIANGLES);
    double visible = 10 * VISIBLE_TERRACES_DEGREES / noise;
    assert_int_equal(basis_of_ramp(10, 0.9 * visible, NULL), BASIS_SMOOTHED);
    assert_int_equal(basis_of_ramp(10, 1.1 * visible, NULL), BASIS_TRIANGLES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wave_has_its_closed_form),
        cmocka_unit_test(an_ellipsoid_faces_outward_even_when_mirrored),
        cmocka_unit_test(a_crease_is_excluded_beyond_its_angle),
        cmocka_unit_test(a_crease_excludes_only_what_lies_within_rounding_of_it),
        cmocka_unit_test(a_pole_needs_a_sharper_crease),
        cmocka_unit_test(the_sides_of_a_crease_have_their_own_normals),
        cmocka_unit_test(two_kinks_that_cancel_are_no_crease),
        cmocka_unit_test(a_tear_is_excluded_beyond_its_length),
        cmocka_unit_test(a_surface_pinched_to_a_line_or_a_point_is_singular),
        cmocka_unit_test(a_fold_both_turns_and_squeezes),
        cmocka_unit_test(a_large_offset_loses_digits),
        cmocka_unit_test(a_vertex_that_gl_puts_elsewhere_is_excluded),
        cmocka_unit_test(more_than_a_few_mismatches_move_the_derivatives_to_gl),
        cmocka_unit_test(with_many_mismatches_the_triangles_are_the_reference),
        cmocka_unit_test(stored_normals_that_leave_their_fans_give_way_to_the_triangles),
        cmocka_unit_test(steps_that_make_the_shape_give_way_to_the_triangles),
        cmocka_unit_test(kinks_finer_than_the_mesh_are_no_steps),
        cmocka_unit_test(data_of_each_vertex_is_fitted_and_widens_only_where_it_varies),
        cmocka_unit_test(weights_are_known_by_their_sum),
        cmocka_unit_test(weights_that_do_not_add_up_are_known_by_their_use),
        cmocka_unit_test(a_map_with_few_levels_keeps_its_steps),
        cmocka_unit_test(the_levels_of_a_map_are_left_or_smoothed_or_blamed),
    };
    return cmocka_run_group_tests(tests, fixture_open_gl, fixture_close_gl);
}
