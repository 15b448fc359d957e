/* Whether the normal is exact for the surface less one of its terms. */
#pragma once

#include "diagnose/cause.h"
#include "mend/exhibit.h"
#include "mend/origin.h"
#include "mend/subject.h"

/* Whether it is, and then the cause, whose words lie in `pool`. The subject must have been sliced, and is watched anew.
 */
bool missing_term_find(subject *s, origin_cache *known, const exhibit *shown, cause *out, arena *pool);
