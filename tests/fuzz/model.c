/* The input is a model in one of the formats that norma reads itself, which its first byte tells. What follows a form
 * feed in an OBJ is its material library. */
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "fuzz.h"
#include "geometry/model/import.h"

static char folder[] = "/tmp/norma-fuzz-XXXXXX";
static char obj[64], mtl[64], ply[64], gltf[64];

static void remove_files(void) {
    unlink(obj);
    unlink(mtl);
    unlink(ply);
    unlink(gltf);
    rmdir(folder);
}

static void name_files(void) {
    if (!mkdtemp(folder) || atexit(remove_files))
        abort();
    snprintf(obj, sizeof obj, "%s/a.obj", folder);
    snprintf(mtl, sizeof mtl, "%s/a.mtl", folder);
    snprintf(ply, sizeof ply, "%s/a.ply", folder);
    snprintf(gltf, sizeof gltf, "%s/a.gltf", folder);
}

static void save(const char *path, const uint8_t *bytes, size_t size) {
    FILE *stream = fopen(path, "wb");
    if (!stream || fwrite(bytes, 1, size, stream) != size || fclose(stream))
        abort();
}

/* A few bytes can ask for millions of vertices, which is allowed, but too slow to complete here. */
static bool check_stored(const model *asset) {
    size_t vertices = 0;
    for (size_t m = 0; m < asset->mesh_count; m++) {
        const model_mesh *part = &asset->meshes[m];
        for (size_t i = 0; i < 3 * part->triangle_count; i++)
            assert(part->indices[i] < part->vertex_count);
        vertices += part->vertex_count + part->triangle_count;
    }
    return vertices * asset->instances.count < 100000;
}

static void load(mesh_request request) {
    error err = {0};
    mesh *geometry = mesh_load(&request, NULL, &err);
    require_outcome(geometry, &err);
    for (size_t i = 0; geometry && i < 3 * geometry->triangle_count; i++)
        assert(geometry->indices[i] < geometry->vertex_count);
    mesh_destroy(geometry);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!size)
        return 0;
    if (!obj[0])
        name_files();
    const char *path = bytes[0] == '{' ? gltf : bytes[0] == 'p' ? ply : obj;
    const uint8_t *library = path == obj ? memchr(bytes, '\f', size) : NULL, *end = library ? library : bytes + size;
    save(path, bytes, (size_t)(end - bytes));
    save(mtl, end, (size_t)(bytes + size - end));
    /* Version 1 goes to assimp, which is not norma's to fuzz. */
    if (path == gltf && !memmem(bytes, size, "{\"asset\":{\"version\":\"2.0\"},", 27))
        return 0;
    error err = {0};
    model *asset = model_read_any(path, (location){0}, &err);
    require_outcome(asset, &err);
    if (asset && check_stored(asset)) {
        load((mesh_request){.path = path, .pose = {path == gltf ? "0" : NULL, 0.5}, .with_streams = true});
        load((mesh_request){.path = path, .shader_skins = true, .shader_morphs = true, .shader_instances = true});
    }
    model_destroy(asset);
    return 0;
}
