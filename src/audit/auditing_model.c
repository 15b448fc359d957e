/* The audit of a model: each normal map with the meshes that wear it, and then each mesh. */
#include <stdlib.h>
#include <string.h>

#include "audit/auditing.h"
#include "audit/winding.h"

static audited_map *map_of(const auditing *job, const model_material *material) {
    const model_image *source = material->normal.source;
    return !source ? NULL : &job->maps[source->unlisted ? job->map_count - 1 : (size_t)(source - job->asset->images)];
}

static const char *place_of_map(auditing *job, const model_material *material) {
    return arena_format(&job->findings.pool, "%s, image '%s'", material->label, material->normal.source->name);
}

static void add_wearer(auditing *job, map_wearer wearer) {
    audited_map *map = map_of(job, wearer.part.material);
    if (!map)
        return;
    /* One material that calls it a normal map is enough to judge it as one. */
    if (!map->material || (map->material->normal_may_be_height && !wearer.part.material->normal_may_be_height))
        map->material = wearer.part.material;
    if (wearer.part.uvs && wearer.part.triangle_count)
        LIST_ADD(map->wearers, wearer);
}

static bool same_texture(const model_texture *a, const model_texture *b) {
    const float probes[3][2] = {{0, 0}, {1, 0}, {0, 1}};
    bool same = a->source == b->source && a->uv_set == b->uv_set;
    for (size_t i = 0; same && i < COUNT_OF(probes); i++) {
        dvec2 on_a = uv_transform_apply(a->transform, probes[i]), on_b = uv_transform_apply(b->transform, probes[i]);
        same = on_a.x == on_b.x && on_a.y == on_b.y;
    }
    return same;
}

/* A variant that changes only the colour has nothing new to judge. */
static bool changes_map(const model_mesh *part, size_t variant) {
    const model_texture *map = &part->variants[variant].material->normal;
    for (size_t i = 0; i <= variant; i++)
        if (same_texture(map, &(i ? part->variants[i - 1].material : part->material)->normal))
            return false;
    return map->source != NULL;
}

static void list_wearers(auditing *job) {
    for (size_t i = 0; i < job->asset->mesh_count; i++) {
        const model_mesh *part = &job->asset->meshes[i];
        add_wearer(job, (map_wearer){*part, .mesh = i});
        for (size_t v = 0; v < part->variant_count; v++)
            if (changes_map(part, v))
                add_wearer(job, (map_wearer){model_mesh_wearing(part, &part->variants[v]), i,
                                             .variant = part->variants[v].label});
    }
}

/* A map that the file names and that cannot be read leaves the audit undone. One in a bump slot may be only heights,
 * and one in a format that has no decoder is no fault of the model's. */
static void report_unreadable(auditing *job, const model_material *material, const error *fault) {
    const model_image *source = material->normal.source;
    bool needed = !source->unlisted && !material->normal_may_be_height && !model_image_is_unsupported(source);
    finding item = {FINDING_MAP_UNREADABLE, needed ? SEVERITY_ERROR : SEVERITY_WARNING, 1,
                    .where = place_of_map(job, material)};
    item.message = arena_format(&job->findings.pool, "The map was not judged: %s.", fault->reason);
    if (findings_add(&job->findings, item) && needed && !job->failure.kind)
        job->failure = *fault;
}

static void report_undecided(auditing *job, audited_map *map) {
    finding item = {FINDING_GREEN_UNDECIDED, SEVERITY_INFO, map->survey.texels, .where = map->where};
    double degrees = map_flip_degrees(&map->survey, 1);
    item.message =
        degrees < 1 ? "Its green channel is flat, so it cannot show which way it points, and that hardly matters."
                    : arena_format(&job->findings.pool,
                                   "Neither its slopes nor the mesh's seams show which way green points; the wrong way "
                                   "would turn its normals by up to %.0f°.",
                                   degrees);
    item.fix = degrees < 1 ? "Nothing." : NULL;
    map->found |= findings_add(&job->findings, item) ? 1u << item.kind : 0;
}

static void survey_map(auditing *job, audited_map *map) {
    error fault;
    map->where = place_of_map(job, map->material);
    image *picture = model_read_image(job->asset, map->material->normal.source, (location){0}, &fault);
    if (!picture) {
        report_unreadable(job, map->material, &fault);
        map->found = 1u << FINDING_MAP_UNREADABLE;
        return;
    }
    audited_map_survey(map, picture);
    map->holds_normals = !map->material->normal_may_be_height || map_holds_normals(&map->survey);
    if (map->holds_normals)
        map->found = map_report(&map->survey, &job->findings, map->where);
    if (map->holds_normals && map->green.islands && !map->green.convention && !map->green.mixed && map->wearers.count)
        report_undecided(job, map);
    if (job->for_repair && map->green.islands)
        map->picture = picture;
    else
        image_destroy(picture);
}

static const char **place_meshes(const model *asset, arena *pool) {
    const char **places = ARENA_NEW(pool, const char *, asset->mesh_count);
    for (size_t i = 0; i < asset->instances.count; i++) {
        const model_instance *instance = &asset->instances.items[i];
        if (instance->label && !places[instance->mesh])
            places[instance->mesh] = arena_format(pool, "%s, %s", instance->label, asset->meshes[instance->mesh].label);
    }
    for (size_t i = 0; i < asset->mesh_count; i++)
        places[i] = places[i] ? places[i] : asset->meshes[i].label;
    return places;
}

