/* The picture files of one result. Each is entered in the result at once, and is encoded and written on other threads
 * while the next variant runs. A variant's are OUT/RESULT/VARIANT.KEY.EXTENSION. */
#pragma once

#include "analysis/result/result.h"
#include "base/parallel.h"
#include "output/figure/figure.h"
#include "output/figure/viewer_data.h"

/* It has one of the three contents, and owns that and its path. */
typedef struct {
    char *path;
    image *picture;
    viewer_angles *angles;
    viewer_surface *shape;
    error *problem; /* the writer's */
} outgoing_file;

/* Start it with the first two fields, which it borrows. */
typedef struct {
    const char *out, *result_name;
    LIST(outgoing_file) waiting, writing;
    task writer;
    error first_problem;
} output_files;

/* These take over their last argument. A picture of floats is an EXR, and any other a PNG. */
void output_files_add_picture(output_files *files, variant_result *variant, view_kind view, image *picture);
void output_files_add_angles(output_files *files, variant_result *variant, viewer_angles *angles);
void output_files_add_surface(output_files *files, variant_result *variant, viewer_surface *shape);

/* For a file that the caller writes. Returns its whole path, to free(). */
char *output_files_enter(const output_files *files, variant_result *variant, const char *key, const char *ending);

/* Gives the columns the captions of the variants that `columns` indexes, and writes the figure at once. */
bool output_files_write_figure(const output_files *files, figure *drawing, unsigned formats, const size_t *columns,
                               size_t column_count, check_result *result, error *err);

/* Waits for the files that were sent before, and starts on those added since. False once any has failed. */
bool output_files_send(output_files *files, error *err);

/* Waits for all of them, and frees what it holds. */
bool output_files_close(output_files *files, error *err);

/* Enters the column's worst point in the variant, for pictures of this size. */
void output_files_mark(variant_result *variant, const figure_column *column, int width, int height);
