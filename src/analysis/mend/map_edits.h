/* The small edits that may mend how a shader reads a map. */
#pragma once

#include "analysis/diagnose/cause.h"
#include "analysis/mend/parsed_shader.h"

typedef struct {
    cause_id id;
    bool is_map_directx;
} map_fault;

typedef struct {
    const parsed_shader *parsed;
    text_span replaced;
    const char *with;
    const char *fault; /* what it says was wrong, as a sentence */
    double cost;       /* how unlikely it is to be what the author meant */
} map_edit;

typedef LIST(map_edit) map_edits;

/* Adds those that may undo the cause at one site. Not all of them will compile. Their text lies in `pool`. */
void map_edits_propose(const parsed_shader *parsed, const edit_site *site, map_fault fault, map_edits *out,
                       arena *pool);
