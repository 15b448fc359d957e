/* The findings on what a normal map's pixels hold, and how they are encoded. */
#pragma once

#include "assets/audit/finding.h"
#include "geometry/image/map_statistics.h"

/* Adds them, and returns their kinds. */
finding_set map_report(const map_statistics *statistics, finding_list *findings, const char *where);
