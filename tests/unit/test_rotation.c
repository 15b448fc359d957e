#include "support.h"

#include "assets/compare/rotation.h"

enum { COUNT = 50 };

static dvec3 random_direction(uint64_t *seed, double spread) {
    double x = random_between(seed, -spread, spread), y = random_between(seed, -spread, spread);
    return dvec3_normalize((dvec3){x, y, 1});
}

/* Two reflections make a rotation by twice the angle between their planes. */
static dvec3 reflected(dvec3 a, dvec3 normal) { return dvec3_add_scaled(a, normal, -2 * dvec3_dot(a, normal)); }

static void any_rotation_is_recovered_from_a_narrow_bundle(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        dvec3 first = random_direction(&seed, 3), from[COUNT], to[COUNT];
        dvec3 second = round % 10 ? random_direction(&seed, 3) : dvec3_perpendicular(first);
        for (int i = 0; i < COUNT; i++) {
            from[i] = random_direction(&seed, 0.05);
            to[i] = dvec3_scale(reflected(reflected(from[i], first), second), 3);
        }
        rotation fitted = rotation_fit(from, to, COUNT);
        assert_near(fitted.degrees, 180 - fabs(180 - 2 * dvec3_angle(first, second)), 1e-5);
        assert_near(dvec3_dot(fitted.axis, first), 0, 1e-6);
        for (int i = 0; i < COUNT; i++)
            assert_near(dvec3_angle(dmat3_apply(fitted.matrix, from[i]), to[i]), 0, 1e-5);
    }
}

static void one_direction_gets_the_shortest_turn(void **state) {
    (void)state;
    rotation fitted = rotation_fit(&(dvec3){0, 0, 1}, &(dvec3){1, 0, 1}, 1);
    assert_near(fitted.degrees, 45, 1e-5);
    assert_near(fitted.axis.y, 1, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_rotation_is_recovered_from_a_narrow_bundle),
        cmocka_unit_test(one_direction_gets_the_shortest_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
