/* Every matrix starts as the identity. One leads to gl_Position if moving its translation moves that. Scaling a matrix
 * by 3 triples the effect of the matrices inside it and of no others, which puts them in order.
 *
 * That chain must span the projection, the view and the model, and names choose where it is cut: `a * b * p` may be
 * projection and model-view, or view-projection and model. What is left over acts before the model, as a bone does. */
#include "input/infer/matrices.h"

#include "base/thresholds/roles.h"
#include "input/infer/names.h"

enum { MOST_LINKS = 6 };

typedef struct {
    shader_input *links[MOST_LINKS]; /* outermost first */
    size_t length;
} chain;

static int parts_of(builtin role) {
    switch (role) {
    case BUILTIN_MODEL:
    case BUILTIN_WORLD_NORMAL_MATRIX: return HAS_MODEL;
    case BUILTIN_VIEW: return HAS_VIEW;
    case BUILTIN_MODEL_VIEW:
    case BUILTIN_NORMAL_MATRIX: return HAS_MODEL | HAS_VIEW;
    case BUILTIN_PROJECTION: return HAS_PROJECTION;
    case BUILTIN_VIEW_PROJECTION: return HAS_VIEW | HAS_PROJECTION;
    case BUILTIN_MODEL_VIEW_PROJECTION: return HAS_MODEL | HAS_VIEW | HAS_PROJECTION;
    default: return 0;
    }
}

static dvec2 mean_place(open_shader *shader) {
    open_shader_run(shader, shader->position_only, NULL);
    dvec3 sum = {0};
    int count = 0;
    for (int lane = 0; lane < LANES; lane++) {
        const dvec3 place = open_shader_position(shader, shader->position_only, lane);
        if (isfinite(place.x + place.y)) {
            sum = dvec3_add(sum, place);
            count++;
        }
    }
    return (dvec2){sum.x / count, sum.y / count};
}

/* How far gl_Position's x and y go for each unit that the matrix moves them. */
static dvec2 response_to(open_shader *shader, shader_input *in) {
    const dvec2 rest = mean_place(shader);
    input_set_matrix(in, (affine){DMAT3_IDENTITY, {FAR_MOVE, FAR_MOVE, 0}});
    const dvec2 moved = mean_place(shader);
    input_set_matrix(in, AFFINE_IDENTITY);
    return (dvec2){(moved.x - rest.x) / FAR_MOVE, (moved.y - rest.y) / FAR_MOVE};
}

static double response_size(open_shader *shader, shader_input *in) {
    const dvec2 response = response_to(shader, in);
    return fabs(response.x) + fabs(response.y);
}

/* Scaling a matrix scales the effect of those inside it, and of no others. */
static bool is_outside(open_shader *shader, shader_input *a, shader_input *b) {
    const double plain = response_size(shader, b);
    input_set_matrix(a, (affine){.linear = dmat3_scale(DMAT3_IDENTITY, 3)});
    const double scaled = response_size(shader, b);
    input_set_matrix(a, AFFINE_IDENTITY);
    return scaled > 2 * plain;
}

/* A vector that is multiplied from the left takes its translation from the last row. */
static bool is_link(open_shader *shader, shader_input *in) {
    const shader_variable *v = in->variable; /* an array of models or of views has the same in each */
    if (v->rows != 4 || v->columns != 4 || (v->elements && !name_has(v->name, "model* world* view* proj* mvp")) ||
        name_is_of_bones(v) || !(in->feeds & RESULT_POSITION) || in->origin != VALUE_CHOSEN)
        return false;
    if (response_size(shader, in) > LEAST_MATRIX_GAIN)
        return true;
    if (in->is_bound)
        return false;
    in->form.transpose = true;
    in->form.transpose = response_size(shader, in) > LEAST_MATRIX_GAIN;
    return in->form.transpose;
}

static bool scales_position(open_shader *shader, shader_input *in) {
    open_shader_run(shader, shader->position_only, NULL);
    const double plain = dvec3_length(open_shader_position(shader, shader->position_only, 0));
    input_set_matrix(in, (affine){.linear = dmat3_scale(DMAT3_IDENTITY, 3)});
    open_shader_run(shader, shader->position_only, NULL);
    input_set_matrix(in, AFFINE_IDENTITY);
    return fabs(dvec3_length(open_shader_position(shader, shader->position_only, 0)) / plain - 3) < 0.01;
}

