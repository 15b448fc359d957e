/* Each kind of edit is a formula (see formula.h) with a cost and a sentence that says what was wrong. Most are rows
 * of the tables below. Those that depend on the site's syntax, such as its other operators and swizzles, are built
 * by the offer_ functions. An edit is proposed only if its formula has the site's type for the operands at hand.
 *
 * A cost says how far an edit is from a slip that people make: about 2 for one token, and more for each thing added.
 * Taking something away is a little cheaper than adding its opposite elsewhere, which is how the true line comes
 * first. To add a kind of edit, add a row, with a cost a little above that of the nearest edit that is more common. */
#include "analysis/mend/edit_catalogue.h"

#include <stdio.h>
#include <string.h>

#include "base/thresholds/mend.h"

typedef enum { ANY = 0, SCALAR = 1, VECTOR = 2, MATRIX = 4, NO_MATRIX = SCALAR | VECTOR } size_class;

typedef struct {
    const char *glsl;
    float cost;
    const char *fault;
    size_class self, named_operand;
} row;

#define SIGN "The sign is wrong"
#define NORMAL_MATRIX "Normals need the inverse transpose of the matrix that moves positions"
#define FACTOR "A factor is missing"
#define TERM "A term is missing"
#define CALL "A call is missing"
#define FUNCTION "The wrong function is called"
#define ORDER "The order is wrong"
#define COMPONENTS "The wrong components are read"
#define MATRIX_LOST "A matrix is missing"
#define NO_SMALL_EDIT "This is not the normal of the surface that is drawn"

/* The cofactors over the determinant, for versions of GLSL that have no inverse(). */
#define INVERSE_TRANSPOSE_BY_HAND                                                                                      \
    "mat3(cross(w[1].xyz, w[2].xyz), cross(w[2].xyz, w[0].xyz), cross(w[0].xyz, w[1].xyz)) / "                         \
    "dot(w[0].xyz, cross(w[1].xyz, w[2].xyz))"

static const row plain[] = {
    {"normalize(v)", 2.5f, "This must be of unit length", VECTOR, ANY},
    {"2.0 * v - 1.0", 2.8f, "This is stored from 0 to 1, and must be unpacked", NO_MATRIX, ANY},
    {"0.5 * v + 0.5", 3.5f, "This must run from 0 to 1", NO_MATRIX, ANY},
    {"1.0 - v", 3.2f, "This runs the wrong way", NO_MATRIX, ANY},
    {"1.0 / v", 3.5f, "This must be its reciprocal", NO_MATRIX, ANY},
    {"v * v", 3.8f, "This must be squared", SCALAR, ANY},
    {"sqrt(v)", 3.2f, CALL, SCALAR, ANY},
    {"abs(v)", 3.4f, CALL, NO_MATRIX, ANY},
    {"sign(v)", 3.6f, CALL, SCALAR, ANY},
    {"sin(v)", 3.2f, CALL, NO_MATRIX, ANY},
    {"cos(v)", 3.2f, CALL, NO_MATRIX, ANY},
    {"exp(v)", 3.6f, CALL, SCALAR, ANY},
    {"transpose(v)", 2.6f, "The matrix must be transposed", MATRIX, ANY},
    {"inverse(v)", 2.7f, "The matrix must be inverted", MATRIX, ANY},
    {"transpose(inverse(v))", 2.8f, NORMAL_MATRIX, MATRIX, ANY},
    {"v * vec2(1.0, -1.0)", 3.4f, "The sign of y is wrong", VECTOR, ANY},
    {"v * vec2(-1.0, 1.0)", 3.4f, "The sign of x is wrong", VECTOR, ANY},
    {"v * vec3(-1.0, 1.0, 1.0)", 3.4f, "The sign of x is wrong", VECTOR, ANY},
    {"v * vec3(1.0, -1.0, 1.0)", 3.4f, "The sign of y is wrong", VECTOR, ANY},
    {"v * vec3(1.0, 1.0, -1.0)", 3.4f, "The sign of z is wrong", VECTOR, ANY},
    {"v * vec3(-1.0, -1.0, 1.0)", 3.6f, "The signs of x and y are wrong", VECTOR, ANY},
    {"v * vec3(-1.0, 1.0, -1.0)", 3.6f, "The signs of x and z are wrong", VECTOR, ANY},
    {"v.yx", 3, COMPONENTS, VECTOR, ANY},
    {"v.xzy", 3, COMPONENTS, VECTOR, ANY},
    {"v.yxz", 3, COMPONENTS, VECTOR, ANY},
    {"v.zyx", 3, COMPONENTS, VECTOR, ANY},
    {"v.yzx", 3.2f, COMPONENTS, VECTOR, ANY},
    {"v.zxy", 3.2f, COMPONENTS, VECTOR, ANY},
};

