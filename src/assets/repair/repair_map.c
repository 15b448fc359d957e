#include "assets/repair/repair_map.h"

#include <stdlib.h>

#include "base/file.h"
#include "geometry/image/normal_texel.h"
#include "geometry/model/model_reader.h"

#define CHANNEL_FINDINGS (1u << FINDING_MAP_SRGB | 1u << FINDING_BLUE_FLIPPED | 1u << FINDING_RED_FLIPPED)

static map_convention wrong_convention(const repair_pass *job) {
    return map_opposite(audit_state_expected_convention(&job->found));
}

static bool has_wrong_green(const repair_pass *job, const audited_map *map) {
    return map->green.mixed || map->green.convention == wrong_convention(job);
}

/* Why nothing in the file can be changed; NULL if it can. */
static const char *obstacle_to_writing(const repair_pass *job, const audited_map *map) {
    const model *asset = job->found.asset;
    const bool is_renamable = !asset || asset->format == MODEL_GLTF || asset->format == MODEL_OBJ;
    if (map->format || map->is_expanded)
        return "A texture that is packed for the GPU is not rewritten; mend its source, and pack that again.";
    if (!is_renamable && !map->material->normal.source->path)
        return "The map is inside a model whose format is not rewritten.";
    if (!is_renamable && job->request->apart)
        return "Another model needs the map as it is; repair this one on its own.";
    return NULL;
}

static const char red_or_green[] =
    "Nothing shows that it is green and not red that is reversed, and the wrong one would "
    "turn bumps into dents. If it is green, as it usually is, say --green up.";

/* A map with red reversed has the slopes of one with green reversed. */
static bool is_red_vouched_for(const repair_pass *job, const audited_map *map) {
    return job->request->audit.green || map->green.mixed || map->red.verdict == RED_RIGHT ||
           map->red.verdict == RED_REVERSED;
}

/* Why neither red nor green can be inverted yet; NULL if they can. */
static const char *obstacle_to_inverting(const audited_map *map) {
    const bool has_curve =
        map->statistics.decoding.encoding == MAP_SRGB_ENCODED || map->statistics.decoding.encoding == MAP_SRGB_DECODED;
    if (has_curve && !(map->found >> FINDING_MAP_SRGB & 1))
        return "The map has to be exported without the sRGB curve first.";
    /* The map's fit to the mesh is what tells of red and of islands. */
    for (size_t i = 0; (map->green.mixed || map->red.verdict == RED_REVERSED) && i < map->uses.count; i++)
        if (map->fits[i].degrees > 0)
            return "It seems baked for other normals, which can look like a reversed channel; mend that first.";
    return map->swap_degrees > 0 ? "Red and green have to be put in their places first." : NULL;
}

/* Bitangents that point down have to be turned up when green is inverted. */
static bool has_fixed_bitangents_down(const repair_pass *job, const audited_map *map) {
    for (size_t i = 0; i < map->uses.count; i++)
        if (job->obstacle_to_meshes && tangents_mostly_point_down(&map->uses.items[i].part))
            return true;
    return false;
}

/* Why inverting green is not shown to help; NULL if it is. */
static const char *doubt_about_green(const repair_pass *job, const audited_map *map) {
    if (obstacle_to_inverting(map))
        return obstacle_to_inverting(map);
    if (has_fixed_bitangents_down(job, map))
        return "Some of its bitangents point down the image, and the meshes of this format are not rewritten.";
    if (!job->found.asset && !job->request->audit.green)
        return "Say which convention is wanted, with --green.";
    return is_red_vouched_for(job, map) ? NULL : red_or_green;
}

static void plan_channels(repair_pass *job, const audited_map *map, map_edit *edit) {
    edit->channels = map->found & CHANNEL_FINDINGS;
    if (edit->channels >> FINDING_RED_FLIPPED & 1 && obstacle_to_inverting(map)) {
        repair_pass_leave(job, 1u << FINDING_RED_FLIPPED, obstacle_to_inverting(map));
        edit->channels &= ~(1u << FINDING_RED_FLIPPED);
    }
    if (edit->channels >> FINDING_MAP_SRGB & 1)
        repair_pass_note(job, FINDING_MAP_SRGB, map->where,
                         "Undid the sRGB curve, which gives unit vectors again, and turns a typical one by %.0f°.",
                         map->statistics.misread_degrees);
    if (edit->channels >> FINDING_BLUE_FLIPPED & 1)
        repair_pass_note(job, FINDING_BLUE_FLIPPED, map->where,
                         map->statistics.blue_reversed ? "Inverted the blue channel."
                                                       : "Stored z in the blue channel.");
    if (edit->channels >> FINDING_RED_FLIPPED & 1)
        repair_pass_note(job, FINDING_RED_FLIPPED, map->where, "Inverted the red channel.");
}

