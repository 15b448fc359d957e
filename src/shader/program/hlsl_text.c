/* The macros of intrinsics.hlsl go before the shader, and one pass over its tokens makes these edits, within lines.
 *
 * - glslang folds constants in `a * b` and `a % b` before hlsl_spirv.c could correct them. So those become
 *   `a * normaOne * b` and `a * normaOne % b`, except where the language needs a constant, which is then an integer.
 * - `(float3x3)1` is all ones, where glslang makes it all zeros. It becomes `(float3x3)1.0`.
 * - A global `const` with no value is a uniform, where glslang makes it zero.
 * - `[unroll(N)]` ends its loop after N turns, where glslang ignores the number.
 * - `i *= 1.5` is computed in float, where glslang first rounds 1.5 to the type of i. It becomes `i = i * (1.5)`.
 * - `m._11_22` becomes `float2(m._11, m._22)`, since glslang can read only one element or one whole row. */
#include "shader/program/hlsl_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/string_map.h"

typedef struct {
    const glsl_source *source;
    const char *code;
    text_span *tokens; /* the empty one after the last stands for any that is out of range */
    size_t count;
    size_t *partner;                       /* for each bracket, the index of the one that matches it, or `count` */
    text *before;                          /* what is put before each token */
    const char **in_place;                 /* what stands for it, if anything does */
    string_map matrices, floats, integers; /* the names that are declared as such, in any scope */
    size_t constant_until;                 /* the end of the last expression that must stay a constant */
    text undefined;                        /* an #undef for each intrinsic that the shader defines for itself */
    arena pool;
    error *err;
} corrector;

static text_span token_at(const corrector *c, size_t i) { return c->tokens[i < c->count ? i : c->count]; }
static bool is_at(const corrector *c, size_t i, const char *words) { return span_is_among(token_at(c, i), words); }

static bool is_in(const string_map *names, text_span name) {
    return span_length(name) && string_map_get_n(names, name.start, span_length(name));
}

static void read_tokens(corrector *c) {
    LIST(text_span) tokens = {0};
    text_span rest = span_of(c->code);
    do
        LIST_ADD(tokens, token_next_in_code(&rest));
    while (span_length(tokens.items[tokens.count - 1]));
    c->tokens = tokens.items;
    c->count = tokens.count - 1;
    c->partner = ARENA_NEW(&c->pool, size_t, tokens.count);
    c->before = ARENA_NEW(&c->pool, text, tokens.count);
    c->in_place = ARENA_NEW(&c->pool, const char *, tokens.count);
    size_t *open = ARENA_NEW(&c->pool, size_t, tokens.count), depth = 0;
    for (size_t i = 0; i <= c->count; i++) {
        c->partner[i] = c->count;
        if (is_at(c, i, "( [ {")) {
            open[depth++] = i;
        } else if (depth && is_at(c, i, ") ] }")) {
            c->partner[i] = open[--depth];
            c->partner[c->partner[i]] = i;
        }
    }
}

static location locate(const corrector *c, size_t i) {
    long line = 1;
    for (const char *at = c->code; at < token_at(c, i).start; at++)
        line += *at == '\n';
    return (location){.file = source_line(c->source, line).at.file, .line = source_line(c->source, line).at.line};
}

static void add_tokens(text *out, const corrector *c, size_t first, size_t last) {
    for (size_t i = first; i <= last; i++)
        text_format(out, "%.*s ", SPAN_ARGUMENTS(token_at(c, i)));
}

/* The first token from `i` on that is one of `ends` or closes a bracket, passing over all that is in brackets. */
static size_t find_end(const corrector *c, size_t i, const char *ends) {
    while (i < c->count && !is_at(c, i, ends) && !is_at(c, i, ") ] }"))
        i = is_at(c, i, "( [ {") ? c->partner[i] + 1 : i + 1;
    return i < c->count ? i : c->count;
}

/* Whether `type` is one of `scalars`, alone or with `sizes` numbers after it: 1 in float3, and 2 in float3x3. */
static bool is_type_of(text_span type, const char *scalars, size_t sizes) {
    const size_t suffix = sizes ? 2 * sizes - 1 : 0;
    if (span_length(type) <= suffix || (sizes && !isdigit((unsigned char)type.end[-1])))
        return false;
    return span_is_among((text_span){type.start, type.end - suffix}, scalars);
}

#define INTEGERS "int uint dword min16int min16uint min12int"
#define FLOATS "float half double min16float min10float"

static bool is_scalar_or_vector(text_span type, const char *scalars) {
    return is_type_of(type, scalars, 0) || is_type_of(type, scalars, 1);
}

static void keep_constant_until(corrector *c, size_t end) {
    if (end > c->constant_until)
        c->constant_until = end;
}

static void prevent_folding(corrector *c, size_t i) {
    const bool scales = is_at(c, i, "*") && token_is_number(token_at(c, i + 1));
    if (i >= c->constant_until && !scales)
        text_add(&c->before[i], "* normaOne ");
}

