/* A variant's section: the curves in which a plane meets its surface, and its normals at even steps along them. */
#pragma once

#include "analysis/analyse.h"
#include "output/figure/section.h"

/* `axis` is that of section_choose_axis. The analysis must have been measured. To destroy; NULL if GL fails. */
section *section_of_variant(const analysis *done, const section_spec *spec, dvec3 axis, error *err);
