#include "analysis/mend/sparse_value.h"

#include <string.h>

static const expression_text zero = {"0.0", PRECEDENCE_PRIMARY, true}, one = {"1.0", PRECEDENCE_PRIMARY, true};

bool sparse_text_is_zero(expression_text glsl) {
    return span_is_among(span_of(glsl.glsl), "0.0 0. .0 0.0f mat2(0.0) mat3(0.0) mat4(0.0)");
}

bool sparse_text_is_one(expression_text glsl) { return !strcmp(glsl.glsl, one.glsl); }

sparse_value sparse_whole(expression_text glsl, extent size) {
    glsl.is_scalar = extent_count(size) == 1;
    return (sparse_value){size, glsl.is_scalar, glsl, {glsl}};
}

sparse_value sparse_zero(extent size, arena *pool) {
    if (size.columns > 1)
        return sparse_whole(
            (expression_text){arena_format(pool, "mat%d(0.0)", size.columns), PRECEDENCE_PRIMARY, false}, size);
    return (sparse_value){size, true, .parts = {zero, zero, zero, zero}};
}

sparse_value sparse_axis(size_t axis, size_t rows) {
    sparse_value made = sparse_zero((extent){(uint8_t)rows, 1}, NULL);
    made.parts[axis] = one;
    return made;
}

/* A swizzle of `p.xyz` is the same one of `p`. */
static expression_text swizzled(expression_text whole, text_span letters, arena *pool) {
    const char *glsl = expression_text_within(whole, PRECEDENCE_PRIMARY, pool), *last = strrchr(glsl, '.');
    const size_t kept = last && span_is_among(span_of(last), ".xy .xyz") ? (size_t)(last - glsl) : strlen(glsl);
    return (expression_text){arena_format(pool, "%.*s.%.*s", (int)kept, glsl, SPAN_ARGUMENTS(letters)),
                             PRECEDENCE_PRIMARY, span_length(letters) == 1};
}

expression_text sparse_part(sparse_value v, size_t index, arena *pool) {
    if (v.has_parts)
        return v.parts[v.size.rows > 1 ? index : 0];
    const char *letter = &"xyzw"[index];
    return swizzled(v.whole, (text_span){letter, letter + 1}, pool);
}

expression_text sparse_text(sparse_value v, arena *pool) {
    if (!v.has_parts || v.size.rows == 1)
        return v.has_parts ? v.parts[0] : v.whole;
    const char *list = v.parts[0].glsl;
    bool is_uniform = true;
    for (size_t i = 1; i < v.size.rows; i++) {
        list = arena_format(pool, "%s, %s", list, v.parts[i].glsl);
        is_uniform &= !strcmp(v.parts[i].glsl, v.parts[0].glsl);
    }
    return (expression_text){arena_format(pool, "vec%d(%s)", v.size.rows, is_uniform ? v.parts[0].glsl : list),
                             PRECEDENCE_PRIMARY, false};
}

static size_t count_zeros(sparse_value v) {
    size_t count = 0;
    for (size_t i = 0; v.has_parts && i < v.size.rows; i++)
        count += sparse_text_is_zero(v.parts[i]);
    return count;
}

bool sparse_is_zero(sparse_value v) {
    return v.has_parts ? count_zeros(v) == v.size.rows : sparse_text_is_zero(v.whole);
}

size_t sparse_component(char letter) {
    static const char letters[] = "xyzwrgbastpq";
    const char *found = strchr(letters, letter);
    return found ? (size_t)(found - letters) % 4 : 0;
}

sparse_value sparse_swizzle(sparse_value v, text_span letters, arena *pool) {
    const extent size = {(uint8_t)span_length(letters), 1};
    if (!v.has_parts)
        return sparse_whole(swizzled(v.whole, letters, pool), size);
    sparse_value made = {size, .has_parts = true};
    for (size_t i = 0; i < size.rows; i++)
        made.parts[i] = v.parts[sparse_component(letters.start[i]) % v.size.rows];
    return made;
}

sparse_value sparse_assign(sparse_value v, text_span letters, sparse_value with, arena *pool) {
    sparse_value made = sparse_zero((extent){4, 1}, pool);
    made.size = v.size;
    for (size_t i = 0; i < v.size.rows; i++)
        made.parts[i] = sparse_part(v, i, pool);
    for (size_t i = 0; i < span_length(letters); i++)
        made.parts[sparse_component(letters.start[i])] = sparse_part(with, i % with.size.rows, pool);
    return made;
}

