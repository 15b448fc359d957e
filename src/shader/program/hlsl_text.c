/* The macros of intrinsics.hlsl go before the shader, and one pass over its tokens makes these edits, within lines.
 *
 * - glslang folds constants in `a * b` and `a % b` before hlsl_spirv.c could correct them. So those become
 *   `a * normaOne * b` and `a * normaOne % b`. Where the language may need a constant, and the declarations show that
 *   glslang will fold it rightly, it is left alone.
 * - `(float3x3)1` is all ones, where glslang makes it all zeros. It becomes `(float3x3)(1 * 1.0)`.
 * - Each argument of a matrix's constructor is multiplied by normaPart, so that hlsl_spirv.c can see its type.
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
#include "shader/program/token_editor.h"

typedef struct {
    const glsl_source *source;
    token_editor *tokens;
    string_map matrices, floats, integers; /* the names that are declared as such, in any scope */
    size_t constant_until;                 /* the end of the last expression that may have to stay a constant */
    bool may_hold_float, may_hold_matrix;  /* of that expression */
    text undefined;                        /* an #undef for each intrinsic that the shader defines for itself */
    error *err;
} corrector;

static text_span token_at(const corrector *c, size_t i) { return token_editor_at(c->tokens, i); }
static bool is_at(const corrector *c, size_t i, const char *words) { return span_is_among(token_at(c, i), words); }
static size_t find_end(const corrector *c, size_t i, const char *ends) { return token_editor_find(c->tokens, i, ends); }

