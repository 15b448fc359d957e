/* Two kinds of named number are varied. One that the position reads, such as `#define FREQUENCY 3.0`, changes the
 * surface, and the normal must follow. The step of a difference changes nothing, so the normal must stay:
 *
 *     const float reach = 0.1;
 *     float east = hills(p + vec2(reach, 0.0)) - hills(p - vec2(reach, 0.0));
 *
 * Any other number that only the normal reads, such as a strength, is right at one value alone, and is left as it is.
 */
#include "analysis/mend/named_constants.h"

#include <stdlib.h>

#include "analysis/mend/expression_types.h"
#include "analysis/mend/perturbed_numbers.h"
#include "base/thresholds/mend.h"

/* How far a value has come towards being a step: it is added to a point, which is then passed to a function. */
typedef enum { UNUSED, CARRIED, ADDED, PASSED } step_use;

typedef struct {
    text_span name;
    step_use use;
} carrier;

typedef struct {
    const instrumented *instrumented;
    LIST(carrier) carriers; /* the value's own name, and the variables that were made from it */
} step_search;

static bool position_calls(const instrumented *s, text_span function) {
    const instrumented_stage *own = &s->stages[STAGE_VERTEX];
    if (token_is_numeric_type(function) || span_is_among(function, "normalize cross"))
        return false;
    for (size_t i = 0; i < own->parsed_shader->full_expressions.count; i++)
        if (own->feeds_position[i] && token_find(own->parsed_shader->full_expressions.items[i].value->span, function))
            return true;
    return false;
}

static step_use use_within(const step_search *search, const expression_node *node) {
    step_use most = UNUSED;
    for (size_t i = 0; node->kind == EXPRESSION_NAME && i < search->carriers.count; i++)
        if (spans_equal(search->carriers.items[i].name, node->word))
            most = search->carriers.items[i].use;
    for (const expression_node *child = node->first; child; child = child->next) {
        const step_use use = use_within(search, child);
        if (use > most)
            most = use;
    }
    if (most == CARRIED && node->precedence == PRECEDENCE_SUM)
        return ADDED;
    if (most == ADDED && node->kind == EXPRESSION_CALL && position_calls(search->instrumented, node->word))
        return PASSED;
    return most;
}

static bool reads_texture(const program *stage) {
    const module *m = stage->module;
    for (size_t i = 0; i < m->variables.count; i++)
        if (m->variables.items[i].kind == SCALAR_SAMPLER && m->variables.items[i].first_use)
            return true;
    return false;
}

/* A step through a texture may have to be one texel, so it is not varied. */
bool named_constants_is_step(const instrumented *s, const draw *d, text_span name) {
    const instrumented_stage *own = &s->stages[STAGE_VERTEX];
    step_search search = {s, {0}};
    LIST_ADD(search.carriers, (carrier){name, CARRIED});
    step_use use = UNUSED;
    for (size_t i = 0; i < own->parsed_shader->full_expressions.count && use != PASSED; i++) {
        const full_expression *f = &own->parsed_shader->full_expressions.items[i];
        text_span target = f->target;
        use = own->feeds_normal[i] ? use_within(&search, f->value) : UNUSED;
        if (use != UNUSED && span_length(target))
            LIST_ADD(search.carriers, (carrier){token_next(&target), f->adds ? ADDED : use});
    }
    free(search.carriers.items);
    return use == PASSED && !reads_texture(d->vertex);
}

static bool is_set_once_and_read(const parsed_shader *parsed, text_span name) {
    size_t writes = 0;
    bool is_read = false;
    for (size_t i = 0; i < parsed->full_expressions.count; i++) {
        const full_expression *f = &parsed->full_expressions.items[i];
        writes += span_length(f->target) && token_find(f->target, name) == f->target.start;
        is_read |= token_find(f->value->span, name) != NULL;
    }
    return writes == 1 && is_read;
}

/* Nobody changes pi, and right code may well spell it in two ways. */
static bool is_mathematical(double number) {
    static const double known[] = {M_PI,       2 * M_PI,   M_PI_2,  M_PI_4,    M_1_PI, M_1_PI / 2,
                                   M_PI / 180, 180 / M_PI, M_SQRT2, M_SQRT1_2, M_E};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (fabs(number / known[i] - 1) < mathematical_mismatch)
            return true;
    return false;
}

static bool is_in_main(const full_expression *f) {
    text_span head = span_of(f->function);
    return token_accept(&head, "void main");
}

/* The constants within other functions, as those of a noise, belong to an algorithm. A vector may have to be a unit. */
static bool is_parameter_of_surface(const full_expression *f) {
    const expression_node *number = f->value;
    while (number->first && number->kind != EXPRESSION_CALL)
        number = number->first;
    const double value = strtod(number->word.start, NULL);
    return number->kind == EXPRESSION_NUMBER && value != 0 && !is_mathematical(value) &&
           (!f->function || is_in_main(f));
}

void named_constants_choose(instrumented *s, const draw *d) {
    instrumented_stage *own = &s->stages[STAGE_VERTEX];
    for (size_t i = 0, chosen = 0; i < own->parsed_shader->full_expressions.count; i++) {
        const full_expression *f = &own->parsed_shader->full_expressions.items[i];
        if (!(own->feeds_position[i] || own->feeds_normal[i]) || !span_length(f->target) ||
            !expression_is_literal(f->value) || !is_set_once_and_read(own->parsed_shader, f->target))
            continue;
        if (own->feeds_position[i] ? is_parameter_of_surface(f) : named_constants_is_step(s, d, f->target))
            own->factors[i] = (float)perturbing_factor(chosen++);
    }
}

static float factor_of(const instrumented_stage *own, text_span name) {
    for (size_t i = 0; i < own->parsed_shader->full_expressions.count; i++)
        if (own->factors[i] != 0 && spans_equal(own->parsed_shader->full_expressions.items[i].target, name))
            return own->factors[i];
    return 0;
}

bool named_constants_scale(const instrumented *s, const glsl_source *source, glsl_source *out) {
    parsed_shader *parsed = parsed_shader_create(source, STAGE_VERTEX);
    source_edits edits = {0};
    for (size_t i = 0; i < parsed->full_expressions.count; i++) {
        const full_expression *f = &parsed->full_expressions.items[i];
        const float factor = factor_of(&s->stages[STAGE_VERTEX], f->target);
        const text_span value = f->value->span;
        if (factor == 0 || (edits.count && value.start < edits.items[edits.count - 1].replaced.end))
            continue;
        LIST_ADD(edits, (source_edit){value, arena_format(&parsed->pool, "(%.9f * (%.*s))", (double)factor,
                                                          SPAN_ARGUMENTS(value))});
    }
    if (edits.count)
        *out = source_edited_in_line(source, parsed->code, &edits);
    free(edits.items);
    parsed_shader_destroy(parsed);
    return edits.count;
}
