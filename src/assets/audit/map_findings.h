/* The findings on a normal map itself: what its pixels hold, and how they are encoded. */
#pragma once

#include "assets/audit/audited_map.h"

/* Adds them, and returns their kinds. `is_in_gltf` says that a viewer will take z from blue. */
finding_set map_findings_add(const audited_map *map, bool is_in_gltf, finding_list *findings);

/* Adds that nothing shows which way its green points, and likewise returns that kind. */
finding_set map_findings_add_undecided(const audited_map *map, finding_list *findings);
