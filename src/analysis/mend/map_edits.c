/* The cause is known, so only the edits that could undo it are tried. Taking a slip away costs less than adding its
 * opposite elsewhere, which is how the true line comes first. */
#include "analysis/mend/map_edits.h"

#include <string.h>

#define SIGN "The sign is wrong."
#define ORDER "The order is wrong."

typedef struct {
    const parsed_shader *parsed;
    const full_expression *statement;
    const expression_node *node;
    bool is_map_directx; /* then a right frame needs green negated, and otherwise the slip is in the frame */
    map_edits *out;
    arena *pool;
} proposer;

static void offer_for(const proposer *p, text_span replaced, const char *with, double cost, const char *fault) {
    LIST_ADD(*p->out, (map_edit){p->parsed, replaced, with, fault, cost});
}

/* `with` has that precedence, and gets brackets if its place needs them. */
static void offer(const proposer *p, const char *with, expression_precedence precedence, double cost,
                  const char *fault) {
    const bool has_brackets = p->node->outer.start != p->node->span.start;
    if (!has_brackets && precedence < expression_needed_precedence(p->node))
        with = arena_format(p->pool, "(%s)", with);
    offer_for(p, p->node->span, with, cost, fault);
}

/* As the operand of something of that precedence. */
static const char *text_of(const proposer *p, const expression_node *node, expression_precedence within) {
    return arena_format(p->pool, node->precedence < within ? "(%.*s)" : "%.*s", SPAN_ARGUMENTS(node->span));
}

static void offer_child(const proposer *p, size_t index, double cost, const char *fault) {
    const expression_node *child = expression_child(p->node, index);
    offer(p, text_of(p, child, PRECEDENCE_ANY), child->precedence, cost, fault);
}

static void offer_factor(const proposer *p, const char *factor, double cost, const char *fault) {
    offer(p, arena_format(p->pool, "%s * %s", text_of(p, p->node, PRECEDENCE_PRODUCT), factor), PRECEDENCE_PRODUCT,
          cost, fault);
}

static void offer_exchange(const proposer *p, double cost) {
    const expression_node *a = p->node->first, *b = a->next;
    offer_for(p, (text_span){a->outer.start, b->outer.end},
              arena_format(p->pool, "%.*s%.*s%.*s", SPAN_ARGUMENTS(b->outer), (int)(b->outer.start - a->outer.end),
                           a->outer.end, SPAN_ARGUMENTS(a->outer)),
              cost, ORDER);
}

static bool is_operator(const expression_node *node, const char *sign) {
    return node->kind == EXPRESSION_BINARY && span_is(node->word, sign);
}

static bool is_call(const expression_node *node, const char *name, size_t arguments) {
    return node->kind == EXPRESSION_CALL && span_is(node->word, name) && expression_child_count(node) == arguments;
}

static bool is_one(const expression_node *node) {
    return node->kind == EXPRESSION_NUMBER && span_is_among(node->word, "1 1. 1.0 1.0f 1.f");
}

/* `n.y = -n.y;` and `n.y *= -1.0;` go whole. */
static void offer_without_minus(const proposer *p) {
    const expression_node *node = p->node;
    const text_span target = p->statement->target;
    const bool multiplies = span_length(target) && target.end[strspn(target.end, " \t")] == '*';
    const bool only_negates = node == p->statement->value && span_length(target) && *node->outer.end == ';' &&
                              (multiplies ? is_one(node->first) : spans_equal(node->first->span, target));
    if (only_negates)
        offer_for(p, (text_span){target.start, node->outer.end + 1}, "", 0.5, "This reverses a channel that is right.");
    offer_child(p, 0, 1, SIGN);
}

static void offer_signs(const proposer *p, cause_id id) {
    const expression_node *node = p->node;
    const bool of_red = id == CAUSE_RED_FLIPPED;
    if (node->kind == EXPRESSION_UNARY && span_is(node->word, "-"))
        offer_without_minus(p);
    if (is_call(node, "cross", 2))
        offer_exchange(p, p->is_map_directx ? 4 : 2.5);
    if (is_operator(node, "-") && is_one(node->first))
        offer_child(p, 1, 1, "This runs the wrong way.");
    if (is_operator(node, "-") && is_one(node->first->next)) { /* as a texel is unpacked */
        offer_factor(p, of_red ? "vec3(-1.0, 1.0, 1.0)" : "vec3(1.0, -1.0, 1.0)", 3, SIGN);
        offer_factor(p, of_red ? "vec2(-1.0, 1.0)" : "vec2(1.0, -1.0)", 3.5, SIGN);
    } else if (is_operator(node, "-") && id == CAUSE_SLOPE_SIGN) {
        offer_exchange(p, 2);
    }
    if (node->kind == EXPRESSION_FIELD && span_is_among(node->word, of_red ? "x r" : "y g"))
        offer(p, arena_format(p->pool, "-%s", text_of(p, node, PRECEDENCE_UNARY)), PRECEDENCE_UNARY, 5, SIGN);
}