/* Wearers are listed in the order of their meshes, each mesh's own material first. */
static const map_wearer *find_wearer(const audited_map *map, size_t mesh_index, const char *variant) {
    size_t low = 0;
    for (size_t high = map->wearers.count; low < high;) {
        size_t middle = (low + high) / 2;
        low = map->wearers.items[middle].mesh < mesh_index ? middle + 1 : low;
        high = map->wearers.items[middle].mesh < mesh_index ? high : middle;
    }
    for (; map->green.islands && low < map->wearers.count && map->wearers.items[low].mesh == mesh_index; low++)
        if (map->wearers.items[low].variant == variant)
            return &map->wearers.items[low];
    return NULL;
}

static void dress(auditing *job, inspection *look, size_t mesh_index, const char *variant) {
    const model_material *material = look->part->material;
    audited_map *map = map_of(job, material);
    look->mapped = map && (!material->normal_may_be_height || map->holds_normals);
    look->map = map && map->holds_normals ? map : NULL;
    look->wearer = look->map ? find_wearer(map, mesh_index, variant) : NULL;
    look->map_where =
        map ? arena_format(&job->findings.pool, "%s, %s", look->where, place_of_map(job, material)) : NULL;
}

static inspection plan_inspection(auditing *job, size_t mesh_index) {
    inspection look = {&job->asset->meshes[mesh_index],
                       job->asset->format,
                       job->places[mesh_index],
                       .green_down = job->green_down,
                       .alone = job->asset->mesh_count == 1,
                       .findings = &job->findings,
                       .marks = &job->marks[mesh_index]};
    dress(job, &look, mesh_index, NULL);
    return look;
}

/* What is wrong with a map shows on all of the mesh that wears it. */
static void share_marks(const auditing *job, const inspection *look) {
    audited_map *map = map_of(job, look->part->material);
    if (!map)
        return;
    map->lit_wrong |= (look->marks->mesh & GREEN_FINDINGS) != 0;
    look->marks->mesh |= map->found;
    for (size_t t = 0; map->found && t < look->part->triangle_count; t++)
        look->marks->triangles[t] |= map->found;
}

static void inspect_variant(auditing *job, inspection look, size_t mesh_index, const model_variant *variant) {
    model_mesh worn = model_mesh_wearing(look.part, variant);
    finding_set before = look.marks->mesh;
    look.part = &worn;
    look.where = arena_format(&job->findings.pool, "%s, %s", look.where, variant->label);
    look.marks->mesh &= ~GREEN_FINDINGS;
    dress(job, &look, mesh_index, variant->label);
    tangents_inspect_variant(&look);
    share_marks(job, &look);
    look.marks->mesh |= before;
}

static void inspect_mesh(auditing *job, size_t mesh_index, const uint8_t *sides) {
    inspection look = plan_inspection(job, mesh_index);
    look.sides = sides;
    look.marks->triangles = NEW(finding_set, look.part->triangle_count);
    inspection_open(&look);
    inspection_run(&look);
    share_marks(job, &look);
    for (size_t v = 0; v < look.part->variant_count; v++)
        if (changes_map(look.part, v))
            inspect_variant(job, look, mesh_index, &look.part->variants[v]);
    if (!job->for_repair || !(look.marks->mesh & SURFACE_FINDINGS))
        inspection_close(&look);
    look.sides = NULL;
    job->looks[mesh_index] = look;
}

/* Whether they are parts of one of the file's meshes, or of an OBJ, which has only one space. */
static bool are_siblings(const model *asset, const model_mesh *a, const model_mesh *b) {
    return asset->format == MODEL_GLTF ? a->file_mesh == b->file_mesh
                                       : asset->format == MODEL_OBJ || !strcmp(a->label, b->label);
}

static void inspect_meshes(auditing *job) {
    const model *asset = job->asset;
    for (size_t first = 0, end = 0; first < asset->mesh_count; first = end) {
        while (end < asset->mesh_count && are_siblings(asset, &asset->meshes[first], &asset->meshes[end]))
            end++;
        uint8_t *sides = end - first > 1 ? winding_classify_together(&asset->meshes[first], end - first) : NULL;
        for (size_t i = first, start = 0; i < end; start += asset->meshes[i++].triangle_count)
            inspect_mesh(job, i, sides ? sides + start : NULL);
        free(sides);
    }
}

inspection auditing_take_inspection(auditing *job, size_t mesh_index) {
    inspection look = job->looks[mesh_index];
    job->looks[mesh_index] = (inspection){0};
    return look;
}

bool auditing_model(auditing *job, error *err) {
    const audit_request *request = job->request;
    model *asset = job->asset =
        (request->found_in_folder ? model_read_any : model_read)(request->input, (location){0}, err);
    if (!asset)
        return false;
    job->marks = NEW(mesh_marks, asset->mesh_count);
    job->looks = NEW(inspection, asset->mesh_count);
    job->maps = NEW(audited_map, job->map_count = asset->image_count + 1);
    job->places = place_meshes(asset, &job->findings.pool);
    list_wearers(job);
    for (size_t i = 0; i < job->map_count; i++)
        if (job->maps[i].material)
            survey_map(job, &job->maps[i]);
    inspect_meshes(job);
    if (asset->missing_library)
        findings_add(&job->findings,
                     (finding){FINDING_MAP_UNREADABLE, SEVERITY_INFO, 1, .fix = "Put it beside the model.",
                               arena_format(&job->findings.pool, "material library '%s'", asset->missing_library),
                               "It is missing, so any normal maps that it names were not judged."});
    return true;
}
