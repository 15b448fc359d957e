#include "assets/audit/audited_map.h"

#include <stdlib.h>

#include "assets/audit/audited_mesh.h"
#include "base/thresholds/assets.h"
#include "geometry/image/swapped_channels.h"
#include "geometry/image/two_channel_map.h"

static map_texels texels_of(const audited_map *map) { return (map_texels){map->picture, map->statistics.decoding}; }

static void forget_conventions(audited_map *map) {
    for (size_t i = 0; i < map->uses.count; i++)
        free(map->uses.items[i].island_of);
    green_conventions_free(&map->green);
}

static void find_conventions(audited_map *map) {
    const map_texels texels = texels_of(map);
    size_t count;
    curl_square *squares = curl_sample(&texels, &count);
    map->green = green_conventions_of(&texels, squares, count, &map->uses);
    free(squares);
}

static void read_with_red(audited_map *map, bool is_reversed) {
    map->statistics.decoding.red_reversed = is_reversed;
    forget_conventions(map);
    find_conventions(map);
}

static void keep_picture(audited_map *map, image *stored) {
    image *expanded = two_channel_map_expand(stored);
    map->format = stored->format;
    map->is_tagged_srgb = stored->is_tagged_srgb;
    map->is_expanded = expanded != NULL;
    map->picture = expanded ? expanded : stored;
    if (expanded)
        image_destroy(stored);
}

/* Returns the greatest misfit, in degrees. */
static double fit_uses(audited_map *map, map_convention convention) {
    const map_texels texels = texels_of(map);
    double worst = 0;
    for (size_t i = 0; i < map->uses.count; i++) {
        if (map->uses.items[i].part.normals)
            map->fits[i] = bake_fit_of(&texels, &map->uses.items[i].part, convention);
        worst = fmax(worst, map->fits[i].degrees);
    }
    return worst;
}

void audited_map_measure(audited_map *map, image *stored, const model *asset, map_convention expected) {
    keep_picture(map, stored);
    map->statistics = map_statistics_of(map->picture);
    if (map->statistics.content != MAP_TANGENT_SPACE)
        return;
    map_texels texels = texels_of(map);
    map->damage = map_damage_of(&texels);
    map->swap_degrees = swapped_channels_degrees(&texels);
    map->statistics.decoding.red_and_green_swapped = map->swap_degrees > 0;
    find_conventions(map);

    texels = texels_of(map);
    const bool points_down = map->uses.count && tangents_mostly_point_down(&map->uses.items->part);
    const map_convention suited = points_down ? map_opposite(expected) : expected;
    if (map->uses.count)
        map->red = red_channel_judge(&texels, &map->uses, &map->green, asset, suited);
    if (map->red.verdict == RED_REVERSED)
        read_with_red(map, true);
    /* With green reversed as well, it is the evidence that is likelier to be wrong. */
    if (map->red.verdict == RED_REVERSED && (map->green.mixed || map->green.convention == map_opposite(suited))) {
        map->red.verdict = RED_UNKNOWN;
        read_with_red(map, false);
    }

    map->fits = NEW(bake_fit, map->uses.count);
    /* A bake for other normals has a curl of its own, which can pass for the other convention. */
    const bool seems_reversed = map->green.convention == map_opposite(suited) && map->red.verdict == RED_UNKNOWN;
    if (seems_reversed && fit_uses(map, suited) > MISFIT_AS_CONVENTION_DEGREES)
        map->green.convention = MAP_UNDECIDED;
    else
        fit_uses(map, map->green.convention);
}

map_decoding audited_map_as_read(const audited_map *map) {
    const bool is_misread = map->found & (1u << FINDING_MAP_SRGB | 1u << FINDING_BLUE_FLIPPED);
    return (map_decoding){is_misread ? MAP_PLAIN : map->statistics.decoding.encoding,
                          .background = map->statistics.decoding.background};
}

void audited_map_free(audited_map *map) {
    forget_conventions(map);
    free(map->uses.items);
    free(map->fits);
    image_destroy(map->picture);
}
