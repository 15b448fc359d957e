/* Which statement of which file each token of a shader came from, for text that has no map of its lines. */
#pragma once

#include "analysis/mend/user_file.h"

typedef struct {
    const user_file *file; /* NULL if no file has it */
    const file_statement *statement;
    size_t first;  /* the shader's token at which the statement starts */
    bool is_whole; /* all of the statement's passage ran */
    size_t score;  /* how many tokens of the file ran in order with it */
    bool is_tied;  /* another place fits as well, so neither is known to be the one */
} token_source;

typedef struct {
    char *code;
    LIST(text_span) tokens; /* in `code` */
    token_source *sources;  /* one for each token */
} text_match;

/* It copies `code`, and borrows the files. */
text_match text_match_create(const char *code, user_file *const *files, size_t file_count);
void text_match_free(text_match *match);

/* The first token that ends after that offset in the code, or the count of tokens. */
size_t text_match_token_at(const text_match *match, size_t offset);

/* Whether the shader has the statement's tokens from its token `first` on. */
bool text_match_has_at(const text_match *match, size_t first, const user_file *file, const file_statement *statement);
