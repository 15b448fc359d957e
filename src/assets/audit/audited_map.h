/* One normal map under audit. */
#pragma once

#include "assets/audit/green_masks.h"
#include "assets/audit/red_channel.h"
#include "geometry/green/bake_fit.h"
#include "geometry/image/map_damage.h"

/* The findings that inverting green repairs. */
#define GREEN_FINDINGS (1u << FINDING_GREEN_FLIPPED | 1u << FINDING_GREEN_MIXED)

/* Start it zeroed. */
typedef struct {
    const model_material *material; /* one that has it; NULL for a lone image, and for one that is no normal map */
    const char *where;
    mapped_meshes uses;
    image *picture; /* NULL unless it is kept */
    texel_format format;
    bool is_tagged_srgb;
    bool is_expanded; /* the file has only x and y; see two_channel_map.h */

    /* These have a swap of red and green, or a reversal of red, undone: see `statistics.decoding`. */
    map_statistics statistics;
    green_conventions green; /* it has no islands unless the map is in tangent space */
    bake_fit *fits;          /* by use, if it has islands */
    map_damage damage;
    double swap_degrees; /* 0 unless red and green have changed places */
    red_evidence red;

    bool holds_normals; /* it could be read, and is meant as a normal map */
    finding_set found;  /* against the map itself */
    bool lit_wrong;     /* its green is wrong for some mesh, or for --green */
} audited_map;

/* Takes over the picture as `picture`, and fills in what is measured, from that and the uses. `asset` may be NULL. */
void audited_map_measure(audited_map *map, image *stored, const model *asset, map_convention expected);

/* How a viewer decodes it, faults and all. */
map_decoding audited_map_as_read(const audited_map *map);

void audited_map_free(audited_map *map);
