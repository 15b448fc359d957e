/* What the files of this folder share. */
#pragma once

#include "base/string_map.h"
#include "shader/script/lexer.h"
#include "shader/script/script.h"

struct script {
    const char *path;
    char *bytes;
    LIST(const char *) line_starts;
    js_tokens tokens;
    string_map constants; /* for each name, the index of the token after its first `NAME =` */
    string_map imports;   /* for each name, the index of its module's string */
    string_map tags;      /* for each shader tag's id, its place among `strings`, from 1 */
    LIST(script_string) strings;
    size_t tag_count; /* the first strings are the shader tags */
    arena *pool;
};

/* Reads the tokens, names and tags, and evaluates no strings. */
script *script_open(const char *bytes, const char *path, arena *pool, error *err);

location script_locate(const script *s, const char *at);

/* Past either end, a JS_END. */
static inline js_token script_token(const script *s, size_t index) { return js_token_at(&s->tokens, index); }

/* The token index that `table` holds for `name`, or 0. */
size_t script_look_up(const string_map *table, js_token name);

/* Appends bytes of the file as they are. */
void located_add_verbatim(located_text *out, const script *s, const char *start, const char *end);

/* Appends the string that the expression at token `*index` makes, and moves past what it understood. `*budget` is the
 * work left for the whole file. Returns the place, from 1, of the shader tag with a main that it took in, or 0. */
size_t script_evaluate(const script *s, size_t *index, located_text *out, size_t *budget);

/* If the tokens from `*index` on fetch the text of a shader tag, moves past them and returns the tag's place, from 1.
 * Otherwise it returns 0. */
size_t script_take_tag(const script *s, const js_tokens *tokens, size_t *index);

/* Moves past what gets an element's text, such as `.textContent`, if that is what follows. */
void script_pass_text_property(const js_tokens *tokens, size_t *index);

/* Appends the numbers of a literal, a constant, a list or a `new Vector3(...)`. */
bool script_numbers(const script *s, size_t *index, stated_value *value, int depth);

/* The object that holds the shader or first names it, as its first and last tokens; both are 0 if there is none. */
void script_find_material(const script *s, const script_string *shader, size_t *first, size_t *last);