static const row with_named_operand[] = {
    {"w", 2, "The wrong value is used", ANY, ANY},
    {"w * v", 2.9f, FACTOR, ANY, NO_MATRIX},
    {"w * v", 2.8f, MATRIX_LOST, ANY, MATRIX},
    {"v * w", 3.3f, MATRIX_LOST, VECTOR, MATRIX},
    {"v / w", 3, "A divisor is missing", NO_MATRIX, NO_MATRIX},
    {"v + w", 3, TERM, ANY, ANY},
    {"v - w", 3, TERM, NO_MATRIX, NO_MATRIX},
    {"normalize(w)", 3.4f, "The wrong value is used", VECTOR, VECTOR},
    {"mat3(w)", 2.6f, "The wrong matrix is used", MATRIX, MATRIX},
    {"mat3(w) * v", 3.6f, MATRIX_LOST, VECTOR, MATRIX},
    {"v * mat3(w)", 4, MATRIX_LOST, VECTOR, MATRIX},
    {"transpose(inverse(mat3(w)))", 3.6f, NORMAL_MATRIX, MATRIX, MATRIX},
    {INVERSE_TRANSPOSE_BY_HAND, 6, NORMAL_MATRIX, MATRIX, MATRIX},
    {"transpose(inverse(mat3(w))) * v", 4, MATRIX_LOST, VECTOR, MATRIX},
    {"sign(determinant(mat3(w))) * v", 4.2f, "A mirror turns this round", NO_MATRIX, MATRIX},
};

/* u is a vector that the site already names. */
static const row rewritten[] = {{"w * u", 2.4f, NORMAL_MATRIX, VECTOR, MATRIX},
                                {"transpose(inverse(mat3(w))) * u", 4, NORMAL_MATRIX, VECTOR, MATRIX},
                                {INVERSE_TRANSPOSE_BY_HAND " * u", 6.5f, NORMAL_MATRIX, VECTOR, MATRIX}};

/* A square names its variable twice. */
static const row squares[] = {{"dot(w, w)", 1.8f, "The wrong value is used", SCALAR, VECTOR},
                              {"w * w", 1.8f, "The wrong value is used", ANY, ANY}};

static const row fitted[] = {
    {"k * v", 3.8f, "A constant factor is missing", NO_MATRIX, ANY},
    {"v + k", 4, "A constant term is missing", NO_MATRIX, ANY},
    {"v * vec3(k, k, 1.0)", 5, "The slopes are off by a factor", VECTOR, ANY},
    {"v * vec3(k, 1.0, k)", 5, "The slopes are off by a factor", VECTOR, ANY},
};

static const row exact_rows[] = {{"u", 8, NO_SMALL_EDIT, VECTOR, ANY},
                                 {"w * u", 9, NO_SMALL_EDIT, VECTOR, MATRIX},
                                 {"mat3(w) * u", 9.5f, NO_SMALL_EDIT, VECTOR, MATRIX},
                                 {"transpose(inverse(mat3(w))) * u", 10, NO_SMALL_EDIT, VECTOR, MATRIX},
                                 {INVERSE_TRANSPOSE_BY_HAND " * u", 12, NO_SMALL_EDIT, VECTOR, MATRIX}};

