#include "support.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "geometry/mesh/mikktspace.h"
#include "geometry/model/import.h"

static char folder[] = "/tmp/norma-import-XXXXXX";
static const char *const written[] = {"a.obj", "a.mtl", "a.gltf", "a.bin", "map.png"};

static int enter_folder(void **state) {
    (void)state;
    return !mkdtemp(folder) || chdir(folder);
}

static int remove_folder(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof written / sizeof *written; i++)
        unlink(written[i]);
    return rmdir(folder);
}

static void save(const char *name, const char *contents) {
    error err;
    assert_true(file_write(name, contents, strlen(contents), &err));
}

static void assert_direction(const float *got, double x, double y, double z) {
    assert_near(dvec3_angle(dvec3_load(got), (dvec3){x, y, z}), 0, 1e-4);
}

/* Two triangles at the origin, with corner angles of 90 and 45 degrees there, whose u runs along x and along x + y. */
static void tangents_are_weighted_by_corner_angle(void **state) {
    (void)state;
    const mesh_vertex vertices[] = {{{0, 0, 0}, {0, 0, 1}, {0, 0}, {0}},
                                    {{1, 0, 0}, {0, 0, 1}, {1, 0}, {0}},
                                    {{0, 1, 0}, {0, 0, 1}, {0, 1}, {0}},
                                    {{-5, 5, 0}, {0, 0, 1}, {-5, 10}, {0}}};
    float tangents[6][4];
    mikktspace_generate(vertices, 4, (const uint32_t[]){0, 1, 2, 0, 2, 3}, 2, tangents);
    assert_direction(tangents[0], 2 + M_SQRT1_2, M_SQRT1_2, 0);
    assert_memory_equal(tangents[0], tangents[3], sizeof tangents[0]);
    assert_direction(tangents[1], 1, 0, 0);
    assert_direction(tangents[5], 1, 1, 0);
    assert_near(tangents[0][3], 1, 0);
}

static void mirrored_uvs_split_a_vertex(void **state) {
    (void)state;
    save("a.obj", "v 0 0 0\nv 0 1 0\nv 1 0 0\nv -1 0 0\nvt 0 0\nvt 0 1\nvt 1 0\nf 1/1 3/3 2/2\nf 1/1 2/2 4/3\n");
    error err;
    mesh *geometry = mesh_load(&(mesh_request){"a.obj", .need_normal_maps = true}, NULL, &err);
    assert_int_equal(geometry->vertex_count, 6);
    for (int corner = 0; corner < 6; corner++) {
        const mesh_vertex *vertex = &geometry->vertices[geometry->indices[corner]];
        assert_direction(vertex->normal, 0, 0, 1);
        assert_direction(vertex->tangent, corner < 3 ? 1 : -1, 0, 0);
        assert_near(vertex->tangent[3], corner < 3 ? 1 : -1, 0);
    }
    mesh_destroy(geometry);
}

static const char mirrored_gltf[] =
    "{\"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"scale\": [-2, 1, 1], \"children\": [1]},"
    " {\"mesh\": 0, \"translation\": [1, 0, 0]}],"
    " \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0, \"NORMAL\": 1, \"TANGENT\": 2}}]}],"
    " \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"},"
    " {\"bufferView\": 0, \"byteOffset\": 12, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"},"
    " {\"bufferView\": 0, \"byteOffset\": 24, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC4\"}],"
    " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 120, \"byteStride\": 40}], \"buffers\": [{\"uri\": "
    "\"a.bin\"}]}";
static const float interleaved[3][10] = {
    {0, 0, 0, 0.6f, 0, 0.8f, 0, 1, 0, 1}, {1, 0, 0, 0.6f, 0, 0.8f, 0, 1, 0, 1}, {0, 1, 0, 0.6f, 0, 0.8f, 0, 1, 0, 1}};

static void a_mirrored_node_keeps_its_front_and_its_supplied_tangents(void **state) {
    (void)state;
    error err;
    save("a.gltf", mirrored_gltf);
    assert_true(file_write("a.bin", interleaved, sizeof interleaved, &err));
    mesh *geometry = mesh_load(&(mesh_request){.path = "a.gltf"}, NULL, &err);
    dvec3 p[3];
    for (int c = 0; c < 3; c++)
        p[c] = dvec3_load(geometry->vertices[geometry->indices[c]].position);
    assert_near(p[0].x, -2, 0);
    assert_near(dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0])).z, 2, 0);
    assert_direction(geometry->vertices[0].normal, -0.3, 0, 0.8);
    assert_direction(geometry->vertices[0].tangent, 0, 1, 0);
    assert_near(geometry->vertices[0].tangent[3], -1, 0);
    mesh_destroy(geometry);
}

static void assert_refused(const char *path, const char *words) {
    error err;
    assert_null(mesh_load(&(mesh_request){path, {"scene.yaml", 2, 1}, .need_normal_maps = true}, NULL, &err));
    assert_contains(error_describe(&err).text, "scene.yaml:2:1: error: ");
    assert_contains(error_describe(&err).text, words);
}

static void damaged_and_missing_models_are_named(void **state) {
    (void)state;
    error err;
    assert_refused("gone.obj", "'gone.obj'");
    for (size_t length = 0; length < strlen(mirrored_gltf); length += 7) {
        assert_true(file_write("a.gltf", mirrored_gltf, length, &err));
        assert_refused("a.gltf", "'a.gltf'");
    }
    save("a.gltf", mirrored_gltf);
    assert_true(file_write("a.bin", interleaved, sizeof interleaved - 1, &err));
    assert_refused("a.gltf", "a.bin");
    unlink("a.bin");
    assert_refused("a.gltf", "needs 'a.bin'");
    save("a.obj", "v 0 0 0\nv 0 1 0\nv 1 0 0\nf 1 2 9\n");
    assert_refused("a.obj", "'a.obj'");
}

static void only_the_normal_map_is_indispensable(void **state) {
    (void)state;
    error err;
    save("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 0 1 0\nv 1 0 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    save("a.mtl", "newmtl m\nmap_Kd gone.png\n");
    messages said = {0};
    mesh *geometry = mesh_load(&(mesh_request){"a.obj", .need_normal_maps = true}, &said, &err);
    assert_non_null(geometry);
    assert_contains(said.items[0], "gone.png");
    messages_free(&said);
    mesh_destroy(geometry);
    save("a.mtl", "newmtl m\nnorm map.png\n");
    assert_refused("a.obj", "'map.png' is missing");
    assert_true(image_write_png(&(image){1, 1, 3, IMAGE_U8, .data = (uint8_t[]){128, 128, 255}}, "map.png", &err));
    save("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 0 1 0\nv 1 0 0\nf 1 2 3\n");
    assert_refused("a.obj", "no UVs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tangents_are_weighted_by_corner_angle),
        cmocka_unit_test(mirrored_uvs_split_a_vertex),
        cmocka_unit_test(a_mirrored_node_keeps_its_front_and_its_supplied_tangents),
        cmocka_unit_test(damaged_and_missing_models_are_named),
        cmocka_unit_test(only_the_normal_map_is_indispensable),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
