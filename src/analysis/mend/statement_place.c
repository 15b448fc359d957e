#include "analysis/mend/statement_place.h"

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

/* The place's offset in `code`, where its token is `token`. Beyond the token it passes only over blanks. */
static size_t offset_of(const char *code, size_t token, size_t token_length, ptrdiff_t offset) {
    size_t at = token;
    for (; offset < 0 && at && is_blank(code[at - 1]); offset++)
        at--;
    for (; offset > 0 && (at < token + token_length || is_blank(code[at])); offset--)
        at++;
    return at;
}

size_t statement_place_in_shader(const text_match *match, size_t first, statement_place place) {
    const text_span token = match->tokens.items[first + place.token];
    return offset_of(match->code, (size_t)(token.start - match->code), span_length(token), place.offset);
}

size_t statement_place_in_file(const user_file *file, const file_statement *within, statement_place place) {
    const text_span token = file->tokens.items[within->first + place.token];
    return offset_of(file->bytes, (size_t)(token.start - file->strings.text), span_length(token), place.offset);
}

bool statement_place_find(const text_match *match, const token_source *from, size_t offset, statement_place *out) {
    size_t token = from->first;
    while (token + 1 < from->first + from->statement->count &&
           match->tokens.items[token + 1].start <= match->code + offset)
        token++;
    *out = (statement_place){token - from->first, match->code + offset - match->tokens.items[token].start};
    return statement_place_in_shader(match, from->first, *out) == offset;
}