static void correct_const(corrector *c, size_t i, bool is_global) {
    const size_t end = find_end(c, i + 1, "= ; { const"), type = i + 1 + is_at(c, i + 1, "static");
    if (is_at(c, end, "=") && is_scalar_or_vector(token_at(c, type), INTEGERS))
        keep_constant_until(c, find_end(c, end, "; const"));
    else if (is_global && !is_at(c, end, "="))
        c->in_place[i] = "";
}

/* glslang makes float4x3(m, row) of m alone. */
static bool check_constructor(corrector *c, size_t type) {
    for (size_t i = type + 1; i == type + 1 || is_at(c, i, ","); i = find_end(c, i + 1, ",")) {
        const bool is_one_of_several = is_at(c, i + 2, ",") || (is_at(c, i, ",") && is_at(c, i + 2, ")"));
        if (is_one_of_several && is_in(&c->matrices, token_at(c, i + 1)) && !is_in(&c->floats, token_at(c, i + 1)))
            return error_at(c->err, locate(c, i), "norma cannot read a matrix as a part of another; give its rows");
    }
    return true;
}

static void correct_cast(corrector *c, size_t type) {
    const size_t i = type + 2 + is_at(c, type + 2, "- (");
    const text_span number = token_at(c, i);
    if (token_is_number(number) && number.start + strspn(number.start, "0123456789") == number.end)
        c->in_place[i] = arena_format(&c->pool, "%.*s.0", SPAN_ARGUMENTS(number));
}

/* The loop goes inside one that runs once, and that declares the count of its turns. */
static bool limit_turns(corrector *c, size_t attribute) {
    const size_t close = c->partner[attribute + 2], loop = c->partner[attribute] + 1;
    if (!is_at(c, loop, "for while") || !is_at(c, loop + 1, "(") || close >= loop)
        return error_at(c->err, locate(c, attribute),
                        "norma can limit the turns of only a for or a while loop; write [unroll] with no number");
    const size_t condition = is_at(c, loop, "for") ? find_end(c, loop + 2, ";") + 1 : loop + 2;
    const size_t end = find_end(c, condition, ";");
    text_format(&c->before[attribute], "for (int normaOnce = 1, normaTurns%zu = ", loop);
    add_tokens(&c->before[attribute], c, attribute + 2, close);
    text_add(&c->before[attribute], "; normaOnce > 0; normaOnce--) ");
    if (condition <= end)
        text_format(&c->before[condition], "normaTurns%zu-- > 0 && (%s", loop, condition == end ? "true" : "");
    text_add(&c->before[end], ")");
    return true;
}

/* Notes each name in a declaration such as `int a = 1, b[2]`. */
static void note_declared(const corrector *c, size_t type, string_map *names) {
    for (size_t i = type; i == type || is_at(c, i, ","); i = find_end(c, i + 1, ", ; {")) {
        const text_span name = token_at(c, i + 1);
        if (!token_is_name(name) || token_is_name(token_at(c, i + 2))) /* the type of the next parameter */
            return;
        string_map_set_n(names, name.start, span_length(name), 1);
    }
}

/* The first token of the variable that ends at `last`, such as `a.b[i].c`. It is `count` if that is anything else, or
 * has a part that might do something each time that it is evaluated. */
static size_t variable_start(const corrector *c, size_t last) {
    enum { MOST_TOKENS = 64 };
    size_t first = last;
    while (first < c->count && last - first < MOST_TOKENS) {
        if (is_at(c, first, "]"))
            first = c->partner[first] < first ? c->partner[first] - 1 : c->count;
        else if (token_is_name(token_at(c, first)) && is_at(c, first - 1, "."))
            first -= 2;
        else
            break;
    }
    if (!token_is_name(token_at(c, first)) || last - first >= MOST_TOKENS)
        return c->count;
    for (size_t i = first; i <= last; i++)
        if (is_at(c, i, "++ -- = += -= *= /= %="))
            return c->count;
    return first;
}

/* The longer form means the same for any type, so a name that is an integer only in another scope does no harm. */
static void correct_assignment(corrector *c, size_t i) {
    const size_t first = variable_start(c, i - 1), end = find_end(c, i + 1, "; ,");
    bool is_integer = false;
    for (size_t k = first; k < i; k = is_at(c, k, "[") ? c->partner[k] + 1 : k + 1)
        is_integer |= is_in(&c->integers, token_at(c, k));
    if (!is_integer || is_at(c, first - 1, "?"))
        return;
    text_add(&c->before[i], "= ");
    add_tokens(&c->before[i], c, first, i - 1);
    c->in_place[i] = arena_format(&c->pool, "%c (", *token_at(c, i).start);
    text_add(&c->before[end], ")");
}