static void plan_green(repair_pass *job, const audited_map *map, map_edit *edit) {
    edit->green = green_mask(&map->green, &map->uses, wrong_convention(job), map->picture->width, map->picture->height);
    if (map->green.mixed)
        repair_pass_note(
            job, FINDING_GREEN_MIXED, map->where, "Inverted the green channel in %s.",
            green_name_parts(&map->green, wrong_convention(job), NULL, &job->found.findings, &(finding){0}));
    else if (map->red.verdict == RED_RIGHT)
        repair_pass_note(job, FINDING_GREEN_FLIPPED, map->where, "Inverted the green channel. Red is right, as %s.",
                         map->red.source);
    else
        repair_pass_note(
            job, FINDING_GREEN_FLIPPED, map->where,
            "Inverted the green channel. Nothing shows that red is right: see that bumps are lit as bumps.");
}

void repair_maps_plan(repair_pass *job) {
    for (size_t i = 0; i < job->found.map_count; i++) {
        const audited_map *map = &job->found.maps[i];
        /* A right map under bitangents that point down is repaired in them. */
        const bool needs_green = map->lit_wrong && has_wrong_green(job, map);
        if (!needs_green && !(map->found & CHANNEL_FINDINGS))
            continue;
        if (obstacle_to_writing(job, map)) {
            repair_pass_leave(job, GREEN_FINDINGS | CHANNEL_FINDINGS, obstacle_to_writing(job, map));
            continue;
        }
        plan_channels(job, map, &job->maps[i]);
        if (needs_green && doubt_about_green(job, map))
            repair_pass_leave(job, GREEN_FINDINGS, doubt_about_green(job, map));
        else if (needs_green)
            plan_green(job, map, &job->maps[i]);
    }
}

static dvec3 repair_color(const map_statistics *statistics, finding_set channels, bool inverts_green, dvec3 color) {
    const map_encoding encoding = statistics->decoding.encoding;
    const bool is_signed = encoding == MAP_SIGNED;
    dvec3 n = map_decode(color, channels >> FINDING_MAP_SRGB & 1 || is_signed ? encoding : MAP_PLAIN);
    if (channels >> FINDING_BLUE_FLIPPED & 1)
        n.z = statistics->blue_reversed ? -n.z : normal_texel_with_z(n).z;
    if (channels >> FINDING_RED_FLIPPED & 1)
        n.x = -n.x;
    if (inverts_green)
        n.y = -n.y;
    return is_signed ? n : normal_texel_pack(n);
}

static void repair_picture(const audited_map *map, const map_edit *edit) {
    image *picture = map->picture;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            const bool inverts_green = edit->green && edit->green[(size_t)y * (size_t)picture->width + (size_t)x];
            if (inverts_green || edit->channels)
                normal_texel_set_color(
                    picture, x, y,
                    repair_color(&map->statistics, edit->channels, inverts_green, normal_texel_color(picture, x, y)));
        }
    }
}

static bool encode(const repair_pass *job, const audited_map *map, map_edit *edit, error *err) {
    model_image lone = {job->request->audit.input, .path = job->request->audit.input};
    const model_image *source = map->material ? map->material->normal.source : &lone;
    size_t size = source->size;
    char *stored = source->path ? file_read(source->path, MODEL_MOST_BYTES, (location){0}, &size, err) : NULL;
    if (stored || !source->path)
        edit->bytes =
            image_encode_like(map->picture, stored ? stored : source->bytes, size, source->name, &edit->size, err);
    free(stored);
    return edit->bytes != NULL;
}

bool repair_maps_apply(repair_pass *job, error *err) {
    for (size_t i = 0; i < job->found.map_count; i++) {
        audited_map *map = &job->found.maps[i];
        map_edit *edit = &job->maps[i];
        if (edit->green || edit->channels) {
            repair_picture(map, edit);
            if (!encode(job, map, edit, err))
                return false;
        }
        image_destroy(map->picture);
        map->picture = NULL;
    }
    return true;
}

bitangent_way repair_maps_way(repair_pass *job, const audited_mesh *audited) {
    const audited_map *map = audited->map;
    if (audited->marks->way != BITANGENT_DOWN || (map && job->maps[map - job->found.maps].green))
        return BITANGENT_UP;
    const bool is_faulted = audited->marks->mesh & (GREEN_FINDINGS | 1u << FINDING_HANDEDNESS_WRONG);
    if (!is_faulted || (map && has_wrong_green(job, map)))
        return BITANGENT_DOWN;
    if (map && map->green.convention && !is_red_vouched_for(job, map)) {
        repair_pass_leave(job, GREEN_FINDINGS | 1u << FINDING_HANDEDNESS_WRONG, red_or_green);
        return BITANGENT_DOWN;
    }
    /* Unless the map shows its convention, or the user states it, nothing says that down is wrong. */
    const bool is_shown = map && (map->green.convention || job->request->audit.green);
    return is_shown || job->request->audit.strict ? BITANGENT_UP : BITANGENT_DOWN;
}