static const struct {
    const char *name, *glsl, *fault;
} other_calls[] = {
    {"sin", "cos(a)", FUNCTION},           {"sin", "-cos(a)", FUNCTION},          {"cos", "sin(a)", FUNCTION},
    {"cos", "-sin(a)", FUNCTION},          {"min", "max(a, b)", FUNCTION},        {"max", "min(a, b)", FUNCTION},
    {"inverse", "transpose(a)", FUNCTION}, {"transpose", "inverse(a)", FUNCTION}, {"cross", "cross(b, a)", ORDER},
    {"atan", "atan(b, a)", ORDER},         {"pow", "pow(b, a)", ORDER},           {"mix", "mix(b, a, c)", ORDER},
};

typedef struct {
    const replay *replay;
    const visit *at;
    const expression_node *node;
    edit_list *out;
} proposer;

static bool is_of(size_class wanted, extent size) {
    return !wanted || wanted & (size.columns > 1 ? MATRIX : size.rows > 1 ? VECTOR : SCALAR);
}

/* Of equal edits, the one that needs no new brackets is likelier to be where the slip was. */
static float cost_of_brackets(const expression_node *place, const formula *with) {
    const expression_node *tree = with->tree;
    bool round_it = tree->kind != EXPRESSION_NAME && tree->precedence < expression_needed_precedence(place) &&
                    tree->precedence < place->precedence;
    bool within = with->uses[SLOT_SELF] && tree->kind != EXPRESSION_CALL &&
                  place->precedence < (tree->kind == EXPRESSION_FIELD      ? PRECEDENCE_PRIMARY
                                       : tree->precedence > PRECEDENCE_SUM ? PRECEDENCE_PRODUCT
                                                                           : PRECEDENCE_SUM);
    return cost_of_new_brackets * (float)(round_it + within);
}

static edit_kinds kind_of(const proposer *p, const edit *made, const extent sizes[SLOT_COUNT]) {
    const bool *uses = made->formula->uses;
    if (edit_is_exact(made))
        return BRINGS_EXACT;
    if (p->at->size.columns > 1 || extent_count(sizes[SLOT_NAMED]) > 1)
        return BRINGS_VECTOR;
    if (uses[SLOT_NAMED] || uses[SLOT_NUMBER] || made->formula->tree->kind == EXPRESSION_NUMBER)
        return BRINGS_SCALAR;
    return BRINGS_NOTHING;
}

static void offer_edit(const proposer *p, edit made, size_class of_operand) {
    tape_value slots[SLOT_COUNT];
    extent sizes[SLOT_COUNT];
    made.site = p->at->site;
    if (span_is(p->node->word, "normalize") && !made.formula->uses[SLOT_SELF] && !edit_is_exact(&made))
        made.cost += cost_of_dropping_normalize;
    made.cost += cost_of_brackets(p->node, made.formula) + (p->at->size.columns == 4 ? cost_of_editing_mat4 : 0);
    replay_operands(p->replay, p->at, &made, slots);
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        sizes[slot] = slots[slot].size;
    made.kind = kind_of(p, &made, sizes);
    if ((!made.formula->uses[SLOT_NAMED] || is_of(of_operand, sizes[SLOT_NAMED])) &&
        formula_compile(p->replay->formulas, made.formula, sizes))
        LIST_ADD(*p->out, made);
}

static void offer(const proposer *p, const char *glsl, float cost, const char *fault) {
    offer_edit(p, (edit){.formula = formula_cache_get(p->replay->formulas, glsl), .cost = cost, .fault = fault}, ANY);
}

static float cost_of_losing(const expression_node *node) {
    float cost = node->kind == EXPRESSION_NUMBER ? cost_of_lost_number : 0;
    for (const expression_node *child = node->first; child; child = child->next)
        cost += (node->kind == EXPRESSION_FIELD ? cost_of_lost_swizzle : cost_of_lost_operand) + cost_of_losing(child);
    return fminf(cost, most_cost_of_loss);
}

/* `second` is the operand u, which is either the exact normal or a variable that the site already names. */
static float cost_of_replacing(const expression_node *node, const formula *with, named_operand second) {
    if (with->uses[SLOT_SELF])
        return 0;
    if (second.variable < 0)
        return cost_of_losing(node) * loss_weight_for_exact_normal;
    if (with->uses[SLOT_NAMED + 1])
        return cost_of_losing(node) * loss_weight_keeping_variable;
    return cost_of_losing(node);
}

