/* The audit of a model: each normal map with the meshes that use it, and then each mesh. */
#include <stdlib.h>
#include <string.h>

#include "assets/audit/area_weight.h"
#include "assets/audit/audit_state.h"
#include "assets/audit/map_findings.h"
#include "geometry/consistency/face_sides.h"

static audited_map *map_of(const audit_state *job, const model_material *material) {
    const model_image *source = material->normal.source;
    return !source ? NULL : &job->maps[source->unlisted ? job->map_count - 1 : (size_t)(source - job->asset->images)];
}

static const char *place_of_map(audit_state *job, const model_material *material) {
    return arena_format(&job->findings.pool, "%s, image '%s'", material->label, material->normal.source->name);
}

static void add_map_use(audit_state *job, mapped_mesh use) {
    audited_map *map = map_of(job, use.part.material);
    if (!map)
        return;
    /* One material that calls it a normal map is enough to judge it as one. */
    if (!map->material || (map->material->normal_may_be_height && !use.part.material->normal_may_be_height))
        map->material = use.part.material;
    if (use.part.uvs && use.part.triangle_count)
        LIST_ADD(map->uses, use);
}

static bool same_texture(const model_texture *a, const model_texture *b) {
    return a->source == b->source && model_textures_coincide(a, b);
}

/* A variant that changes only the colour has nothing new to judge. */
static bool changes_map(const model_mesh *part, size_t variant) {
    const model_texture *map = &part->variants[variant].material->normal;
    for (size_t i = 0; i <= variant; i++)
        if (same_texture(map, &(i ? part->variants[i - 1].material : part->material)->normal))
            return false;
    return map->source != NULL;
}

static void list_map_uses(audit_state *job) {
    for (size_t i = 0; i < job->asset->mesh_count; i++) {
        const model_mesh *part = &job->asset->meshes[i];
        add_map_use(job, (mapped_mesh){*part, .mesh = i});
        for (size_t v = 0; v < part->variant_count; v++)
            if (changes_map(part, v))
                add_map_use(job, (mapped_mesh){model_mesh_with_variant(part, &part->variants[v]), i,
                                               .variant = part->variants[v].label});
    }
}

/* A map that the file names and that cannot be read leaves the audit undone. One in a bump slot may be only heights,
 * and one in a format that has no decoder is no fault of the model's. */
static void report_unreadable(audit_state *job, const model_material *material, const error *fault) {
    const model_image *source = material->normal.source;
    bool needed = !source->unlisted && !material->normal_may_be_height && !model_image_unsupported_kind(source);
    finding item = {FINDING_MAP_UNREADABLE, needed ? SEVERITY_ERROR : SEVERITY_WARNING, 1,
                    .where = place_of_map(job, material)};
    item.message = arena_format(&job->findings.pool, "The map was not judged: %s.", fault->reason);
    if (findings_add(&job->findings, item) && needed && !job->failure.kind)
        job->failure = *fault;
}

static void audit_map(audit_state *job, audited_map *map) {
    error fault;
    map->where = place_of_map(job, map->material);
    image *picture = model_read_image(job->asset, map->material->normal.source, (location){0}, &fault);
    if (!picture) {
        report_unreadable(job, map->material, &fault);
        map->found = 1u << FINDING_MAP_UNREADABLE;
        return;
    }
    audited_map_measure(map, picture, job->asset, audit_state_expected_convention(job));
    map->holds_normals = !map->material->normal_may_be_height || map_holds_normals(&map->statistics);
    if (map->holds_normals)
        map->found = map_findings_add(map, job->asset->format == MODEL_GLTF, &job->findings);
    if (map->holds_normals && map->green.islands && !map->green.convention && !map->green.mixed && map->uses.count)
        map->found |= map_findings_add_undecided(map, &job->findings);
    if (!job->for_repair || !map->green.islands) {
        image_destroy(map->picture);
        map->picture = NULL;
    }
}

