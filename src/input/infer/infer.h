/* Works out what the flags would have said about a vertex shader, so that nothing that checks it knows of guessing. */
#pragma once

#include "analysis/result/assumptions.h"
#include "input/scene/overrides.h"

/* One way to run the shader. */
typedef struct {
    scene_overrides flags; /* the user's, and all that they left out */
    assumptions assumed;
    const char *choice;    /* for an alternative, the flags that set it apart... */
    const char *instead;   /* ...and what the likeliest has in their place */
    bool is_transformed;   /* its normal goes through the model's matrix or the view's */
    bool only_excuses;     /* it counts only if the likeliest fails, and this passes */
    bool only_doubts_pass; /* it counts only if the likeliest passes, and this fails */
} candidate_flags;

enum { MOST_CANDIDATE_FLAGS = 16 };

/* Poses that the mesh may never take. A failure in those alone says nothing of the program. */
typedef struct {
    const char *names; /* parted by spaces; NULL if there are none */
    const char *doubt;
} unlikely_poses;

typedef enum {
    NORMAL_FOUND,
    NORMAL_ABSENT,
    NORMAL_BEHIND_MACRO, /* the error names the macro */
} normal_presence;

/* Its strings belong to `pool`, and borrow from the flags that were given. */
typedef struct {
    candidate_flags candidates[MOST_CANDIDATE_FLAGS]; /* the likeliest, then alternatives whose verdicts may differ */
    size_t count;
    const char *doubt_of_pass, *doubt_of_failure; /* why that verdict would say nothing of the shader; or NULL */
    const char *note_on_failure;                  /* or NULL */
    const char *note;                             /* or NULL */
    bool shape_is_known;                          /* from a flag or the script */
    bool suits_any_shape;                         /* nothing in the displacement speaks for the shape that it is on */
    bool normal_is_reversed;                      /* it points to the other side of the surface */
    bool normal_ignores_bend;                     /* the surface is bent, and the normal does not rest on the place */
    scene_overrides every_input;                  /* the likeliest, with the inputs that only other outputs need */
    string_list unmoving;                         /* the uniforms of those that were guessed, and move no vertex */
    string_list undefined_macros;                 /* that its conditionals test and the program may define, as for -D */
    /* Where the fragment shader adds detail to an output, the flags that judge that output; otherwise no `normal`. */
    candidate_flags without_detail;
    unlikely_poses poses;
    bool fault_is_in_lighting; /* so no patch of the normal would be the right one */
    normal_presence normal;    /* inference fails unless it is found */
    arena pool;
} inference;

/* What cannot be worked out is left for checking to complain of. A shader with no normal fails, and still has a
 * candidate. Call infer_free either way. */
bool infer_flags(inference *out, const char *path, const scene_overrides *given, error *err);
void infer_free(inference *found);

/* The names of the file's vertex shaders. */
bool infer_list_entries(const char *path, const scene_overrides *given, string_list *names, arena *pool, error *err);

/* For a file that defines displace(): "ground" if that has Y up, and otherwise NULL. */
const char *infer_displaced_shape(const char *path, const scene_overrides *given);