bool sparse_construct(sparse_value *out, extent size, const sparse_value *arguments, size_t count) {
    sparse_value made = {size, .has_parts = true};
    size_t filled = 0;
    for (size_t i = 0; i < count; i++) {
        if (!arguments[i].has_parts)
            return false;
        for (size_t k = 0; k < arguments[i].size.rows && filled < size.rows; k++)
            made.parts[filled++] = arguments[i].parts[k];
    }
    for (const bool is_spread = filled == 1; is_spread && filled < size.rows; filled++)
        made.parts[filled] = made.parts[0];
    *out = made;
    return filled == size.rows;
}

static expression_text write(const sparse_writer *w, const char *glsl, expression_text a, expression_text b) {
    return formula_write(formula_cache_get(w->formulas, glsl), (expression_text[SLOT_COUNT]){[SLOT_CHILD] = a, b},
                         w->pool);
}

static expression_text join(const sparse_writer *w, expression_text a, char sign, expression_text b) {
    return write(w, (const char[]){'a', ' ', sign, ' ', 'b', '\0'}, a, b);
}

static expression_text operate_on_scalars(const sparse_writer *w, expression_text a, char sign, expression_text b) {
    const bool is_sum = sign == '+' || sign == '-';
    if (is_sum ? sparse_text_is_zero(b) : sparse_text_is_one(b))
        return a;
    if (is_sum && sparse_text_is_zero(a))
        return sign == '+' ? b : write(w, "-b", a, b);
    if (sign == '*' && sparse_text_is_one(a))
        return b;
    if (sign == '*' && !strcmp(b.glsl, "-1.0"))
        return sparse_text_is_zero(a) ? zero : write(w, "-a", a, b);
    const bool vanishes = is_sum ? sign == '-' && !strcmp(a.glsl, b.glsl)
                                 : sparse_text_is_zero(a) || (sign == '*' && sparse_text_is_zero(b));
    return vanishes ? zero : join(w, a, sign, b);
}

/* Going by components repeats the text of a scalar or of a whole vector, so it is done only where zeros drop out. */
static bool goes_by_parts(sparse_value a, char sign, sparse_value b) {
    if (a.size.columns > 1 || b.size.columns > 1)
        return false;
    if (sign == '+' || sign == '-' || extent_count(extent_of_operation(a.size, b.size)) == 1)
        return a.has_parts && b.has_parts;
    return count_zeros(a) || (sign == '*' && count_zeros(b));
}

sparse_value sparse_operate(const sparse_writer *w, sparse_value a, char sign, sparse_value b) {
    const extent size = extent_of_operation(a.size, b.size);
    if (goes_by_parts(a, sign, b)) {
        sparse_value made = {size, .has_parts = true};
        for (size_t i = 0; i < size.rows; i++)
            made.parts[i] = operate_on_scalars(w, sparse_part(a, i % a.size.rows, w->pool), sign,
                                               sparse_part(b, i % b.size.rows, w->pool));
        return made;
    }
    const bool is_sum = sign == '+' || sign == '-';
    const expression_text left = sparse_text(a, w->pool), right = sparse_text(b, w->pool);
    if (is_sum ? sign == '-' && !strcmp(left.glsl, right.glsl)
               : sparse_is_zero(a) || (sign == '*' && sparse_is_zero(b)))
        return sparse_zero(size, w->pool);
    if (is_sum && sparse_is_zero(b) && extent_count(a.size) == extent_count(size))
        return a;
    if (is_sum && sparse_is_zero(a) && extent_count(b.size) == extent_count(size))
        return sign == '+' ? b : sparse_negate(w, b);
    return sparse_whole(join(w, left, sign, right), size);
}

sparse_value sparse_negate(const sparse_writer *w, sparse_value v) {
    if (!v.has_parts)
        return sparse_is_zero(v) ? v : sparse_whole(write(w, "-a", v.whole, zero), v.size);
    for (size_t i = 0; i < v.size.rows; i++)
        v.parts[i] = operate_on_scalars(w, zero, '-', v.parts[i]);
    return v;
}

bool sparse_dot(const sparse_writer *w, sparse_value a, sparse_value b, sparse_value *out) {
    if (!count_zeros(a) && !count_zeros(b))
        return false;
    const sparse_value products = sparse_operate(w, a, '*', b);
    expression_text sum = zero;
    for (size_t i = 0; i < products.size.rows; i++)
        sum = operate_on_scalars(w, sum, '+', sparse_part(products, i, w->pool));
    *out = sparse_whole(sum, (extent){1, 1});
    return true;
}