static void offer_rows(const proposer *p, const row *rows, size_t count, const named_operand *named_operands,
                       size_t operand_count, named_operand second) {
    for (const row *each = rows; each < rows + count; each++) {
        edit made = {.formula = formula_cache_get(p->replay->formulas, each->glsl),
                     .named_operands[1] = second,
                     .fault = each->fault};
        float cost = each->cost + cost_of_replacing(p->node, made.formula, second);
        for (size_t i = 0; is_of(each->self, p->at->size) && i < (made.formula->uses[SLOT_NAMED] ? operand_count : 1);
             i++) {
            made.named_operands[0] = made.formula->uses[SLOT_NAMED] ? named_operands[i] : (named_operand){0};
            made.cost = cost + (*made.named_operands[0].swizzle ? cost_of_swizzled_operand : 0);
            offer_edit(p, made, each->named_operand);
        }
    }
}

static void offer_operators(const proposer *p) {
    char own = *p->node->word.start, glsl[8];
    for (const char *sign = "+-*/"; *sign; sign++) {
        bool akin = (strchr("+-", own) != NULL) == (strchr("+-", *sign) != NULL);
        snprintf(glsl, sizeof glsl, "a %c b", *sign);
        if (*sign != own)
            offer(p, glsl, akin ? 1.9f : 2.5f, akin && strchr("+-", own) ? SIGN : "The operator is wrong");
    }
    snprintf(glsl, sizeof glsl, "b %c a", own);
    if (own != '+')
        offer(p, glsl, 2.1f, ORDER);
}

static void offer_swizzles(const proposer *p) {
    text_span old = p->node->word;
    const char *set = strchr("rgba", *old.start) ? "rgba" : strchr("stpq", *old.start) ? "stpq" : "xyzw";
    size_t length = span_length(old);
    for (unsigned code = 0; length <= 4 && code < 1u << 2 * length; code++) {
        char glsl[8] = "a.";
        bool repeats = false;
        for (size_t i = 0; i < length; i++) {
            repeats |= strchr(glsl + 2, set[code >> 2 * i & 3]) != NULL;
            glsl[2 + i] = set[code >> 2 * i & 3];
        }
        if (!span_is(old, glsl + 2) && !(repeats && length == 4))
            offer(p, glsl, repeats ? 2.4f : 1.9f, COMPONENTS);
    }
}

/* The constructor with its arguments in `order`, those in `negated` negated, and those in `scaled` fitted. */
static void offer_constructor(const proposer *p, const char *order, unsigned negated, unsigned scaled, float cost,
                              const char *fault) {
    char glsl[80];
    int length = snprintf(glsl, sizeof glsl, "%.*s(", SPAN_ARGUMENTS(p->node->word));
    for (unsigned i = 0; i < expression_child_count(p->node); i++) {
        const char *prefix = scaled >> i & 1 ? "k * " : negated >> i & 1 ? "-" : "";
        bool is_lone_number = scaled == 1u << i && expression_child(p->node, i)->kind == EXPRESSION_NUMBER;
        length += snprintf(glsl + length, sizeof glsl - (size_t)length, "%s%s%c", i ? ", " : "",
                           is_lone_number ? "" : prefix, is_lone_number ? 'k' : order[i]);
    }
    snprintf(glsl + length, sizeof glsl - (size_t)length, ")");
    offer(p, glsl, cost, fault);
}

static void offer_constructors(const proposer *p, bool with_number) {
    unsigned count = (unsigned)expression_child_count(p->node), all = (1u << count % 8) - 1;
    if (p->node->kind != EXPRESSION_CALL || count < 2 || count > MOST_CHILDREN ||
        !span_is_among(p->node->word, "vec2 vec3 vec4 mat2 mat3"))
        return;
    for (unsigned bits = 1; bits <= all; bits++) {
        int ones = __builtin_popcount(bits);
        char order[] = "abcd";
        if (ones == 2 && !with_number) {
            int low = __builtin_ctz(bits), high = 31 - __builtin_clz(bits);
            order[low] = (char)('a' + high);
            order[high] = (char)('a' + low);
            offer_constructor(p, order, 0, 0, 2.3f, ORDER);
        }
        if (ones >= 2 && !with_number)
            offer_constructor(p, "abcd", bits, 0, 2.6f, "The signs are wrong");
        if (ones == 2 && with_number && count == 3) {
            offer_constructor(p, "abcd", 0, bits, 4.6f, "The slopes are off by a factor");
            offer_constructor(p, "abcd", bits, all & ~bits, 4.4f, "The slopes have the wrong sign and scale");
        }
    }
}

