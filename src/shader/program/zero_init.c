/* One pass over the statements adds an initialiser to each declaration that has none: `vec3 n;` becomes `vec3 n =
 * vec3(0);`. An array gets a loop after its declaration, and each struct gets a function that returns its zero.
 *
 * The text is not yet preprocessed, so any declaration may be dropped. What must be zeroed away from its declaration
 * (outputs and global arrays in main, members in their struct's function) is therefore a macro, defined beside the
 * declaration and used if it exists. */
#include "shader/program/zero_init.h"

#include <stdlib.h>

typedef struct {
    shader_stage stage;
    text_span rest;
    source_edits edits;
    LIST(text_span) structs;
    text at_main, at_struct; /* uses of macros, waiting for their place */
    size_t macro_count, depth;
    arena pool;
} zero_init_pass;

typedef enum { OF_PLAIN, OF_OUTPUT, OF_MEMBER } declared_kind;

enum { MOST_STRUCTS = 256 }; /* each statement is looked up among them */

static text_span take(zero_init_pass *z) { return token_next_in_code(&z->rest); }
static bool next_is(const zero_init_pass *z, const char *word) { return span_is(token_peek_in_code(z->rest), word); }

static void insert(zero_init_pass *z, const char *code) {
    if (*code)
        LIST_ADD(z->edits, (source_edit){{z->rest.start, z->rest.start}, arena_format(&z->pool, "%s", code)});
}

/* NULL if `type` has no zero, as a sampler has none. */
static const char *zero_of(zero_init_pass *z, text_span type) {
    if (token_is_numeric_type(type))
        return arena_format(&z->pool, "%.*s(0)", SPAN_ARGUMENTS(type));
    for (size_t i = 0; i < z->structs.count; i++)
        if (spans_equal(z->structs.items[i], type))
            return arena_format(&z->pool, "normaZero%.*s()", SPAN_ARGUMENTS(type));
    return NULL;
}

/* Stops before the first of `ends` that no bracket holds. */
static void pass_until(zero_init_pass *z, const char *ends) {
    for (int level = 0;; take(z)) {
        const text_span token = token_peek_in_code(z->rest);
        if (!span_length(token) || (level <= 0 && span_is_among(token, ends)))
            return;
        level += span_is_among(token, "( [") - span_is_among(token, ") ]");
    }
}

static bool pass_brackets(zero_init_pass *z) {
    if (!next_is(z, "["))
        return false;
    take(z);
    pass_until(z, "]");
    take(z);
    return true;
}

static const char *assignment(zero_init_pass *z, const char *target, bool is_array, const char *zero) {
    return is_array ? arena_format(&z->pool, "for (int normaI = 0; normaI < %s.length(); normaI++) %s[normaI] = %s;",
                                   target, target, zero)
                    : arena_format(&z->pool, "%s = %s;", target, zero);
}

static void defer(zero_init_pass *z, const char *statements, text *uses) {
    size_t id = z->macro_count++;
    insert(z, arena_format(&z->pool, "#define NORMA_ZERO_%zu %s", id, statements));
    text_format(uses, "#ifdef NORMA_ZERO_%zu\nNORMA_ZERO_%zu\n#endif\n", id, id);
}

/* After a type. Reads up to the semicolon, unless this is a function. */
static void read_declarators(zero_init_pass *z, const char *zero, declared_kind kind) {
    const bool all_arrays = pass_brackets(z);
    text later = {0};
    for (bool more = true; more && token_is_name(token_peek_in_code(z->rest));) {
        const text_span name = take(z);
        const bool is_array = pass_brackets(z) || all_arrays;
        const bool bare = next_is(z, ",") || next_is(z, ";");
        if (!bare && !next_is(z, "="))
            break;
        const char *target = arena_format(&z->pool, "%s%.*s", kind == OF_MEMBER ? "normaS." : "", SPAN_ARGUMENTS(name));
        if (bare && kind == OF_PLAIN && !is_array)
            insert(z, arena_format(&z->pool, "= %s", zero));
        else if (bare)
            text_add(&later, assignment(z, target, is_array, zero));
        pass_until(z, ", ; { }");
        if ((more = next_is(z, ",")))
            take(z);
    }
    if (later.length && next_is(z, ";")) {
        take(z);
        if (kind == OF_PLAIN && z->depth)
            insert(z, later.chars);
        else
            defer(z, later.chars, kind == OF_MEMBER ? &z->at_struct : &z->at_main);
    }
    free(later.chars);
}

