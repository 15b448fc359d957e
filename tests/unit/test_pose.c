/* Skins, morphs, animations and instances of one triangle, against values worked out from the glTF specification. */
#include "support.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "geometry/model/import.h"

static char folder[] = "/tmp/norma-pose-XXXXXX";
static error err;

#define R ((float)M_SQRT1_2)
static const struct {
    const char *type;
    int count;
    float values[32];
} accessors[] = {
    [0] = {"VEC3", 3, {0, 0, 0, 1, 0, 0, 0, 1, 0}},              /* positions */
    [1] = {"VEC3", 3, {0, 0, 1, 0, 0, 1, 0, 0, 1}},              /* normals, and offsets along z */
    [2] = {"VEC4", 3, {0, 9, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0}},     /* joints; the 9 has no weight */
    [3] = {"VEC4", 3, {1, 0, 0, 0, 1, 0, 0, 0, .5f, .5f, 0, 0}}, /* weights */
    [4] = {"MAT4", 2, {1, [5] = 1, [10] = 1, [15] = 1, 1, [21] = 1, [26] = 1, [28] = -1, [31] = 1}},
    [5] = {"SCALAR", 2, {1, 3}},                    /* times */
    [6] = {"VEC4", 2, {0, 0, 0, 1, 0, 0, -R, -R}},  /* a quarter turn about z, the long way round */
    [7] = {"SCALAR", 6, {9, 0, 2, 1, 1, 9}},        /* cubic keys: 0 leaving at 2, 1 reached at 1 */
    [8] = {"VEC2", 3, {0, .25f, 1, .25f, 0, .75f}}, /* UVs */
    [9] = {"VEC3", 3, {1, 0, 0, 1, 0, 0, 1, 0, 0}}, /* offsets along x */
    [10] = {"SCALAR", 3, {10, 11, 12}},
    [11] = {"VEC3", 2, {0, 0, 0, 0, 0, 5}},
};

static int enter_folder(void **state) {
    (void)state;
    float bytes[COUNT_OF(accessors)][32];
    for (size_t i = 0; i < COUNT_OF(accessors); i++)
        memcpy(bytes[i], accessors[i].values, sizeof bytes[i]);
    return !mkdtemp(folder) || chdir(folder) || !file_write("a.bin", bytes, sizeof bytes, &err);
}

static int remove_folder(void **state) {
    (void)state;
    return unlink("a.bin") || unlink("a.gltf") || rmdir(folder);
}

/* `members` are JSON with single quotes. */
static mesh *load(const char *members, mesh_request request) {
    text json = {0};
    text_format(&json,
                "{%s, 'buffers': [{'uri': 'a.bin'}], 'bufferViews': [{'buffer': 0, 'byteLength': %zu}], 'accessors': [",
                members, COUNT_OF(accessors) * 128);
    for (size_t i = 0; i < COUNT_OF(accessors); i++)
        text_format(&json, "%s{'bufferView': 0, 'byteOffset': %zu, 'componentType': 5126, 'type': '%s', 'count': %d}",
                    i ? "," : "", 128 * i, accessors[i].type, accessors[i].count);
    text_add(&json, "]}");
    for (char *quote = json.chars; (quote = strchr(quote, '\''));)
        *quote = '"';
    assert_true(file_write("a.gltf", json.chars, json.length, &err));
    free(json.chars);
    request.path = "a.gltf";
    mesh *geometry = mesh_load(&request, NULL, &err);
    return geometry;
}

#define assert_at(got, ...) assert_near(dvec3_distance(dvec3_load(got), (dvec3){__VA_ARGS__}), 0, 1e-6)

static const float *row(const mesh *geometry, const char *name, size_t index) {
    const mesh_stream *found = mesh_find_stream(geometry, name);
    assert_non_null(found);
    return found->values + index * found->components;
}

