/* The `uniforms` and `defines` that a script gives its shaders. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "shader/script/private.h"

static bool take(const script *s, size_t *index, const char *word) {
    const bool found = js_is(script_token(s, *index), word);
    *index += found;
    return found;
}

static bool add_number(stated_value *value, double number) {
    if (value->count == SCRIPT_MOST_NUMBERS)
        return false;
    value->numbers[value->count++] = number;
    return isfinite(number);
}

static bool read_items(const script *s, size_t *index, const char *close, stated_value *value, int depth) {
    const size_t before = value->count;
    while (!take(s, index, close))
        if (!script_numbers(s, index, value, depth + 1) ||
            !(take(s, index, ",") || js_is(script_token(s, *index), close)))
            return false;
    return value->count > before;
}

static bool read_term(const script *s, size_t *index, stated_value *value, int depth) {
    const double sign = take(s, index, "-") ? -1 : 1;
    const js_token token = script_token(s, (*index)++);
    if (token.kind == JS_NUMBER)
        return add_number(value, sign * strtod(token.start, NULL));
    if (sign < 0)
        return false;
    if (js_is(token, "true") || js_is(token, "false"))
        return add_number(value, js_is(token, "true"));
    if (js_is(token, "["))
        return read_items(s, index, "]", value, depth);
    if (js_is(token, "new")) {
        *index += js_is(script_token(s, *index + 1), ".") ? 2 : 0;
        const js_token type = script_token(s, (*index)++);
        const bool holds_numbers = js_is(type, "Uniform") || js_is(type, "Float32Array") ||
                                   (js_length(type) > 3 && !strncmp(type.start, "Vec", 3));
        return holds_numbers && take(s, index, "(") && read_items(s, index, ")", value, depth);
    }
    size_t constant = script_look_up(&s->constants, token);
    return constant && script_numbers(s, &constant, value, depth + 1);
}

bool script_numbers(const script *s, size_t *index, stated_value *value, int depth) {
    if (depth > LIMIT_SCRIPT_DEPTH || !read_term(s, index, value, depth))
        return false;
    const js_token after = script_token(s, *index); /* anything else would go on to compute with it */
    return after.kind != JS_SIGN || strchr(",;)]}", *after.start);
}

/* After `NAME:`. three.js wraps a value in {value: ...}, and others give it bare. */
static stated_value read_uniform(const script *s, size_t index) {
    if (take(s, &index, "{")) {
        index += js_is(script_token(s, index), "type") ? 4 : 0;
        if (!take(s, &index, "value") || !take(s, &index, ":"))
            return (stated_value){0};
    }
    stated_value value = {0};
    return script_numbers(s, &index, &value, 0) ? value : (stated_value){0};
}

/* After the name, as in `uniforms.time.value += 0.01` or `material.time = t`; or where it is handed to a slider or a
 * tween, as in `gui.add(uniforms.height, "value")`. */
static bool is_assignment(const script *s, size_t index) {
    take(s, &index, "]");
    if (js_is(script_token(s, index), ")"))
        return true;
    if (take(s, &index, ".") && !take(s, &index, "value"))
        return false;
    const js_token next = script_token(s, index);
    return js_is(next, ",") || js_is(next, ".") || js_is(next, "=") || js_is(script_token(s, index + 1), "=");
}

/* As a member, through a variable that holds the uniform, or as a JSX property. */
static bool is_assigned_at(const script *s, size_t name) {
    const js_token before = script_token(s, name - 1), after = script_token(s, name + 1);
    if (js_is(before, ".") || js_is(before, "["))
        return is_assignment(s, name + 1);
    return js_is(after, ".") ? is_assignment(s, name + 1) : js_is(after, "=") && js_is(script_token(s, name + 2), "{");
}

/* Whether the member at `index` is wrapped as a uniform, or follows the word `uniforms` with no object closed since. */
static bool is_uniform(const script *s, size_t index) {
    enum { FARTHEST = 400 }; /* tokens back to the start of the object */
    if (js_is(script_token(s, index + 2), "{") || js_is(script_token(s, index + 2), "new"))
        return true;
    int level = 0;
    for (size_t i = index; i && index - i < FARTHEST; i--) {
        level += js_is(script_token(s, i), "}") - js_is(script_token(s, i), "{");
        if (level < 0)
            return js_is(script_token(s, i - 2), "uniforms") || js_is(script_token(s, i - 2), "shaderMaterial");
    }
    return false;
}