/* Whether the maps that show their convention, under bitangents that point down, all make up for that. */
static bool do_reversals_cancel(const audit_state *job) {
    size_t under_down[MAP_CONVENTION_COUNT] = {0};
    for (const audited_map *map = job->maps; map < job->maps + job->map_count; map++)
        for (size_t i = 0; map->holds_normals && i < map->uses.count; i++)
            under_down[map->green.convention] += tangents_mostly_point_down(&map->uses.items[i].part);
    const map_convention expected = audit_state_expected_convention(job);
    return under_down[map_opposite(expected)] > 0 && under_down[expected] == 0;
}

static const char **place_meshes(const model *asset, arena *pool) {
    const char **places = ARENA_NEW(pool, const char *, asset->mesh_count);
    for (size_t i = 0; i < asset->instances.count; i++) {
        const model_instance *instance = &asset->instances.items[i];
        if (instance->label && !places[instance->mesh])
            places[instance->mesh] = arena_format(pool, "%s, %s", instance->label, asset->meshes[instance->mesh].label);
    }
    for (size_t i = 0; i < asset->mesh_count; i++)
        if (!places[i])
            places[i] = asset->meshes[i].label;
    return places;
}

static dvec3 *find_ups(const model *asset, arena *pool) {
    dvec3 *ups = ARENA_NEW(pool, dvec3, asset->mesh_count);
    for (size_t i = 0; i < asset->mesh_count; i++)
        ups[i] = (dvec3){0, 1, 0};
    for (size_t i = asset->instances.count; i--;) {
        const model_instance *instance = &asset->instances.items[i];
        ups[instance->mesh] = dvec3_normalize(dmat3_apply_transposed(instance->transform.linear, (dvec3){0, 1, 0}));
    }
    return ups;
}

/* Uses are listed in the order of their meshes, each mesh's own material first. */
static const mapped_mesh *find_map_use(const audited_map *map, size_t mesh_index, const char *variant) {
    size_t low = 0;
    for (size_t high = map->uses.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (map->uses.items[middle].mesh < mesh_index)
            low = middle + 1;
        high = map->uses.items[middle].mesh < mesh_index ? high : middle;
    }
    for (; map->green.islands && low < map->uses.count && map->uses.items[low].mesh == mesh_index; low++)
        if (map->uses.items[low].variant == variant)
            return &map->uses.items[low];
    return NULL;
}

static void attach_map(audit_state *job, audited_mesh *audited, size_t mesh_index, const char *variant) {
    const model_material *material = audited->part->material;
    audited_map *map = map_of(job, material);
    audited->mapped = map && (!material->normal_may_be_height || map->holds_normals);
    audited->map = map && map->holds_normals ? map : NULL;
    audited->use = audited->map ? find_map_use(map, mesh_index, variant) : NULL;
    audited->map_where =
        map ? arena_format(&job->findings.pool, "%s, %s", audited->where, place_of_map(job, material)) : NULL;
}

static audited_mesh prepare_mesh(audit_state *job, size_t mesh_index) {
    audited_mesh audited = {&job->asset->meshes[mesh_index],
                            job->asset->format,
                            job->places[mesh_index],
                            .green_down = job->green_down,
                            .alone = job->asset->mesh_count == 1,
                            .reversals_cancel = job->reversals_cancel,
                            .weight = job->weights[mesh_index],
                            .up = job->ups[mesh_index],
                            .findings = &job->findings,
                            .marks = &job->marks[mesh_index]};
    attach_map(job, &audited, mesh_index, NULL);
    return audited;
}

/* What is wrong with a map shows on all of the mesh that uses it. */
static void share_marks(const audit_state *job, const audited_mesh *audited) {
    audited_map *map = map_of(job, audited->part->material);
    if (!map)
        return;
    map->lit_wrong |= (audited->marks->mesh & GREEN_FINDINGS) != 0;
    audited->marks->mesh |= map->found;
    for (size_t t = 0; map->found && t < audited->part->triangle_count; t++)
        audited->marks->triangles[t] |= map->found;
}

