/* One normal map under audit. */
#pragma once

#include "assets/audit/green_masks.h"

/* The findings that inverting green repairs. */
#define GREEN_FINDINGS (1u << FINDING_GREEN_FLIPPED | 1u << FINDING_GREEN_MIXED)

/* Start it zeroed. */
typedef struct {
    const model_material *material; /* one that has it; NULL for a lone image, and for one that is no normal map */
    const char *where;
    mapped_meshes uses;
    image *picture; /* NULL unless it is kept */
    map_statistics statistics;
    green_conventions green; /* it has no islands unless the map is in tangent space */
    bool holds_normals;      /* it could be read, and is meant as a normal map */
    finding_set found;       /* against the map itself */
    bool lit_wrong;          /* its green is wrong for some mesh, or for --green */
} audited_map;

/* Fills in `statistics` and `green`, from the picture and the uses. */
void audited_map_measure(audited_map *map, const image *picture);
void audited_map_free(audited_map *map);