/* The token that opens the innermost object round `index`, or 0. */
static size_t enclosing_object(const script *s, size_t index) {
    for (int level = 0; index; index--)
        if ((level += js_is(script_token(s, index), "}") - js_is(script_token(s, index), "{")) < 0)
            break;
    return index;
}

void script_find_material(const script *s, const script_string *shader, size_t *first, size_t *last) {
    size_t use = shader->token;
    const bool is_member = js_is(script_token(s, use - 1), ":") || js_is(script_token(s, use - 2), ":");
    for (size_t i = use + 1; !is_member && use == shader->token && i < s->tokens.count; i++)
        if (js_is(js_unquoted(script_token(s, i)), shader->label))
            use = i;
    *last = *first = enclosing_object(s, use);
    for (int level = *first != 0; level && script_token(s, ++*last).kind != JS_END;)
        level += js_is(script_token(s, *last), "{") - js_is(script_token(s, *last), "}");
}

/* Whether the uniform at `index` is one of a material that names the shader. */
static bool is_for_shader(const script *s, size_t index, const script_string *shader) {
    const size_t uniforms = enclosing_object(s, index), material = uniforms ? enclosing_object(s, uniforms - 1) : 0;
    int level = material != 0;
    for (size_t i = material + 1; level && i < s->tokens.count; i++) {
        level += js_is(script_token(s, i), "{") - js_is(script_token(s, i), "}");
        if (js_is(js_unquoted(script_token(s, i)), shader->label) && !js_is(script_token(s, i + 1), ":"))
            return true;
    }
    return false;
}

static bool picks_uniform_by_key(const script *s) {
    for (size_t i = 0; i < s->tokens.count; i++)
        if (js_is(script_token(s, i), "uniforms") && js_is(script_token(s, i + 1), "[") &&
            !(script_token(s, i + 2).kind == JS_STRING && js_is(script_token(s, i + 3), "]")))
            return true;
    return false;
}

stated_value script_uniform(const script *s, const script_string *shader, const char *name) {
    size_t first, last, nearest = SIZE_MAX;
    script_find_material(s, shader, &first, &last);
    stated_value found = {0};
    bool assigned = false;
    double earlier = NAN;
    for (size_t i = 0; i < s->tokens.count; i++) {
        if (!js_is(js_unquoted(script_token(s, i)), name))
            continue;
        assigned |= is_assigned_at(s, i);
        if (!js_is(script_token(s, i + 1), ":") || !is_uniform(s, i))
            continue;
        const stated_value own = read_uniform(s, i + 2);
        if (own.count && is_for_shader(s, i, shader)) {
            assigned |= !isnan(earlier) && own.numbers[0] != earlier;
            earlier = own.numbers[0];
        }
        const size_t distance = i < first ? first - i : i > last ? i - last : 0;
        if (distance < nearest) {
            nearest = distance;
            found = own;
        }
    }
    found.assigned = assigned;
    found.may_be_assigned = picks_uniform_by_key(s);
    return found;
}

void script_defines(const script *s, const script_string *shader, string_list *defines, arena *pool) {
    size_t i, last;
    script_find_material(s, shader, &i, &last);
    while (i < last && !(take(s, &i, "defines") && take(s, &i, ":") && take(s, &i, "{")))
        i++;
    for (; i < last && js_is(script_token(s, i + 1), ":"); take(s, &i, ",")) {
        const js_token name = js_unquoted(script_token(s, i)), literal = script_token(s, i + 2);
        stated_value value = {0};
        i += 2;
        if (literal.kind == JS_STRING || js_is(literal, "false")) {
            const js_token words = js_unquoted(literal);
            LIST_ADD(*defines, arena_format(pool, "%.*s=%.*s", (int)js_length(name), name.start, (int)js_length(words),
                                            words.start));
            i++;
        } else if (script_numbers(s, &i, &value, 0)) {
            LIST_ADD(*defines, arena_format(pool, "%.*s=%.15g", (int)js_length(name), name.start, value.numbers[0]));
        }
    }
}
