/* Each line of the input is an option's value, and its first letter says which option; `e` is an expectation. */
#include "fuzz.h"
#include "input/scene/sections.h"

static const char base_scene[] = "objects:\n"
                                 "  - {name: sea, shape: plane, displace: waves.glsl, uniforms: {time: 1}}\n"
                                 "  - {name: ball, shape: {type: sphere}, shader: ball.vert}\n"
                                 "lights: [{direction: [1, 2, 3]}]\n"
                                 "variants: [{name: forward, normals: forward, set: {image.size: 64}}]\n";

static void parse_expectation(const char *line, arena *pool) {
    error err = {0};
    reader r = {.pool = pool, .beside = "", .err = &err};
    expectation parsed;
    read_expectation(&r, node_new(pool, NODE_SCALAR, line, (location){.file = "expect"}), &parsed);
    require_outcome(!r.failed, &err);
    assert(r.failed || parsed.cause || (parsed.group && parsed.field && isfinite(parsed.bound)));
}

static void add_option(scene_overrides *overrides, char letter, const char *value, arena *pool) {
    switch (letter) {
    case 's': LIST_ADD(overrides->sets, value); break;
    case 'u': LIST_ADD(overrides->uniforms, value); break;
    case 'b': LIST_ADD(overrides->binds, value); break;
    case 't': overrides->tolerance = value; break;
    case 'h': overrides->shape = value; break;
    case 'n': overrides->normal = value; break;
    case 'c': overrides->space = value; break;
    case 'f': overrides->fragment = value; break;
    case 'p': overrides->poses = value; break;
    default: parse_expectation(value, pool);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    arena pool = {0};
    scene_overrides overrides = {0};
    char *rest = arena_copy(&pool, (const char *)bytes, size);
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (*line)
            add_option(&overrides, *line, line + 1, &pool);
    error errs[3] = {0};
    require_outcome(scene_parse(base_scene, strlen(base_scene), "scene.yaml", &overrides, &pool, &errs[0]), &errs[0]);
    require_outcome(scene_load("water.vert", &overrides, &pool, &errs[1]), &errs[1]);
    require_outcome(scene_for_displacement("waves.glsl", &overrides, &pool, &errs[2]), &errs[2]);
    free(overrides.sets.items);
    free(overrides.uniforms.items);
    free(overrides.binds.items);
    arena_free(&pool);
    return 0;
}
