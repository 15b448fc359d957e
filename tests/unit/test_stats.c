#include "support.h"

#include <stdlib.h>

#include "base/measure/stats.h"

enum { COUNT = 40000 };
static float got[COUNT][4], want[COUNT][3], angles[COUNT];
static uint8_t excluded[COUNT];

static samples tilted_by(const double *degrees, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double radians = degrees[i] / DEGREES_PER_RADIAN;
        dvec3_store(got[i], (dvec3){2 * sin(radians), 0, 2 * cos(radians)});
        dvec3_store(want[i], (dvec3){0, 0, 1});
        excluded[i] = EXCLUDED_NOT;
    }
    return (samples){count, (const float(*)[4])got, (const float(*)[3])want, excluded, angles, NULL};
}

static void angles_are_resolved_from_tiny_to_opposite(void **state) {
    (void)state;
    const double degrees[] = {1e-7, 0.01, 2.8, 2.9, 90, 179.99};
    samples set = tilted_by(degrees, 6);
    stats figures = stats_measure(&set, 1);
    for (int i = 0; i < 6; i++)
        assert_near(angles[i], degrees[i], 3e-7 * degrees[i]);
    assert_int_equal(figures.over, 4);
    assert_int_equal(figures.worst, 5);
    assert_near(figures.shortest, 2, 1e-6);
}

static void invalid_normals_score_180_and_excluded_ones_nothing(void **state) {
    (void)state;
    samples set = tilted_by((double[]){10, 10, 10, 10, 10}, 5);
    got[0][0] = NAN;
    got[1][0] = got[1][2] = 0;
    got[2][1] = INFINITY;
    excluded[3] = EXCLUDED_TEAR;
    stats figures = stats_measure(&set, 1);
    assert_int_equal(figures.invalid, 3);
    assert_int_equal(figures.count, 4);
    assert_int_equal(figures.excluded_by[EXCLUDED_TEAR], 1);
    assert_near(figures.sum, 550, 1e-4);
    assert_near(figures.p99, 180, 0);
}

static int ascending(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void percentiles_are_nearest_rank_across_joined_sets(void **state) {
    (void)state;
    static double degrees[COUNT];
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT; i++)
        degrees[i] = pow(10, random_between(&seed, -5, 2));
    samples all = tilted_by(degrees, COUNT);
    samples sets[2] = {all, {COUNT - 777, all.got + 777, all.want + 777, NULL, angles + 777, NULL}};
    sets[0].count = 777;
    stats each[2] = {stats_measure(&sets[0], 1), stats_measure(&sets[1], 1)};
    stats joined = stats_join(sets, each, 2);
    qsort(angles, COUNT, sizeof *angles, ascending);
    assert_near(joined.p50, angles[19999], 0);
    assert_near(joined.p95, angles[37999], 0);
    assert_near(joined.p99, angles[39599], 0);
    assert_near(joined.max, angles[COUNT - 1], 0);
}

static void a_percentile_is_nearest_rank_and_leaves_out_nan(void **state) {
    (void)state;
    const float some[] = {3.5f, NAN, 0, 180, 3.4999f, NAN};
    assert_near(stats_percentile(some, 6, 25), 0, 0);
    assert_near(stats_percentile(some, 6, 50), 3.4999f, 0);
    assert_near(stats_percentile(some, 6, 51), 3.5f, 0);
    assert_near(stats_percentile(some, 6, 98), 180, 0);
    assert_true(isnan(stats_percentile(some + 1, 1, 50)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(angles_are_resolved_from_tiny_to_opposite),
        cmocka_unit_test(invalid_normals_score_180_and_excluded_ones_nothing),
        cmocka_unit_test(percentiles_are_nearest_rank_across_joined_sets),
        cmocka_unit_test(a_percentile_is_nearest_rank_and_leaves_out_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
