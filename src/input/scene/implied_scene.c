/* The scenes that stand for `norma check water.vert` and `norma derive waves.glsl`. */
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/suggest.h"
#include "input/scene/sections.h"

/* Matrix faults hide at the identity, so the other poses shear, scale unevenly and translate, and one mirrors.
 * The last two turn and stretch a ground within its own plane, whose up is Y or Z. */
static const char *const pose_names[] = {"identity", "skewed", "mirrored", "level", "level-z"};
static const char *const pose_transforms[] = {
    "{}", "{matrix: [[1.5, 0.6, 0.7, 0.7], [-0.2, 0.9, 0.5, -0.4], [0.3, -0.1, 1.1, 0.9], [0, 0, 0, 1]]}",
    "{matrix: [[-1.5, 0.6, 0.7, 0.7], [0.2, 0.9, 0.5, -0.4], [-0.3, -0.1, 1.1, 0.9], [0, 0, 0, 1]]}",
    "{matrix: [[1.2, 0, 0.7, 0.7], [0, 1, 0, 0], [-0.6, 0, 0.8, 0.9], [0, 0, 0, 1]]}",
    "{matrix: [[1.2, 0.7, 0, 0.7], [-0.6, 0.8, 0, 0.9], [0, 0, 1, 0], [0, 0, 0, 1]]}"};

static const node *parse(reader *r, const char *yaml, const char *origin) {
    const node *parsed = r->failed ? NULL : node_parse(yaml, strlen(yaml), origin, false, r->pool, r->err);
    r->failed = !parsed;
    return parsed ? parsed : node_new(r->pool, NODE_SCALAR, NULL, (location){0});
}

static const node *with_text(reader *r, const node *root, const char *path, const char *value, const char *origin) {
    location at = {.file = origin};
    return value ? override_path(r, root, path, node_new(r->pool, NODE_SCALAR, value, at), at) : root;
}

static const node *one_object(reader *r, const char *path, const scene_overrides *overrides) {
    const node *root = parse(r, "objects: [{name: object, shape: plane}]", path);
    if (overrides->shape)
        root = override_path(r, root, "objects.0.shape", parse(r, overrides->shape, "--shape"), root->at);
    return root;
}

const node *implied_displacement_scene(reader *r, const char *path, const scene_overrides *overrides) {
    return with_text(r, one_object(r, path, overrides), "objects.0.displace.file", path, path);
}

static const node *pose_variants(reader *r, const char *path, const char *poses) {
    const node *variants = node_new(r->pool, NODE_LIST, NULL, (location){.file = path});
    while (*(poses += strspn(poses, ", ")) && !r->failed) {
        const char *name = arena_copy(r->pool, poses, strcspn(poses, ", "));
        size_t pose = 0;
        while (pose < COUNT_OF(pose_names) && strcasecmp(name, pose_names[pose]) != 0)
            pose++;
        if (pose == COUNT_OF(pose_names)) {
            reader_fail(r, (location){.file = "--poses"}, "there is no pose '%s'; %s", name,
                        suggest(name, pose_names, COUNT_OF(pose_names)).text);
            break;
        }
        const char *yaml =
            arena_format(r->pool, "{name: %s, set: {objects.0.parent: %s}}", pose_names[pose], pose_transforms[pose]);
        variants = node_with_member(r->pool, variants, variants->count, (node_member){.value = parse(r, yaml, path)});
        poses += strlen(name);
    }
    if (!variants->count)
        reader_fail(r, (location){.file = "--poses"}, "name at least one of identity, skewed and mirrored");
    return variants;
}

const node *implied_shader_scene(reader *r, const char *path, const scene_overrides *overrides) {
    const node *root = with_text(r, one_object(r, path, overrides), "title", path_base_name(path), path);
    root = with_text(r, root, "objects.0.shader.vertex", path, path);
    root = with_text(r, root, "objects.0.shader.entry", overrides->entry, "--entry");
    root = with_text(r, root, "objects.0.shader.fragment", overrides->fragment, "--fragment");
    root = with_text(r, root, "objects.0.shader.normal", overrides->normal, "--normal");
    root = with_text(r, root, "objects.0.shader.space", overrides->space, "--space");
    const node *binds = node_new(r->pool, NODE_MAP, NULL, (location){.file = "--bind"});
    for (size_t i = 0; i < overrides->binds.count; i++) {
        const char *bind = overrides->binds.items[i], *equals = strchr(bind, '=');
        if (!equals || equals == bind) {
            reader_fail(r, (location){.file = "--bind"}, "write '%s' as YOURS=NORMA'S, such as aPos=position", bind);
            break;
        }
        const node_member member = {.key = arena_copy(r->pool, bind, (size_t)(equals - bind)),
                                    .at = binds->at,
                                    .value = node_new(r->pool, NODE_SCALAR, equals + 1, binds->at)};
        size_t place = 0; /* the last of two for one name counts */
        while (place < binds->count && strcmp(binds->members[place].key, member.key) != 0)
            place++;
        binds = node_with_member(r->pool, binds, place, member);
    }
    root = override_path(r, root, "objects.0.shader.bind", binds, binds->at);
    const node *variants = pose_variants(r, path, overrides->poses ? overrides->poses : "identity,skewed,mirrored");
    return override_path(r, root, "variants", variants, root->at);
}
