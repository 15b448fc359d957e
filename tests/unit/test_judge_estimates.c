/* The judge's rules for draws whose reference is not exact: skins, morphs, 8-bit heights and stored normals. */
#include "support.h"

#include <stdlib.h>

#include "analysis/judge/judge.h"
#include "base/thresholds/judge.h"
#include "plane_fixture.h"

static vec4_array got[VERTICES];

/* The first cause, or "none". */
static const char *cause_found(fixture *f, bool strict) {
    float angles[VERTICES];
    const judge_opts opts = {&f->draw, f->surface, &fixture_camera, .tolerance = 1, .strict = strict, .by_user = true};
    judgement found = judge_vertices(&opts, (const vec4_array *)got, angles);
    explanation said = {0};
    judge_explain(&opts, &found, &said);
    const char *id = said.causes.count ? cause_ids[said.causes.items[0].id] : "none";
    explanation_free(&said);
    judgement_free(&found);
    return id;
}

static void give_all(const float (*normals)[3]) {
    for (size_t i = 0; i < VERTICES; i++)
        dvec3_store(got[i], dvec3_load(normals[i]));
}

/* The normal of a ramp that climbs along x at this angle. */
static void give_ramp(double degrees) {
    for (size_t i = 0; i < VERTICES; i++)
        dvec3_store(got[i], (dvec3){-sin(degrees / DEGREES_PER_RADIAN), 0, cos(degrees / DEGREES_PER_RADIAN)});
}

static void stock_skinning_passes_unless_the_judge_is_strict(void **state) {
    (void)state;
    fixture *f = fixture_on_plane("p = mat3(second.x * bones[0] + second.y * bones[1]) * p;", 0);
    for (size_t i = 0; i < 8; i++)
        f->bones[i / 4][5 * (i % 4)] = 1;
    f->bones[1][0] = f->bones[1][10] = cos(0.5); /* a turn about Y */
    f->bones[1][2] = sin(0.5);
    f->bones[1][8] = -sin(0.5);
    for (size_t i = 0; i < VERTICES; i++) {
        f->second[i][0] = (float)(fixture_position(f, i).x + 1) / 2;
        f->second[i][1] = 1 - f->second[i][0];
    }
    const surface_facts *facts = fixture_confirm(f);
    give_all((const float(*)[3])facts->want);
    assert_string_equal(cause_found(f, true), "none");
    give_all((const float(*)[3])facts->weights_held[0]);
    assert_string_equal(cause_found(f, false), "none");
    assert_string_equal(cause_found(f, true), "weights-ignored");
    give_ramp(0);
    assert_string_equal(cause_found(f, false), "stale");
    fixture_release(f);
}

static void a_morphed_normal_may_fall_short_by_a_share_of_its_turn(void **state) {
    (void)state;
    const double turn = 30, allowed = 1 + BLENDING_SLACK * turn;
    fixture *f = fixture_on_plane("p.z += lift;", 0);
    for (size_t i = 0; i < VERTICES; i++)
        f->lift[i] = (float)(fixture_position(f, i).x * tan(turn / DEGREES_PER_RADIAN));
    assert_int_equal(fixture_confirm(f)->basis, BASIS_HYBRID);
    give_ramp(turn - allowed + 0.1);
    assert_string_equal(cause_found(f, false), "none");
    assert_string_not_equal(cause_found(f, true), "none");
    give_ramp(turn - allowed - 0.1);
    assert_string_not_equal(cause_found(f, false), "none");
    fixture_release(f);
}

static void normals_may_not_follow_the_steps_of_eight_bits(void **state) {
    (void)state;
    fixture *f = fixture_on_plane("p.z = k * texture(heights, uv).r;", 2);
    for (size_t i = 0; i < (size_t)MAP_SIDE * MAP_SIDE; i++)
        ((uint8_t *)f->heights->data)[i] = (uint8_t)(100 + 40 * (i % MAP_SIDE) / MAP_SIDE);
    const surface_facts *facts = fixture_confirm(f);
    assert_int_equal(facts->basis, BASIS_SMOOTHED);
    give_all((const float(*)[3])facts->want);
    assert_string_equal(cause_found(f, false), "none");
    give_all((const float(*)[3])facts->exact);
    assert_string_equal(cause_found(f, false), "heights-quantised");
    fixture_release(f);
}

static void stored_normals_that_are_not_the_triangles_may_not_be_handed_on(void **state) {
    (void)state;
    shape *plane = fixture_plane();
    mesh *moved = mesh_create(VERTICES, plane->mesh->triangle_count);
    memcpy(moved->vertices, plane->mesh->vertices, VERTICES * sizeof *moved->vertices);
    memcpy(moved->indices, plane->mesh->indices, moved->triangle_count * sizeof(uint32_t[3]));
    shape_destroy(plane);
    for (size_t i = 0; i < VERTICES; i++)
        moved->vertices[i].position[2] = moved->vertices[i].position[0] * (float)tan(20 / DEGREES_PER_RADIAN);
    fixture *f = fixture_on(shape_from_mesh(moved), "", 0);
    assert_int_equal(fixture_confirm(f)->triangles_because, BECAUSE_NORMALS_ARE_WRONG);
    give_ramp(20);
    assert_string_equal(cause_found(f, false), "none");
    give_ramp(0);
    assert_string_equal(cause_found(f, false), "stale");
    fixture_release(f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stock_skinning_passes_unless_the_judge_is_strict),
        cmocka_unit_test(a_morphed_normal_may_fall_short_by_a_share_of_its_turn),
        cmocka_unit_test(normals_may_not_follow_the_steps_of_eight_bits),
        cmocka_unit_test(stored_normals_that_are_not_the_triangles_may_not_be_handed_on),
    };
    return cmocka_run_group_tests(tests, fixture_open_gl, fixture_close_gl);
}