static location locate(const corrector *c, size_t i) {
    long line = 1;
    for (const char *at = c->tokens->code; at < token_at(c, i).start; at++)
        line += *at == '\n';
    return (location){.file = source_line(c->source, line).at.file, .line = source_line(c->source, line).at.line};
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

/* Notes each name in a declaration such as `int a = 1, b[2]`. */
static void note_declared(const corrector *c, size_t type, string_map *names) {
    for (size_t i = type; i == type || is_at(c, i, ","); i = find_end(c, i + 1, ", ; {")) {
        const text_span name = token_at(c, i + 1);
        if (!token_is_name(name) || token_is_name(token_at(c, i + 2))) /* the type of the next parameter */
            return;
        string_map_set_n(names, name.start, span_length(name), 1);
    }
}

static bool is_whole_number(text_span number) {
    return number.start + strspn(number.start, "0123456789uUlL") >= number.end || tolower(number.start[1]) == 'x';
}

/* A name that is declared with two types, or with none that is known, may be of either. */
static void note_operand(corrector *c, text_span token) {
    if (token_is_number(token))
        c->may_hold_float |= !is_whole_number(token);
    if (!token_is_name(token) || is_scalar_or_vector(token, INTEGERS))
        return;
    const bool is_float = span_is_in_map(&c->floats, token) || is_scalar_or_vector(token, FLOATS);
    const bool is_other = span_is_in_map(&c->matrices, token) || !(is_float || span_is_in_map(&c->integers, token));
    c->may_hold_float |= is_float || is_other;
    c->may_hold_matrix |= is_other;
}

/* For the tokens from `first` to before `end`. A call round them all, as in `[unroll(2 * N)]`, is no operand. */
static void keep_constant(corrector *c, size_t first, size_t end) {
    if (end <= c->constant_until)
        return;
    c->constant_until = end;
    c->may_hold_float = c->may_hold_matrix = false;
    const bool is_call = first + 1 < end && is_at(c, first + 1, "(") && c->tokens->partner[first + 1] + 1 == end;
    for (size_t i = first + is_call; i < end; i++)
        if (!is_at(c, i + 1, "=")) /* a name that is being declared */
            note_operand(c, token_at(c, i));
}

static void prevent_folding(corrector *c, size_t i) {
    const bool is_product = is_at(c, i, "*");
    const bool scales = is_product && token_is_number(token_at(c, i + 1));
    const bool folds_rightly = i < c->constant_until && !(is_product ? c->may_hold_matrix : c->may_hold_float);
    if (!scales && !folds_rightly)
        text_add(&c->tokens->before[i], "* normaOne ");
}

static void correct_const(corrector *c, size_t i, bool is_global) {
    const size_t end = find_end(c, i + 1, "= ; { const"), type = i + 1 + is_at(c, i + 1, "static");
    if (is_at(c, end, "=") && is_scalar_or_vector(token_at(c, type), INTEGERS)) {
        note_declared(c, type, &c->integers);
        keep_constant(c, end + 1, find_end(c, end, "; const"));
    } else if (is_global && !is_at(c, end, "=")) {
        c->tokens->in_place[i] = "";
    }
}

/* The tokens from `first` to before `end` become `(... * factor)`. */
static void multiply(corrector *c, size_t first, size_t end, const char *factor) {
    if (first >= end)
        return;
    text_add(&c->tokens->before[first], "((");
    text_format(&c->tokens->before[end], ") * %s)", factor);
}

static void mark_parts(corrector *c, size_t type) {
    if (!is_at(c, find_end(c, type + 2, ","), ","))
        return;
    for (size_t i = type + 1; i == type + 1 || is_at(c, i, ","); i = find_end(c, i + 1, ",")) {
        const size_t end = find_end(c, i + 1, ","), last = i + 1 + is_at(c, i + 1, "-");
        if (end != last + 1 || !token_is_number(token_at(c, last)))
            multiply(c, i + 1, end, "normaPart");
    }
}

/* Such as `(int)` before a name or a number. Before a bracket it looks like a call, and ends where that would. */
static bool is_cast_at(const corrector *c, size_t i) {
    const text_span next = token_at(c, i + 3);
    return is_at(c, i, "(") && is_at(c, i + 2, ")") && (token_is_name(next) || token_is_number(next));
}

/* The token after the operand of a cast or a sign that starts at `i`. */
static size_t find_operand_end(const corrector *c, size_t i) {
    while (is_at(c, i, "- + ! ~ ++ --") || is_cast_at(c, i))
        i += is_at(c, i, "(") ? 3 : 1;
    i += !is_at(c, i, "(");
    while (i < c->tokens->count && is_at(c, i, "( [ . ++ --"))
        i = is_at(c, i, "( [") ? c->tokens->partner[i] + 1 : i + 1 + is_at(c, i, ".");
    return i < c->tokens->count ? i : c->tokens->count;
}

/* The loop goes inside one that runs once, and that declares the count of its turns. */
static bool limit_turns(corrector *c, size_t attribute) {
    const size_t close = c->tokens->partner[attribute + 2], loop = c->tokens->partner[attribute] + 1;
    if (!is_at(c, loop, "for while") || !is_at(c, loop + 1, "(") || close >= loop)
        return error_at(c->err, locate(c, attribute),
                        "norma can limit the turns of only a for or a while loop; write [unroll] with no number");
    const size_t condition = is_at(c, loop, "for") ? find_end(c, loop + 2, ";") + 1 : loop + 2;
    const size_t end = find_end(c, condition, ";");
    text_format(&c->tokens->before[attribute], "for (int normaOnce = 1, normaTurns%zu = ", loop);
    token_editor_copy(c->tokens, &c->tokens->before[attribute], attribute + 2, close);
    text_add(&c->tokens->before[attribute], "; normaOnce > 0; normaOnce--) ");
    if (condition <= end)
        text_format(&c->tokens->before[condition], "normaTurns%zu-- > 0 && (%s", loop, condition == end ? "true" : "");
    text_add(&c->tokens->before[end], ")");
    return true;
}

/* The first token of the variable that ends at `last`, such as `a.b[i].c`. It is `count` if that is anything else, or
 * has a part that might do something each time that it is evaluated. */
static size_t variable_start(const corrector *c, size_t last) {
    enum { MOST_TOKENS = 64 };
    size_t first = last;
    while (first < c->tokens->count && last - first < MOST_TOKENS) {
        if (is_at(c, first, "]"))
            first = c->tokens->partner[first] < first ? c->tokens->partner[first] - 1 : c->tokens->count;
        else if (token_is_name(token_at(c, first)) && is_at(c, first - 1, "."))
            first -= 2;
        else
            break;
    }
    if (!token_is_name(token_at(c, first)) || last - first >= MOST_TOKENS)
        return c->tokens->count;
    for (size_t i = first; i <= last; i++)
        if (is_at(c, i, "++ -- = += -= *= /= %="))
            return c->tokens->count;
    return first;
}

/* The longer form means the same for any type, so a name that is an integer only in another scope does no harm. */
static void correct_assignment(corrector *c, size_t i) {
    const size_t first = variable_start(c, i - 1), end = find_end(c, i + 1, "; ,");
    bool is_integer = false;
    for (size_t k = first; k < i; k = is_at(c, k, "[") ? c->tokens->partner[k] + 1 : k + 1)
        is_integer |= span_is_in_map(&c->integers, token_at(c, k));
    if (!is_integer || is_at(c, first - 1, "?"))
        return;
    text_add(&c->tokens->before[i], "= ");
    token_editor_copy(c->tokens, &c->tokens->before[i], first, i - 1);
    c->tokens->in_place[i] = arena_format(&c->tokens->pool, "%c (", *token_at(c, i).start);
    text_add(&c->tokens->before[end], ")");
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
    if (elements < 2 || elements > 4 || first == c->tokens->count || is_at(c, i + 1, "= += -= *= /="))
        return;
    const int width = (int)(span_length(swizzle) / elements);
    text_format(&c->tokens->before[first], "float%zu(", elements);
    for (const char *at = swizzle.start; at + width < swizzle.end; at += width) {
        text_format(&c->tokens->before[i], "%.*s, ", width, at);
        token_editor_copy(c->tokens, &c->tokens->before[i], first, i - 1);
    }
    c->tokens->in_place[i] = arena_format(&c->tokens->pool, "%.*s)", width, swizzle.end - width);
}

static bool correct_function_name(corrector *c, size_t i, bool is_global) {
    const bool is_declared = is_global && token_is_name(token_at(c, i - 1));
    if (is_declared && is_at(c, i, "mul"))
        return error_at(c->err, locate(c, i), "norma cannot tell this mul() from HLSL's own; give it another name");
    if (is_declared && is_at(c, i, "fmod round ldexp sign sincos lit"))
        text_format(&c->undefined, "#undef %.*s\n", SPAN_ARGUMENTS(token_at(c, i)));
    if (!is_declared && is_at(c, i, "frexp"))
        return error_at(c->err, locate(c, i), "norma cannot read frexp() as Direct3D does; use log2() and floor()");
    return true;
}

static void correct_matrix_type(corrector *c, size_t i) {
    if (is_at(c, i + 1, "("))
        mark_parts(c, i);
    else if (is_at(c, i - 1, "(") && is_at(c, i + 1, ")"))
        multiply(c, i + 2, find_operand_end(c, i + 2), "1.0");
    else
        note_declared(c, i, &c->matrices);
}

static bool correct_token(corrector *c, size_t i, bool is_global) {
    const text_span token = token_at(c, i);
    if (span_is(token, "[") && is_at(c, i + 1, "unroll") && is_at(c, i + 2, "("))
        return limit_turns(c, i);
    if (is_type_of(token, FLOATS, 2))
        correct_matrix_type(c, i);
    else if (is_scalar_or_vector(token, FLOATS))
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
    for (size_t i = 0; i < c->tokens->count; i++) {
        const bool is_global = i >= nested_until;
        if (is_global && is_at(c, i, "( {"))
            nested_until = c->tokens->partner[i];
        if (!is_global && is_at(c, nested_until, ")") && is_at(c, i, "=")) /* a parameter's default */
            keep_constant(c, i + 1, find_end(c, i + 1, ","));
        if (is_at(c, i, "[ case"))
            keep_constant(c, i + 1, find_end(c, i + 1, ": ; case"));
        if (!correct_token(c, i, is_global))
            return false;
    }
    return true;
}

static char *edited_text(const corrector *c) {
    text out = {0};
    text_format(&out, "%s%s#line 1\n", embedded_text("shader/program/shaders/intrinsics.hlsl"),
                text_string(&c->undefined));
    token_editor_write(c->tokens, &out);
    return out.chars;
}

char *hlsl_text_corrected(const glsl_source *source, const char *preprocessed, error *err) {
    token_editor tokens = token_editor_create(preprocessed);
    corrector c = {.source = source, .tokens = &tokens, .err = err};
    char *corrected = correct(&c) ? edited_text(&c) : NULL;
    free(c.undefined.chars);
    string_map_free(&c.matrices);
    string_map_free(&c.floats);
    string_map_free(&c.integers);
    token_editor_free(&tokens);
    return corrected;
}