static chain find_chain(open_shader *shader) {
    chain found = {0};
    EACH_INPUT (in, shader) {
        if (found.length == MOST_LINKS || !is_link(shader, in))
            continue;
        size_t place = found.length++;
        for (; place && is_outside(shader, in, found.links[place - 1]); place--)
            found.links[place] = found.links[place - 1];
        found.links[place] = in;
    }
    EACH_INPUT (in, shader) /* a skybox takes the view without its translation */
        if (found.length == 1 && in != found.links[0] && input_is_unassigned(in) && in->variable->count == 16 &&
            in->feeds & RESULT_POSITION && parts_of(name_as_matrix(in->variable->name, &(matrix_form){0})) & HAS_VIEW &&
            scales_position(shader, in))
            found.links[found.length++] = in;
    return found;
}

static int link_score(const shader_input *in, builtin role) {
    if (in->is_bound)
        return in->role == role ? 4 : -100;
    const builtin named = name_as_matrix(in->variable->name, &(matrix_form){0});
    if (role == BUILTIN_NONE)
        return name_has(in->variable->name, "inst* local bone* joint* skin* bind node rot*") ? 5 : -1;
    return named == role ? 4 : parts_of(named) && !(parts_of(named) & ~parts_of(role)) ? 2 : parts_of(named) ? -1 : 0;
}

/* The chain spans the projection, the view and the model, in that order. What is left over acts before them. */
static void assign_chain(const chain *c) {
    static const builtin splits[][3] = {{BUILTIN_PROJECTION, BUILTIN_VIEW, BUILTIN_MODEL},
                                        {BUILTIN_PROJECTION, BUILTIN_MODEL_VIEW, BUILTIN_NONE},
                                        {BUILTIN_VIEW_PROJECTION, BUILTIN_MODEL, BUILTIN_NONE},
                                        {BUILTIN_MODEL_VIEW_PROJECTION, BUILTIN_NONE, BUILTIN_NONE},
                                        {BUILTIN_PROJECTION, BUILTIN_VIEW, BUILTIN_NONE},
                                        {BUILTIN_VIEW_PROJECTION, BUILTIN_NONE, BUILTIN_NONE}};
    const builtin *best = NULL;
    int best_score = -50;
    for (size_t split = 0; split < COUNT_OF(splits); split++) {
        int score = 0;
        for (size_t i = 0; i < MOST_LINKS; i++) {
            const builtin role = i < 3 ? splits[split][i] : BUILTIN_NONE;
            score += i < c->length ? link_score(c->links[i], role) : role == BUILTIN_NONE ? 0 : -100;
        }
        if (score > best_score) {
            best_score = score;
            best = splits[split];
        }
    }
    for (size_t i = 0; best && i < c->length; i++)
        c->links[i]->role = i < 3 ? best[i] : BUILTIN_NONE;
}

void matrices_assign(open_shader *shader) {
    const chain found = find_chain(shader);
    assign_chain(&found);
    const bool from_left = found.length && found.links[0]->form.transpose;
    EACH_INPUT (in, shader) {
        bool is_link = false;
        for (size_t i = 0; i < found.length; i++)
            is_link = is_link || found.links[i] == in;
        if (!input_is_matrix(in) || !input_is_unassigned(in))
            continue;
        const shader_variable *v = in->variable;
        if (!is_link && !v->elements && !name_is_of_bones(v) && v->rows == v->columns && v->rows > 2)
            in->role = name_as_matrix(v->name, &in->form);
        in->form.transpose = is_link ? in->form.transpose : from_left;
        in->is_local = in->role == BUILTIN_NONE && in->feeds & RESULT_POSITION &&
                       !name_has(v->name, "tex* uv light* shadow* bind");
    }
    if (!found.length)
        return;
    const dvec2 aspect = response_to(shader, found.links[0]);
    shader->aspect[0] = fabs(aspect.x) > 0 ? aspect.x : 1;
    shader->aspect[1] = fabs(aspect.y) > 0 ? aspect.y : 1;
    shader->outermost = found.links[0];
}

bool matrices_have_unprojected_model(const open_shader *shader) {
    EACH_INPUT (in, shader)
        if (parts_of(in->role) & HAS_MODEL && !(parts_of(in->role) & HAS_PROJECTION))
            return true;
    return false;
}

bool matrices_apply(const open_shader *shader, result_set results, int parts) {
    EACH_INPUT (in, shader)
        if (in->feeds & results && parts_of(in->role) & parts)
            return true;
    return false;
}

void matrices_set_view(open_shader *shader, dmat3 rotation) {
    EACH_INPUT (in, shader)
        if (parts_of(in->role) & HAS_VIEW)
            input_set_matrix(in, (affine){.linear = in->form.inverse ? dmat3_transpose(rotation) : rotation});
}