static float cost_of_keeping_only(const expression_node *node, size_t kept) {
    float cost = node->kind == EXPRESSION_CALL && expression_child(node, kept)->kind == EXPRESSION_NUMBER ? 4 : 1.8f;
    for (const expression_node *child = node->first; child; child = child->next)
        if (child != expression_child(node, kept))
            cost +=
                cost_of_dropped_operand + (child->first ? loss_weight_of_dropped_operand * cost_of_losing(child) : 0);
    return cost;
}

static void offer_plain(const proposer *p) {
    const expression_node *node = p->node;
    bool is_component =
        node->parent && node->parent->kind == EXPRESSION_CALL && token_is_numeric_type(node->parent->word);
    offer(p, "-v", is_component ? 2.1f : 2.2f, SIGN); /* as in vec3(-slope, 1.0) */
    offer_rows(p, plain, COUNT_OF(plain), NULL, 0, (named_operand){0});
    for (size_t k = 0; k < MOST_CHILDREN && expression_child(node, k) && node->kind != EXPRESSION_FIELD; k++)
        offer(p, (const char *[]){"a", "b", "c", "d"}[k], cost_of_keeping_only(node, k),
              node->kind == EXPRESSION_UNARY       ? SIGN
              : node->kind == EXPRESSION_CALL      ? "This call does not belong"
              : node->precedence == PRECEDENCE_SUM ? "A term does not belong"
                                                   : "A factor does not belong");
    if (node->kind == EXPRESSION_BINARY && *node->word.start != '%')
        offer_operators(p);
    if (node->kind == EXPRESSION_FIELD) {
        offer(p, "a", 1.9f, COMPONENTS);
        offer_swizzles(p);
    }
    if (node->kind == EXPRESSION_NUMBER) {
        offer(p, "0.0", 2.2f, "The constant is wrong");
        offer(p, "1.0", 2.3f, "The constant is wrong");
    } else if (is_component) {
        offer(p, "0.0", 2.2f + cost_of_losing(node), "This component does not belong");
    }
    for (size_t i = 0; node->kind == EXPRESSION_CALL && i < COUNT_OF(other_calls); i++)
        if (span_is(node->word, other_calls[i].name))
            offer(p, other_calls[i].glsl, *other_calls[i].glsl == '-' ? 2.6f : 1.9f, other_calls[i].fault);
    offer_constructors(p, false);
}

/* On a plane its components are 0 and 1, so they can stand for a constant by chance. */
static bool is_normal_attribute(const watched_tape *recorded, const tape_value *value) {
    const tape_node *node = tape_at(recorded->tape, value->scalars[0]);
    const input_feed *feed =
        node->op == OP_INPUT && node->detail < recorded->feeds.count ? &recorded->feeds.items[node->detail] : NULL;
    return feed && feed->kind == FEED_STREAM && feed->from->source == SOURCE_NORMAL;
}

size_t catalogue_named_operands(const replay *r, const visit *at, named_operand out[MOST_NAMED_OPERANDS]) {
    static const named_operand parts[] = {{0, "x", true},   {0, "y", true},   {0, "z", true},
                                          {0, "w", true},   {0, "xy", false}, {0, "xz", false},
                                          {0, "yz", false}, {0, "zw", false}, {0, "xyz", false}};
    size_t count = 0;
    for (uint32_t i = 0; i < at->scope_value_count; i++) {
        const tape_value *value = &r->recorded.scope_values.items[at->first_scope_value + i];
        const extent size = value->size;
        if (size.rows)
            out[count++] = (named_operand){(int16_t)i, "", extent_count(size) == 1};
        for (const named_operand *part = parts; size.columns == 1 && part < parts + COUNT_OF(parts); part++) {
            size_t length = strlen(part->swizzle);
            if (length < size.rows && strchr("xyzw", part->swizzle[length - 1]) - "xyzw" < size.rows &&
                !(part->is_scalar && is_normal_attribute(&r->recorded, value))) {
                out[count] = *part;
                out[count++].variable = (int16_t)i;
            }
        }
    }
    return count;
}

