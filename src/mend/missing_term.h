/* Whether the normal is exact for the surface less one of its terms. */
#pragma once

#include "base/json.h"
#include "mend/exhibit.h"
#include "mend/origin.h"
#include "mend/subject.h"

/* The report's cause, or NULL. The subject must have been sliced, and is watched anew. */
json_t *missing_term_find(subject *s, origin_cache *known, const exhibit *shown);
