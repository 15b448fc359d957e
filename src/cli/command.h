/* The commands. Each is a row here and a file named for it. */
#pragma once

#include "cli/options.h"

typedef struct {
    const char *name;
    const char *operands; /* as in the usage line */
    size_t least_operands, most_operands;
    unsigned option_groups; /* a set of option_group */
    const char *summary, *details, *example;

    /* Returns the exit status. If it fills in `err` instead, main prints that and exits with its kind. */
    int (*run)(const options *opts, error *err);
} command;

#define COMMANDS(X) X(run) X(check) X(render) X(demo) X(sweep) X(derive) X(audit) X(repair) X(compare) X(merge) X(info)

#define COMMAND_DECLARATION(name) extern const command command_##name;
COMMANDS(COMMAND_DECLARATION)
#undef COMMAND_DECLARATION