/* A number or a name in the place of a product, such as an amplitude times a frequency. */
static void offer_products(const proposer *p, const named_operand *named_operands, size_t count) {
    static const row product = {"w * u", 3.9f, "The wrong value is used", SCALAR, SCALAR};
    named_operand factors[MOST_FACTORS];
    size_t found = 0;
    for (size_t i = 0; i < count && found < MOST_FACTORS && !p->node->first; i++)
        if (named_operands[i].is_scalar && !*named_operands[i].swizzle)
            factors[found++] = named_operands[i];
    for (size_t i = 1; i < found; i++)
        offer_rows(p, &product, 1, factors, i, factors[i]);
}

static bool is_one_word(text_span code) { return token_next(&(text_span){code.start, code.end}).end == code.end; }

static void offer_other_calls(const proposer *p, const parsed_shader *parsed, const text_span *names, size_t count) {
    edit made = {.formula = formula_cache_get(p->replay->formulas, "w"), .cost = 1.9f, .fault = FUNCTION};
    for (size_t i = 0; i < parsed->other_calls.count; i++) {
        const other_call *other = &parsed->other_calls.items[i];
        for (size_t k = 0; other->site == (size_t)p->node->site && k < count; k++) {
            made.named_operands[0] = (named_operand){(int16_t)k, "", extent_count(p->at->size) == 1};
            if (names[k].start == other->glsl.start)
                offer_edit(p, made, ANY);
        }
    }
}

static void offer_with_named_operands(const proposer *p, const instrumented *s, const named_operand *operands,
                                      size_t count) {
    const expression_node *node = p->node;
    text_span names[MOST_NAMES_IN_SCOPE];
    const parsed_shader *parsed = instrumented_shader(s, p->at->site);
    const size_t name_count = parsed_shader_names_in_scope(parsed, instrumented_full_expression(s, p->at->site), names);
    offer_other_calls(p, parsed, names, name_count);
    const size_t first = p->out->count;
    offer_rows(p, with_named_operand, COUNT_OF(with_named_operand), operands, count, (named_operand){0});
    for (size_t i = first; i < p->out->count; i++)
        if (!is_one_word(names[p->out->items[i].named_operands[0].variable]))
            p->out->items[i].cost += cost_of_compound_operand;
    offer_products(p, operands, count);
    if (expression_child_count(node) == 2 && spans_equal(node->first->span, node->first->next->span))
        offer_rows(p, squares, COUNT_OF(squares), operands, count, (named_operand){0});
    for (size_t i = 0; i < count && node->first; i++) {
        const text_span name = names[operands[i].variable];
        if (!*operands[i].swizzle && is_one_word(name) && token_find(node->span, name))
            offer_rows(p, rewritten, COUNT_OF(rewritten), operands, count, operands[i]);
    }
}

void catalogue_propose(const instrumented *s, const replay *r, const visit *at, tier which, int16_t exact,
                       edit_list *out) {
    const proposer p = {r, at, instrumented_site(s, at->site)->node, out};
    named_operand named_operands[MOST_NAMED_OPERANDS];
    size_t count = catalogue_named_operands(r, at, named_operands);
    if (which == TIER_PLAIN) {
        offer_plain(&p);
    } else if (which == TIER_NAMED) {
        offer_with_named_operands(&p, s, named_operands, count);
    } else if (which == TIER_FITTED && p.node->kind == EXPRESSION_NUMBER) {
        offer(&p, "k", 2.6f, "The constant is wrong");
    } else if (which == TIER_FITTED) {
        offer_rows(&p, fitted, COUNT_OF(fitted), NULL, 0, (named_operand){0});
        offer_constructors(&p, true);
    } else if (instrumented_stage_of(s, at->site) == STAGE_VERTEX &&
               instrumented_full_expression(s, at->site)->function) {
        offer_rows(&p, exact_rows, COUNT_OF(exact_rows), named_operands, count, (named_operand){exact, "", false});
    }
}
