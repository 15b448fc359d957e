/* A result's suspects: one entry for each line, best first. */
#pragma once

#include "analysis/mend/edit_search.h"
#include "analysis/mend/line_origin.h"
#include "analysis/result/result.h"

typedef struct {
    instrumented *instrumented;
    line_origin_cache *known;
    check_result *result; /* which gains them */
} suspect_list;

/* The lines of its edits. With `mends`, their entries say what to write. */
void suspects_add_fix(suspect_list *list, const ranked_fix *found, bool mends, double error_before);

/* The line of one edit that mends it. */
void suspects_add_edit(suspect_list *list, const parsed_shader *parsed, text_span was, const char *now,
                       const char *fault);

/* The other lines that feed the normal: from the last backwards, and those that feed the position too after all else.
 */
void suspects_add_slice(suspect_list *list);

/* If none of the user's own lines computes the normal, as in an engine's shader, the last that moves the vertices. */
void suspects_add_mover(suspect_list *list);

/* The lines of a tape's operations that feed `normal`, from the last backwards. It needs no instrumented program. */
void suspects_add_lines(suspect_list *list, const parsed_shader *parsed, const tape *t, const ref normal[3]);

/* For a shader that could not be followed: the line that first uses its normal. */
void suspects_add_output(suspect_list *list, const draw *d);