static void check_variant(audit_state *job, audited_mesh audited, size_t mesh_index, const model_variant *variant) {
    model_mesh used = model_mesh_with_variant(audited.part, variant);
    finding_set before = audited.marks->mesh;
    audited.part = &used;
    audited.where = arena_format(&job->findings.pool, "%s, %s", audited.where, variant->label);
    audited.marks->mesh &= ~GREEN_FINDINGS;
    attach_map(job, &audited, mesh_index, variant->label);
    tangents_check_variant(&audited);
    share_marks(job, &audited);
    audited.marks->mesh |= before;
}

static void check_mesh(audit_state *job, size_t mesh_index, const uint8_t *sides) {
    audited_mesh audited = prepare_mesh(job, mesh_index);
    audited.sides = sides;
    audited.marks->triangles = NEW(finding_set, audited.part->triangle_count);
    audited_mesh_open(&audited);
    audited_mesh_check(&audited);
    share_marks(job, &audited);
    for (size_t v = 0; v < audited.part->variant_count; v++)
        if (changes_map(audited.part, v))
            check_variant(job, audited, mesh_index, &audited.part->variants[v]);
    if (!job->for_repair || !(audited.marks->mesh & SURFACE_FINDINGS))
        audited_mesh_close(&audited);
    audited.sides = NULL;
    job->meshes[mesh_index] = audited;
}

/* Whether they are parts of one of the file's meshes, or of an OBJ, which has only one space. */
static bool are_siblings(const model *asset, const model_mesh *a, const model_mesh *b) {
    return asset->format == MODEL_GLTF ? a->file_mesh == b->file_mesh
                                       : asset->format == MODEL_OBJ || !strcmp(a->label, b->label);
}

static void check_meshes(audit_state *job) {
    const model *asset = job->asset;
    for (size_t first = 0, end = 0; first < asset->mesh_count; first = end) {
        while (end < asset->mesh_count && are_siblings(asset, &asset->meshes[first], &asset->meshes[end]))
            end++;
        uint8_t *sides = end - first > 1 ? face_sides_classify_together(&asset->meshes[first], end - first) : NULL;
        for (size_t i = first, start = 0; i < end; start += asset->meshes[i++].triangle_count)
            check_mesh(job, i, sides ? sides + start : NULL);
        free(sides);
    }
}

audited_mesh audit_state_take_mesh(audit_state *job, size_t mesh_index) {
    audited_mesh audited = job->meshes[mesh_index];
    job->meshes[mesh_index] = (audited_mesh){0};
    return audited;
}

bool audit_model(audit_state *job, error *err) {
    const audit_request *request = job->request;
    model *asset = job->asset =
        (request->found_in_folder ? model_read_any : model_read)(request->input, (location){0}, err);
    if (!asset)
        return false;
    if (!asset->mesh_count)
        job->left_out = (audit_omission){"no-mesh", "with no mesh"};
    job->marks = NEW(mesh_marks, asset->mesh_count);
    job->meshes = NEW(audited_mesh, asset->mesh_count);
    job->maps = NEW(audited_map, job->map_count = asset->image_count + 1);
    job->places = place_meshes(asset, &job->findings.pool);
    job->ups = find_ups(asset, &job->findings.pool);
    list_map_uses(job);
    for (size_t i = 0; i < job->map_count; i++)
        if (job->maps[i].material)
            audit_map(job, &job->maps[i]);
    job->reversals_cancel = do_reversals_cancel(job);
    job->weights = area_weight_of_meshes(asset);
    check_meshes(job);
    if (asset->missing_library)
        findings_add(&job->findings,
                     (finding){FINDING_MAP_UNREADABLE, SEVERITY_INFO, 1, .fix = "Put it beside the model.",
                               arena_format(&job->findings.pool, "material library '%s'", asset->missing_library),
                               "It is missing, so any normal maps that it names were not judged."});
    return true;
}
