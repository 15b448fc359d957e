/* The welder, and the fans, face weightings and normal cone that rest on it. */
#include "support.h"

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/mesh/distinct_rows.h"
#include "geometry/mesh/face_normals.h"
#include "geometry/mesh/fans.h"
#include "geometry/mesh/normal_cone.h"
#include "geometry/mesh/weld.h"
#include "geometry/shape/shape.h"

/* A few roundings of fp32, in degrees, on edges a fifth as long as their coordinates. */
#define FP32_DEGREES 1e-4

static size_t count_points(weld_request request) {
    size_t count;
    free(weld_vertices(&request, &count));
    return count;
}

/* A third vertex gives the mesh an extent, and a largest coordinate, of 1. */
static bool are_welded(float a, float b, weld_tolerance tolerance) {
    const float positions[] = {a, 0, 0, b, 0, 0, 1, 0, 0};
    return count_points((weld_request){{positions, 3}, 3, .tolerance = tolerance}) == 2;
}

static void each_tolerance_closes_its_own_kind_of_seam(void **state) {
    (void)state;
    assert_true(are_welded(0.0f, -0.0f, WELD_EXACT));
    assert_false(are_welded(0, 1e-30f, WELD_EXACT));
    assert_true(are_welded(0, (float)sin(2 * M_PI), WELD_STORED));
    assert_false(are_welded(0, 2e-7f, WELD_STORED));
    assert_true(are_welded(-1e-6f, 1e-6f, WELD_COMPUTED));
    assert_true(are_welded(0.5f - 1e-6f, 0.5f + 1e-6f, WELD_COMPUTED));
    assert_false(are_welded(0, 6e-6f, WELD_COMPUTED));
}

static void what_is_not_finite_joins_nothing_finite_and_leaves_the_cells_alone(void **state) {
    (void)state;
    const float positions[] = {0, 0, 0, NAN, 0, 0, INFINITY, 0, 0, 1, 0, 0, 1e-9f, 0, 0};
    for (weld_tolerance tolerance = WELD_STORED; tolerance <= WELD_COMPUTED; tolerance++) {
        uint32_t *points = weld_vertices(&(weld_request){{positions, 3}, 5, .tolerance = tolerance}, NULL);
        assert_memory_equal(points, ((uint32_t[]){0, 1, 2, 3, 0}), 5 * sizeof *points);
        free(points);
    }
    assert_int_equal(count_points((weld_request){{positions, 3}, 0, .tolerance = WELD_STORED}), 0);
}

static void normals_uvs_and_instances_keep_copies_apart(void **state) {
    (void)state;
    const float positions[12] = {0}, normals[] = {0, 0, 1, 0.001f, 0, 1, 0.02f, 0, 1, 0, 0, 1};
    const float uvs[] = {0, 0, 0, 0, 0, 0, 0, 1e-9f};
    assert_int_equal(count_points((weld_request){{positions, 3}, 4, .tolerance = WELD_COMPUTED}), 1);
    assert_int_equal(count_points((weld_request){{positions, 3}, 4, WELD_COMPUTED, .normals = {normals, 3}}), 2);
    assert_int_equal(count_points((weld_request){{positions, 3}, 4, WELD_EXACT, .normals = {normals, 3}}), 3);
    assert_int_equal(count_points((weld_request){{positions, 3}, 4, WELD_COMPUTED, .uvs = {uvs, 2}}), 2);
    assert_int_equal(count_points((weld_request){{positions, 3}, 4, WELD_COMPUTED, .instance_vertices = 2}), 2);
}

static void wide_rows_differ_in_any_of_their_bytes(void **state) {
    (void)state;
    enum { WORDS = 150 };
    uint32_t rows[6][WORDS] = {[1][0] = 1, [2][64] = 1, [3][WORDS - 1] = 1, [4][64] = 1}, ids[6];
    assert_int_equal(distinct_rows(rows, 6, sizeof *rows, ids), 4);
    assert_memory_equal(ids, ((uint32_t[]){0, 1, 2, 3, 2, 0}), sizeof ids);
}

static size_t count_borders(const shape *base, bool across_hard_edges) {
    const indexed_triangles triangles = mesh_triangles(base->mesh);
    fans found = fans_find(&triangles, DMAT3_IDENTITY, shape_weld(base, triangles.positions, across_hard_edges));
    size_t count = 0;
    for (size_t i = 0; i < triangles.vertex_count; i++)
        count += found.at[i].border;
    fans_free(&found);
    return count;
}

static void fans_close_across_seams_and_hard_edges_but_not_at_a_border(void **state) {
    (void)state;
    shape *sphere = shape_generate(&(shape_spec){SHAPE_SPHERE, .radius = 1, .segments = {12, 6}});
    shape *plane = shape_generate(&(shape_spec){SHAPE_PLANE, .size = {2, 2}, .segments = {4, 4}});
    shape *cube = shape_generate(&(shape_spec){SHAPE_CUBE, .size = {1, 1, 1}, .segments = {1, 1}});
    assert_int_equal(count_borders(sphere, false), 0);
    assert_int_equal(count_borders(plane, false), 16);
    assert_int_equal(count_borders(cube, false), 24);
    assert_int_equal(count_borders(cube, true), 0);
    shape_destroy(sphere);
    shape_destroy(plane);
    shape_destroy(cube);
}