static void offer_handedness(const proposer *p) {
    if (!is_call(p->node, "cross", 2))
        return;
    for (const scoped_name *name = p->statement->scope; name; name = name->outer)
        if (span_is(name->type, "vec4") && !name->rank)
            offer_factor(p, arena_format(p->pool, "%.*s.w", SPAN_ARGUMENTS(name->name)),
                         token_find(p->node->span, name->name) ? 1 : 2, "The bitangent needs the tangent's w.");
}

static void offer_unpacking(const proposer *p) {
    const expression_node *node = p->node;
    const bool is_texel = node->kind == EXPRESSION_FIELD && span_is_among(node->word, "rgb xyz rg xy");
    if (is_texel || node->kind == EXPRESSION_NAME)
        offer(p, arena_format(p->pool, "%s * 2.0 - 1.0", text_of(p, node, PRECEDENCE_PRODUCT)), PRECEDENCE_SUM,
              is_texel ? 1 : 3, "This is stored from 0 to 1, and must be unpacked.");
}

static void offer_without_curve(const proposer *p) {
    const expression_node *node = p->node;
    const bool is_own_function = node->kind == EXPRESSION_CALL && expression_child_count(node) == 1 &&
                                 !token_is_numeric_type(node->word) && !span_is(node->word, "normalize");
    if (is_call(node, "pow", 2) || is_own_function)
        offer_child(p, 0, is_own_function ? 2 : 1, "A normal map is no colour, and needs no curve.");
}

static void offer_transposes(const proposer *p) {
    const glsl_source *source = p->parsed->source;
    if (is_call(p->node, "transpose", 1))
        offer_child(p, 0, 1, "The frame must not be transposed.");
    if (is_operator(p->node, "*") && p->node->first->kind != EXPRESSION_NUMBER &&
        p->node->first->next->kind != EXPRESSION_NUMBER)
        offer_exchange(p, 2);
    /* GLSL ES 1.00 and GLSL 1.10 have no transpose(). */
    if (is_call(p->node, "mat3", 3) && source->version >= (source->es ? 300 : 120))
        offer(p, arena_format(p->pool, "transpose(%.*s)", SPAN_ARGUMENTS(p->node->span)), PRECEDENCE_PRIMARY, 3,
              "The frame must be transposed.");
}

static bool exchanges_red_and_green(const parsed_shader *parsed) {
    for (size_t i = 0; i < parsed->sites.count; i++) {
        const expression_node *node = parsed->sites.items[i].node;
        if (node->kind == EXPRESSION_FIELD && span_is_among(node->word, "yxz grb gr"))
            return true;
    }
    return false;
}

/* An exchange in the frame would only cancel one in the texel, even if that is on a line that cannot be patched. */
static void offer_channel_orders(const proposer *p) {
    static const char *const exchanges[][2] = {{"yx", "xy"},   {"gr", "rg"},   {"yxz", "xyz"}, {"grb", "rgb"},
                                               {"xzy", "xyz"}, {"rbg", "rgb"}, {"zyx", "xyz"}, {"bgr", "rgb"},
                                               {"xyz", "xzy"}, {"rgb", "rbg"}};
    for (size_t i = 0; p->node->kind == EXPRESSION_FIELD && i < COUNT_OF(exchanges); i++)
        if (span_is(p->node->word, exchanges[i][0]))
            offer_for(p, p->node->word, exchanges[i][1], span_is_among(p->node->word, "xyz rgb") ? 3 : 1,
                      "The wrong components are read.");
    if (is_call(p->node, "mat3", 3) && !exchanges_red_and_green(p->parsed))
        offer_exchange(p, 2);
}

void map_edits_propose(const parsed_shader *parsed, const edit_site *site, map_fault fault, map_edits *out,
                       arena *pool) {
    const cause_id id = fault.id;
    const proposer p = {
        parsed, &parsed->full_expressions.items[site->full_expression], site->node, fault.is_map_directx, out, pool};
    switch (id) {
    case CAUSE_GREEN_FLIPPED:
    case CAUSE_RED_FLIPPED:
    case CAUSE_SLOPE_SIGN: offer_signs(&p, id); break;
    case CAUSE_HANDEDNESS: offer_handedness(&p); break;
    case CAUSE_NOT_UNPACKED: offer_unpacking(&p); break;
    case CAUSE_SRGB: offer_without_curve(&p); break;
    case CAUSE_TBN_TRANSPOSED: offer_transposes(&p); break;
    case CAUSE_FRAME_NOT_TURNED:
    case CAUSE_AXES_SWAPPED: offer_channel_orders(&p); break;
    default: break;
    }
}