static void pass_precision(zero_init_pass *z) {
    while (span_is_among(token_peek_in_code(z->rest), "lowp mediump highp"))
        take(z);
}

/* After the word `struct`. */
static void read_struct(zero_init_pass *z) {
    const text_span name = token_peek_in_code(z->rest);
    pass_until(z, "{ ;");
    bool has_zero = token_is_name(name) && !z->depth && z->structs.count < MOST_STRUCTS;
    z->at_struct.length = 0;
    for (take(z); span_length(token_peek_in_code(z->rest)) && !next_is(z, "}");) {
        pass_precision(z);
        const char *zero = zero_of(z, take(z));
        has_zero = has_zero && zero;
        if (zero)
            read_declarators(z, zero, OF_MEMBER);
    }
    take(z);
    if (!has_zero || !z->at_struct.length || !next_is(z, ";"))
        return;
    take(z);
    insert(z, arena_format(&z->pool, "%.*s normaZero%.*s() { %.*s normaS;\n%sreturn normaS; }", SPAN_ARGUMENTS(name),
                           SPAN_ARGUMENTS(name), SPAN_ARGUMENTS(name), z->at_struct.chars));
    LIST_ADD(z->structs, name);
}

/* A block of uniforms or varyings opens like a function's body, but has a name before its brace. */
static void read_other(zero_init_pass *z, text_span first, text_span second) {
    text_span last = first;
    for (text_span token; span_length(token = take(z)) && !span_is_among(token, "; }"); last = token) {
        if (span_is(last, "for") && span_is(token, "(")) {
            pass_precision(z);
            const char *zero = zero_of(z, token_peek_in_code(z->rest));
            if (zero && span_length(take(z)))
                read_declarators(z, zero, OF_PLAIN);
            pass_until(z, ")");
        } else if (span_is(token, "{") && !z->depth && (token_is_name(last) || span_is(second, "("))) {
            pass_until(z, "}");
            take(z);
        } else if (span_is(token, "{")) {
            z->depth++;
            insert(z, span_is(second, "main") ? text_string(&z->at_main) : "");
            return;
        }
    }
    z->depth -= z->depth && z->rest.start[-1] == '}';
}

static void read_statement(zero_init_pass *z) {
    while (span_is_among(token_peek_in_code(z->rest), "invariant flat smooth centroid"))
        take(z);
    const bool is_output = !z->depth && (next_is(z, "out") || (z->stage == STAGE_VERTEX && next_is(z, "varying")));
    if (is_output)
        take(z);
    pass_precision(z);
    const text_span first = take(z);
    text_span ahead = z->rest;
    const text_span second = token_next_in_code(&ahead);
    const char *zero = zero_of(z, first);
    if (span_is_among(first, "{ } ;"))
        z->depth += (size_t)span_is(first, "{") - (z->depth && span_is(first, "}"));
    else if (span_is(first, "struct"))
        read_struct(z);
    else if (zero && !span_is(second, "(") && !span_is(token_next_in_code(&ahead), "("))
        read_declarators(z, zero, is_output ? OF_OUTPUT : OF_PLAIN);
    else if (span_length(first))
        read_other(z, first, second);
}

void zero_init_append(glsl_source *source, const glsl_source *code, shader_stage stage) {
    zero_init_pass z = {.stage = stage, .rest = source_span(code)};
    while (span_length(token_peek_in_code(z.rest)))
        read_statement(&z);
    source_append_edited(source, code, &z.edits);
    free(z.edits.items);
    free(z.structs.items);
    free(z.at_main.chars);
    free(z.at_struct.chars);
    arena_free(&z.pool);
}
