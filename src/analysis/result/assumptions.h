/* What was guessed about a shader file, in the words of the flags that would have said it. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;      /* as it would be typed in a flag */
    const char *role;      /* what it is bound to, as for --bind; or NULL if it has a value instead */
    const double *numbers; /* NULL for a bind, and for a sampler, which gets the generated hills */
    size_t count;
} assumed_input;

/* It leaves out what the user gave, and guesses that came to the default. */
typedef struct {
    const char *shape, *normal, *space; /* as for their flags, or NULL */
    const char *poses;                  /* likewise */
    const char *fragment, *script;      /* the files beside it that were read, or NULL */
    assumed_input *inputs;              /* in the order that the shader declares them */
    size_t input_count;
} assumptions;