/* How many elements a swizzle such as _m00_m11 or _11_22 names; 0 for any other name. */
static size_t swizzled_elements(text_span name) {
    const size_t width = span_length(name) > 1 && name.start[1] == 'm' ? 4 : 3;
    for (const char *at = name.start; at < name.end; at += width)
        if (at + width > name.end || *at != '_' || !isdigit((unsigned char)at[width - 2]) ||
            !isdigit((unsigned char)at[width - 1]))
            return 0;
    return span_length(name) / width;
}

static void correct_swizzle(corrector *c, size_t i) {
    const text_span swizzle = token_at(c, i);
    const size_t elements = swizzled_elements(swizzle), first = variable_start(c, i - 2);
    if (elements < 2 || elements > 4 || first == c->count || is_at(c, i + 1, "= += -= *= /="))
        return;
    const int width = (int)(span_length(swizzle) / elements);
    text_format(&c->before[first], "float%zu(", elements);
    for (const char *at = swizzle.start; at + width < swizzle.end; at += width) {
        text_format(&c->before[i], "%.*s, ", width, at);
        add_tokens(&c->before[i], c, first, i - 1);
    }
    c->in_place[i] = arena_format(&c->pool, "%.*s)", width, swizzle.end - width);
}

static bool correct_function_name(corrector *c, size_t i, bool is_global) {
    const bool is_declared = is_global && token_is_name(token_at(c, i - 1));
    if (is_declared) /* for the default values of its parameters */
        keep_constant_until(c, c->partner[i + 1]);
    if (is_declared && is_at(c, i, "mul"))
        return error_at(c->err, locate(c, i), "norma cannot tell this mul() from HLSL's own; give it another name");
    if (is_declared && is_at(c, i, "fmod round ldexp sign sincos lit"))
        text_format(&c->undefined, "#undef %.*s\n", SPAN_ARGUMENTS(token_at(c, i)));
    if (!is_declared && is_at(c, i, "frexp"))
        return error_at(c->err, locate(c, i), "norma cannot read frexp() as Direct3D does; use log2() and floor()");
    return true;
}

static bool correct_matrix_type(corrector *c, size_t i) {
    if (is_at(c, i + 1, "("))
        return check_constructor(c, i);
    if (is_at(c, i + 1, ")"))
        correct_cast(c, i);
    else
        note_declared(c, i, &c->matrices);
    return true;
}

static bool correct_token(corrector *c, size_t i, bool is_global) {
    const text_span token = token_at(c, i);
    if (is_type_of(token, FLOATS, 2))
        return correct_matrix_type(c, i);
    if (span_is(token, "[") && is_at(c, i + 1, "unroll") && is_at(c, i + 2, "("))
        return limit_turns(c, i);
    if (is_scalar_or_vector(token, FLOATS))
        note_declared(c, i, &c->floats);
    else if (is_scalar_or_vector(token, INTEGERS))
        note_declared(c, i, &c->integers);
    else if (span_is_among(token, "* %"))
        prevent_folding(c, i);
    else if (span_is(token, "const"))
        correct_const(c, i, is_global);
    else if (span_is_among(token, "+= -= *= /= %="))
        correct_assignment(c, i);
    else if (is_at(c, i - 1, "."))
        correct_swizzle(c, i);
    else if (token_is_name(token) && is_at(c, i + 1, "("))
        return correct_function_name(c, i, is_global);
    return true;
}

static bool correct(corrector *c) {
    size_t nested_until = 0; /* the end of the last brackets at the top level */
    for (size_t i = 0; i < c->count; i++) {
        const bool is_global = i >= nested_until;
        if (is_global && is_at(c, i, "( {"))
            nested_until = c->partner[i];
        if (is_at(c, i, "[ case"))
            keep_constant_until(c, find_end(c, i + 1, ": ; case"));
        if (!correct_token(c, i, is_global))
            return false;
    }
    return true;
}

static char *edited_text(const corrector *c) {
    text out = {0};
    text_format(&out, "%s%s#line 1\n", embedded_text("shader/program/shaders/intrinsics.hlsl"),
                text_string(&c->undefined));
    const char *copied = c->code;
    for (size_t i = 0; i < c->count; i++) {
        text_add_bytes(&out, copied, (size_t)(c->tokens[i].start - copied));
        text_add(&out, text_string(&c->before[i]));
        copied = c->in_place[i] ? c->tokens[i].end : c->tokens[i].start;
        if (c->in_place[i])
            text_add(&out, c->in_place[i]);
    }
    text_add(&out, copied);
    return out.chars;
}

char *hlsl_text_corrected(const glsl_source *source, const char *preprocessed, error *err) {
    corrector c = {.source = source, .code = preprocessed, .err = err};
    read_tokens(&c);
    char *corrected = correct(&c) ? edited_text(&c) : NULL;
    for (size_t i = 0; i <= c.count; i++)
        free(c.before[i].chars);
    free(c.tokens);
    free(c.undefined.chars);
    string_map_free(&c.matrices);
    string_map_free(&c.floats);
    string_map_free(&c.integers);
    arena_free(&c.pool);
    return corrected;
}