static void a_fan_lists_its_corners_in_order_without_collapsed_triangles(void **state) {
    (void)state;
    const uint32_t indices[] = {0, 1, 2, 0, 4, 1, 4, 2, 3}, welds[] = {0, 1, 2, 3, 0};
    fan_corners lists = fans_list_corners(indices, 3, welds, 4);
    assert_memory_equal(lists.first, ((uint32_t[]){0, 2, 3, 5, 6}), 5 * sizeof(uint32_t));
    assert_memory_equal(lists.corners, ((uint32_t[]){0, 6, 1, 2, 7, 8}), 6 * sizeof(uint32_t));
    free(lists.first);
    free(lists.corners);
}

/* At the origin, a face towards +Z with an area of 2 and an angle of 90 degrees meets one towards +Y with an area of 1
 * and an angle of 45. The third has no area. */
static void each_weighting_has_its_closed_form(void **state) {
    (void)state;
    const float positions[] = {0, 0, 0, 2, 0, 0, 0, 2, 0, 1, 0, 1};
    const indexed_triangles triangles = {(const uint32_t[]){0, 1, 2, 1, 0, 3, 0, 1, 1}, 3, 4, {positions, 3}};
    const dvec3 want[] = {[WEIGHTING_AREA] = {0, 1, 2},
                          [WEIGHTING_ANGLE] = {0, 45, 90},
                          [WEIGHTING_UNIFORM] = {0, 1, 1},
                          [WEIGHTING_MAX] = {0, 2.0 / (4 * 2), 4.0 / (4 * 4)}};
    for (normal_weighting weighting = WEIGHTING_AREA; weighting <= WEIGHTING_MAX; weighting++) {
        dvec3 *sums = face_normal_sums(&triangles, DMAT3_IDENTITY, NULL, weighting);
        assert_near(dvec3_angle(sums[0], want[weighting]), 0, 1e-12);
        free(sums);
    }
    fans found = fans_find(&triangles, DMAT3_IDENTITY,
                           weld_vertices(&(weld_request){triangles.positions, 4, .tolerance = WELD_EXACT}, NULL));
    assert_near(dvec3_angle(dvec3_load(found.at[0].normal), want[WEIGHTING_AREA]), 0, FP32_DEGREES);
    assert_near(found.at[0].spread, atan(2) * DEGREES_PER_RADIAN, FP32_DEGREES);
    fans_free(&found);
}

static void the_weights_of_max_are_exact_on_a_sphere(void **state) {
    (void)state;
    shape *sphere = shape_generate(&(shape_spec){SHAPE_SPHERE, .radius = 1, .segments = {9, 7}});
    const indexed_triangles triangles = mesh_triangles(sphere->mesh);
    uint32_t *welds = shape_weld(sphere, triangles.positions, false);
    dvec3 *sums = face_normal_sums(&triangles, DMAT3_IDENTITY, welds, WEIGHTING_MAX);
    for (size_t i = 0; i < triangles.vertex_count; i++)
        assert_near(dvec3_angle(sums[welds[i]], strided_vector(triangles.positions, i)), 0, FP32_DEGREES);
    free(sums);
    free(welds);
    shape_destroy(sphere);
}

static dvec3 random_direction(uint64_t *seed, double least_z) {
    double x = random_between(seed, -1, 1), y = random_between(seed, -1, 1);
    return dvec3_normalize((dvec3){x, y, random_between(seed, least_z, 1)});
}

static void the_cone_of_the_axes_is_their_octant(void **state) {
    (void)state;
    const dvec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    uint64_t seed = 1;
    for (int i = 0; i < 500; i++) {
        dvec3 direction = random_direction(&seed, 0.01);
        assert_near(dvec3_angle(normal_cone_nearest(axes, 3, direction), dvec3_max(direction, (dvec3){0})), 0, 1e-9);
    }
}

/* The nearest point of a convex cone is the one from which no edge of the cone leads closer. */
static void a_cone_holds_every_mean_and_nothing_in_it_is_nearer(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (size_t i = 0; i < 1000; i++) {
        dvec3 normals[8], mean = {0};
        size_t count = 1 + i % COUNT_OF(normals);
        for (size_t k = 0; k < count; k++) {
            normals[k] = random_direction(&seed, 0.3);
            mean = dvec3_add_scaled(mean, normals[k], random_between(&seed, 0, 1));
        }
        assert_near(dvec3_angle(normal_cone_nearest(normals, count, dvec3_normalize(mean)), mean), 0, 1e-9);
        dvec3 direction = random_direction(&seed, 0), nearest = normal_cone_nearest(normals, count, direction);
        for (size_t k = 0; dvec3_dot(nearest, direction) > 0 && k < count; k++)
            assert_true(dvec3_dot(normals[k], dvec3_reject(direction, nearest)) < 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_tolerance_closes_its_own_kind_of_seam),
        cmocka_unit_test(what_is_not_finite_joins_nothing_finite_and_leaves_the_cells_alone),
        cmocka_unit_test(normals_uvs_and_instances_keep_copies_apart),
        cmocka_unit_test(wide_rows_differ_in_any_of_their_bytes),
        cmocka_unit_test(fans_close_across_seams_and_hard_edges_but_not_at_a_border),
        cmocka_unit_test(a_fan_lists_its_corners_in_order_without_collapsed_triangles),
        cmocka_unit_test(each_weighting_has_its_closed_form),
        cmocka_unit_test(the_weights_of_max_are_exact_on_a_sphere),
        cmocka_unit_test(the_cone_of_the_axes_is_their_octant),
        cmocka_unit_test(a_cone_holds_every_mean_and_nothing_in_it_is_nearer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