#define SKINNED_MESH "{'primitives': [{'attributes': {'POSITION': 0, 'NORMAL': 1, 'JOINTS_0': 2, 'WEIGHTS_0': 3}}]}"
#define LIMB(interpolation)                                                                                            \
    "'scenes': [{'nodes': [0, 1]}], 'meshes': [" SKINNED_MESH "],"                                                     \
    "'nodes': [{'mesh': 0, 'skin': 0, 'scale': [7, 7, 7]}, {'translation': [0, 0, 2], 'children': [2]},"               \
    " {'translation': [1, 0, 0]}], 'skins': [{'joints': [1, 2], 'inverseBindMatrices': 4}],"                           \
    "'animations': [{'name': 'bend', 'channels': [{'sampler': 0, 'target': {'node': 2, 'path': 'rotation'}}],"         \
    " 'samplers': [{'input': 5, 'output': 6, 'interpolation': '" interpolation "'}]}]"

static void assert_limb_bent_by(const char *members, model_pose pose, double degrees) {
    mesh *geometry = load(members, (mesh_request){.pose = pose});
    double c = cos(degrees / DEGREES_PER_RADIAN), s = sin(degrees / DEGREES_PER_RADIAN);
    assert_at(geometry->vertices[1].position, 1, 0, 2);
    assert_at(geometry->vertices[2].position, (1 - c - s) / 2, (1 - s + c) / 2, 2);
    mesh_destroy(geometry);
}

static void joints_alone_place_a_skinned_mesh(void **state) {
    (void)state;
    assert_limb_bent_by(LIMB("LINEAR"), (model_pose){0}, 0);
    assert_limb_bent_by(LIMB("LINEAR"), (model_pose){"bend", 0}, 0);
    assert_limb_bent_by(LIMB("LINEAR"), (model_pose){"bend", 1.5}, 22.5);
    assert_limb_bent_by(LIMB("LINEAR"), (model_pose){"0", 8}, 90);
    assert_limb_bent_by(LIMB("STEP"), (model_pose){"0", 2.9}, 0);
    assert_limb_bent_by(LIMB("STEP"), (model_pose){"0", 3}, 90);
    assert_null(load(LIMB("STEP"), (mesh_request){.pose = {"run", 0}}));
    assert_contains(err.reason, "no animation 'run'; it has 0 ('bend')");
}

static void skins_share_one_list_of_joints(void **state) {
    (void)state;
    mesh *geometry =
        load("'scenes': [{'nodes': [0, 1, 2]}], 'meshes': [" SKINNED_MESH "],"
             "'nodes': [{'mesh': 0, 'translation': [0, 3, 0]}, {'mesh': 0, 'skin': 0}, {'mesh': 0, 'skin': 1},"
             " {'translation': [0, 0, 2]}, {}], 'skins': [{'joints': [3, 4]}, {'joints': [4, 3]}]",
             (mesh_request){.shader_skins = true});
    assert_int_equal(geometry->joint_count, 5);
    assert_near(geometry->joints[3].offset.z, 2, 0);
    assert_at(geometry->vertices[0].position, 0, 3, 0);
    assert_at(row(geometry, "skinIndex", 2), 4, 4, 4);
    assert_at(row(geometry, "skinWeight", 2), 1, 0, 0);
    assert_at(row(geometry, "skinIndex", 3), 0, 0, 0);
    assert_at(geometry->vertices[8].position, 0, 1, 0);
    assert_at(row(geometry, "skinIndex", 8), 2, 3, 2);
    assert_at(row(geometry, "skinWeight", 8), .5, .5, 0);
    mesh_destroy(geometry);
}

#define KEYED(node_members)                                                                                            \
    "'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0" node_members "}], 'meshes': [{'weights': [0.25],"               \
    " 'primitives': [{'attributes': {'POSITION': 0, 'NORMAL': 1}, 'targets': [{'POSITION': 1, 'NORMAL': 9}]}]}],"      \
    "'animations': [{'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'weights'}}],"                          \
    " 'samplers': [{'input': 5, 'output': 7, 'interpolation': 'CUBICSPLINE'}]}]"

