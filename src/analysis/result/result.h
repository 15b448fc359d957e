/* What a check found, as plain data. output/report/result_json.c writes it, and docs/report.md says what each field
 * means. */
#pragma once

#include "analysis/diagnose/cause.h"
#include "analysis/result/assumptions.h"
#include "analysis/result/stored_result.h"
#include "base/measure/stats.h"
#include "draw/gl/backend.h"
#include "draw/variant.h"

/* From best to worst. */
typedef enum { VERDICT_PASS, VERDICT_INCONCLUSIVE, VERDICT_FAIL, VERDICT_COUNT } verdict;

extern const char *const verdict_names[VERDICT_COUNT];

/* Either level is NULL if it was not measured. Samples at the centres of triangles count as pixels. */
typedef struct {
    const stats *vertex, *pixel;
} levels;

typedef struct {
    const char *name;
    levels figures;
    bool judged_at_pixels;
    const char *reference; /* where it came from: "oracle", "gl" or "mesh" */
} object_result;

/* One of several normals that light a draw. */
typedef struct {
    const char *name; /* of the variable that holds it, or NULL */
    verdict status;
    levels figures;
} normal_result;

typedef LIST(normal_result) normal_results;

/* Reasons why a verdict would say nothing of the user's code, and so must be inconclusive. Each may be NULL. */
typedef struct {
    const char *of_any;     /* the reference cannot be trusted */
    const char *of_pass;    /* too little was sampled, or wrong normals would have passed too */
    const char *of_failure; /* it rests on a guess at what the shader means */
} doubts;

/* One expectation, and whether it held. */
typedef struct {
    const char *expect;
    const char *cause; /* the id that was found, or "none"; NULL if a figure was expected */
    double figure;     /* NaN if there is no such figure */
    bool is_count;     /* of samples */
    bool held;
} expectation_result;

typedef struct {
    const char *key;  /* in the report's `pictures` */
    const char *path; /* below the output folder */
} result_file;

/* Where the worst point is in the pictures, in shares of their width and height from the top left. */
typedef struct {
    bool is_known;
    double x, y;
    bool hidden; /* behind what that pixel shows, or outside the picture */
} worst_mark;

/* All that it points to lies in its pool, except that it borrows its expectations. */
typedef struct {
    const char *name, *title, *method; /* the title may be NULL */

    /* What was found. Unless it `is_judged`, as it is not under `render`, there are only the doubts. */
    bool is_judged;
    double tolerance;
    double resolution; /* the least error, in degrees, that would have been a fault; NaN if that is not known */
    levels figures;    /* of all objects together */
    const object_result *objects;
    size_t object_count;
    normal_results normals; /* of a captured draw that lights with several; otherwise empty */
    double shadow_differs;  /* NaN with no shadow */
    explanation explained;
    doubts doubts;
    const expectation *expectations;
    size_t expectation_count;

    /* What follows from that. Only verdict_decide writes these. */
    LIST(expectation_result) checks;
    verdict status;
    const char *message; /* the doubt that applies, or NULL */

    bool known;      /* it does not pass, but a baseline holds all its faults */
    const char *why; /* what the baseline says of them, or NULL */

    /* Its pictures, if any were made. */
    LIST(result_file) files;
    size_t pose; /* from 1; variants that put the same triangles on the same pixels share it. 0 with no pictures */
    worst_mark mark;

    arena pool;
} variant_result;

/* A variant that is not judged yet. It copies the strings; `title` may be NULL. */
variant_result variant_result_create(const char *name, const char *title, const char *method);
void variant_result_free(variant_result *variant);

/* The statistics that hold the variant's worst point: the pixels' if any object is judged there and otherwise the
 * vertices', unless some object has a greater error where it is judged. NULL if no sample was scored. */
const stats *variant_result_worst(const variant_result *variant);

/* A figure by the two halves of its name, such as "vertex" and "mean", rounded as in the report. NaN if there is none.
 */
double variant_result_figure(const variant_result *variant, const char *group, const char *field);

/* NULL if it has no file of that key. */
const result_file *variant_result_file(const variant_result *variant, const char *key);

/* A line of the user's that may be at fault. */
typedef struct {
    const char *file, *source, *message;
    int line, column;
    const char *was, *now; /* the edit that mends it, or NULL */
    double residual;       /* the mean degrees that the edit leaves */
} suspect_line;

/* Which draw call of a capture a result is of, and what its parts turned out to be. */
typedef struct {
    int frame;
    size_t number;             /* from 1; 0 if the result is not of a capture */
    size_t copies;             /* how many calls it stands for */
    const char *material;      /* the same for calls with the same shaders */
    const char *numbered_name; /* by its place among calls of its label, as older stored references name it */

    size_t instances; /* 0 if it was not judged; then there are no names either */
    const char *position_attribute, *normal_attribute, *normal; /* each may be NULL */
    const char *space;
} call_result;

/* Puts `with` in the place of `length` bytes of a file. */
typedef struct {
    const char *file;
    const char *bytes; /* all of it, as it was read */
    size_t offset, length;
    const char *with;
} file_edit;

/* The result of one scene, shader file, captured draw or pair of images. Start it zeroed. Its strings lie in its pool,
 * and any but `name` may be NULL. */
typedef struct {
    const char *input, *name, *title, *description;
    const char *command; /* that gives this result again, with nothing guessed */
    LIST(variant_result) variants;
    messages warnings, notes;
    call_result call;
    assumptions assumed;
    stored_result stored;

    bool has_suspects; /* they were looked for */
    LIST(suspect_line) suspects;
    const char *patch, *diff; /* the path below the output folder, and the text, of a patch that was proved */
    const file_edit *edits;   /* the same patch, for --fix */
    size_t edit_count;

    string_list figures; /* paths below the output folder; the PNG is first */
    arena pool;
} check_result;

/* A copy in the result's pool; NULL for NULL. */
const char *check_result_keep(check_result *result, const char *string);

/* The worst verdict of its variants that are not known, or a failure if it differs from its stored reference. */
verdict check_result_status(const check_result *result);

/* Leaves it zeroed. */
void check_result_free(check_result *result);
