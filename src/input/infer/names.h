/* What a variable's name suggests. Names only break ties, and start chosen values off near where they will end. */
#pragma once

#include "shader/program/builtin.h"
#include "shader/program/module.h"

/* Whether any word of the name is among `words`, which are in lower case and parted by spaces. A name's words are
 * parted by capitals, digits and underscores, and only its last member counts. `*` after one of `words` lets it be a
 * prefix. */
bool name_has(const char *name, const char *words);

/* Whether all of them are. */
bool name_has_only(const char *name, const char *words);

/* BUILTIN_NONE if it suggests none. */
builtin name_as_attribute(const char *name);
builtin name_as_matrix(const char *name, matrix_form *form);

/* The space that an output's name states, as a coordinate_space, or -1. */
int name_as_space(const char *name);

#define WORDS_NORMAL "normal normals norm nrm nrml nml nor n vnormal wnormal anormal fnormal normala normale"
#define WORDS_INSTANCE "inst* offset* translat* center centre origin"
#define WORDS_MAY_BE_INSTANCE WORDS_INSTANCE " i" /* which stands for "input" as often */
#define WORDS_FLIP "flip* invert* reverse* negate* back*"
#define WORDS_TIME "time* t frame* clock elapsed phase* seed"

/* Whether it is an array that is named for bones, or a member of an array of structs and either name is. */
bool name_is_of_bones(const shader_variable *v);
