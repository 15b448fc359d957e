/* A place in a statement, whatever its spacing, so that it can be found both in a shader that ran and in its file. */
#pragma once

#include "analysis/mend/text_match.h"

/* So many characters on from the start of one of the statement's tokens. */
typedef struct {
    size_t token;
    ptrdiff_t offset;
} statement_place;

/* False if that offset in the shader lies outside the statement and the blanks round it. */
bool statement_place_find(const text_match *match, const token_source *from, size_t offset, statement_place *out);

/* These return offsets in bytes. In the shader, the statement starts at its token `first`. */
size_t statement_place_in_shader(const text_match *match, size_t first, statement_place place);
size_t statement_place_in_file(const user_file *file, const file_statement *within, statement_place place);