static void assert_morphed_by(const char *members, model_pose pose, double weight) {
    mesh *geometry = load(members, (mesh_request){.pose = pose});
    assert_at(geometry->vertices[1].position, 1, 0, weight);
    assert_at(geometry->vertices[1].normal, weight / hypot(1, weight), 0, 1 / hypot(1, weight));
    mesh_destroy(geometry);
}

static void morph_weights_come_from_the_mesh_the_node_or_the_animation(void **state) {
    (void)state;
    assert_morphed_by(KEYED(""), (model_pose){0}, 0.25);
    assert_morphed_by(KEYED(", 'weights': [0.5]"), (model_pose){0}, 0.5);
    assert_morphed_by(KEYED(""), (model_pose){"0", 2}, 0.5 + 2 * (2 - 1) / 8.0);
    mesh *geometry = load(KEYED(", 'scale': [1, 1, 2]"), (mesh_request){.shader_morphs = true});
    assert_near(geometry->morph_weights[0], 0.25, 0);
    assert_at(geometry->vertices[1].position, 1, 0, 0);
    assert_at(row(geometry, "morphTarget0", 1), 0, 0, 2);
    assert_at(row(geometry, "morphNormal0", 1), 2, 0, 0);
    mesh_destroy(geometry);
}

static void instances_are_listed_or_applied_with_their_streams(void **state) {
    (void)state;
    const char *members = "'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0, 'scale': [2, 2, 2], 'extensions':"
                          " {'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 11, '_PHASE': 5}}}}],"
                          "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 8, 'COLOR_0': 9,"
                          " '_HEAT': 10}}]}]";
    mesh *geometry = load(members, (mesh_request){.with_streams = true});
    assert_int_equal(geometry->vertex_count, 6);
    assert_at(geometry->vertices[4].position, 2, 0, 10);
    assert_near(row(geometry, "uv", 5)[1], 0.75, 0);
    assert_near(geometry->vertices[5].uv[1], 0.25, 0);
    assert_at(row(geometry, "color", 5), 1, 0, 0);
    assert_near(*row(geometry, "heat", 5), 12, 0);
    assert_near(*row(geometry, "phase", 3), 3, 0);
    mesh_destroy(geometry);
    geometry = load(members, (mesh_request){.with_streams = true, .shader_instances = true});
    assert_int_equal(geometry->vertex_count, 3);
    assert_int_equal(geometry->instance_count, 2);
    assert_at(geometry->vertices[1].position, 1, 0, 0);
    assert_near(geometry->instances[1].offset.z, 10, 0);
    assert_true(mesh_find_stream(geometry, "phase")->per_instance);
    assert_near(*row(geometry, "phase", 1), 3, 0);
    mesh_destroy(geometry);
}

static void faults_name_the_attribute(void **state) {
    (void)state;
    assert_null(load("'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0, 'skin': 0}, {}], 'skins': [{'joints': [1]}],"
                     "'meshes': [" SKINNED_MESH "]",
                     (mesh_request){0}));
    assert_contains(err.reason, "JOINTS_0 of mesh 0 names joint 1 at vertex 1, out of range");
    assert_null(
        load("'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'WEIGHTS_0': 1}}]}]", (mesh_request){0}));
    assert_contains(err.reason, "WEIGHTS_0 of mesh 0: accessors[1] should be a VEC4");
    assert_null(load("'meshes': [{'primitives': [{'attributes': {'POSITION': 0, '_HEAT': 5}}]}]", (mesh_request){0}));
    assert_contains(err.reason, "_HEAT of mesh 0: accessors[5] has 2 elements where 3 are needed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joints_alone_place_a_skinned_mesh),
        cmocka_unit_test(skins_share_one_list_of_joints),
        cmocka_unit_test(morph_weights_come_from_the_mesh_the_node_or_the_animation),
        cmocka_unit_test(instances_are_listed_or_applied_with_their_streams),
        cmocka_unit_test(faults_name_the_attribute),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
