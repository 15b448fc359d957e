/* From the files and folders on the command line to a list of inputs, each with a name of its own. */
#pragma once

#include "base/memory.h"
#include "cli/options.h"

typedef struct {
    const char *path;  /* what is opened */
    const char *shown; /* the report's `input` */
    const char *name;  /* its pictures go in OUT/NAME/ */
    bool in_folder;    /* it was found in a folder, not named by the user */

    /* What a baseline calls an input that is no file, such as a server's page; otherwise NULL. */
    const char *lasting_name;
} input;

/* Start it zeroed. */
typedef struct {
    LIST(input) list;
    arena strings;
} input_set;

typedef struct {
    bool (*accepts)(const char *path);        /* which files to take from a folder */
    const char *wanted;                       /* what those are, for the message when there is none */
    bool keeps_extension;                     /* in names */
    bool skips_packages;                      /* leaves out node_modules */
    bool (*is_one_input)(const char *folder); /* such a folder is an input itself; may be NULL */
    bool (*falls_back_on)(const char *path);  /* the files to take from a folder with none accepted; may be NULL */
} input_kind;

extern const input_kind inputs_scenes;

/* Adds files as they are, and for a folder the accepted files below it, sorted, but none that are hidden, that norma
 * wrote, or that --exclude matches. Fails on a folder that has none or cannot be read, and on two inputs with one name.
 */
bool inputs_find(input_set *inputs, const options *opts, const input_kind *kind, error *err);

/* Adds one file, named for itself. */
bool inputs_add_file(input_set *inputs, const char *path, const input_kind *kind, error *err);

/* Fails on two inputs with one name. */
bool inputs_check_names(const input_set *inputs, error *err);

void inputs_free(input_set *inputs);
