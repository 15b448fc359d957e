/* In a captured draw, the fragment shader shows which output is lit. A file has none, so names take its place: an
 * output that is called a normal is judged however wrong it is, and one that is called a colour only if it is the
 * surface's normal and there is no other.
 *
 * On a sphere round the origin, the position and the way to the eye both look like normals. So the role finder is asked
 * twice, the second time with the mesh far from the origin, where only a normal still follows the surface. */
#include "input/infer/normal_output.h"

#include "base/thresholds/roles.h"
#include "input/infer/guessed_draw.h"
#include "input/infer/matrices.h"
#include "input/infer/names.h"
#include "input/infer/shapes.h"

#define WORDS_NOT_NORMAL                                                                                               \
    "col* rgb* pos* light* tan tang* bitan* binorm* reflect* refract* dir* vec uv* tex* coord* diffuse ambient "       \
    "specular"

/* From the weakest sign that an output is the normal to the strongest. */
typedef enum {
    RANK_NONE,
    RANK_FITS_DESPITE_NAME,
    RANK_LIKE_NORMAL,
    RANK_FITS,
    RANK_FITS_AND_TRANSFORMED,
    RANK_NAMED,
    RANK_NAMED_AND_FITS,
} normal_rank;

static normal_rank rank_of(const open_shader *shader, size_t output, const output_role *near, const output_role *far) {
    const char *name = shader->outputs[output].variable->name;
    const double angle = near->off_surface[SPACE_VIEW];
    bool is_transformed = false;
    EACH_INPUT (in, shader)
        is_transformed |= in->feeds & RESULT_OUTPUT(output) && input_is_matrix(in);

    if (name_has(name, WORDS_NORMAL) && !name_has(name, "map tex* uv* coord* pos* dot")) {
        if (angle < CLOSE_ANGLE)
            return RANK_NAMED_AND_FITS;
        return far->role == VECTOR_POINT ? RANK_NONE : RANK_NAMED;
    }
    /* Moving the mesh cannot change an output that does not rest on the position, though it may change the surface. */
    const shader_input *position = open_shader_find_role(shader, BUILTIN_POSITION);
    vector_role role = near->role;
    if (position && position->feeds & RESULT_OUTPUT(output) && far->role < role)
        role = far->role;
    const bool fits = role == VECTOR_NORMAL;
    if (name_has(name, WORDS_NOT_NORMAL))
        return fits && is_transformed && angle < EXACT_ANGLE && near->is_unit ? RANK_FITS_DESPITE_NAME : RANK_NONE;
    if (fits)
        return is_transformed ? RANK_FITS_AND_TRANSFORMED : RANK_FITS;
    return is_transformed && role == VECTOR_LIKE_NORMAL ? RANK_LIKE_NORMAL : RANK_NONE;
}

result_set normal_output_choose(open_shader *shader, const shape_spec *base) {
    const dvec3 away = dvec3_scale((dvec3){0.8, -0.48, 0.36}, 8 * fmax(shapes_size(base), 2));
    output_role near[MOST_OUTPUTS], far[MOST_OUTPUTS];
    guessed_draw_find_roles(shader, base, (dvec3){0}, near);
    guessed_draw_find_roles(shader, base, away, far);
    result_set best = 0;
    normal_rank best_rank = RANK_NONE + 1;
    for (size_t i = 0; i < shader->output_count; i++) {
        const normal_rank rank = rank_of(shader, i, &near[i], &far[i]);
        if (rank > best_rank) {
            best_rank = rank;
            best = 0;
        }
        if (rank == best_rank)
            best |= RESULT_OUTPUT(i);
    }
    return best;
}

/* Whether another output is a point that this matrix moves, which a normal matrix never does. */
static bool moves_points(open_shader *shader, shader_input *in, size_t normal) {
    if (in->variable->rows != 4)
        return false;
    input_set_matrix(in, (affine){DMAT3_IDENTITY, {FAR_MOVE, FAR_MOVE, FAR_MOVE}});
    open_shader_run(shader, shader->everything, NULL);
    input_set_matrix(in, AFFINE_IDENTITY);
    const shader_input *position = open_shader_find_role(shader, BUILTIN_POSITION);
    for (size_t i = 0; position && i < shader->output_count; i++)
        if (i != normal && in->feeds & position->feeds & RESULT_OUTPUT(i) &&
            dvec3_length(open_shader_output(shader, i, 0)) > FAR_MOVE)
            return true;
    return false;
}

/* A normal matrix goes to view space, unless its name or the output's says the world, or the view is applied after it.
 * A shader may also take a normal in view space back to the world. */
static void choose_normal_matrix(open_shader *shader, const shape_spec *base, shader_input *in, size_t output,
                                 int space) {
    bool meets_view = false;
    EACH_INPUT (other, shader)
        meets_view |= other->role == BUILTIN_VIEW && other->feeds & RESULT_OUTPUT(output);
    coordinate_space reached = SPACE_VIEW;
    const bool is_viewed_twice = meets_view && !guessed_draw_find_space(shader, base, output, &reached);
    if (is_viewed_twice || (space == SPACE_WORLD && reached != SPACE_WORLD))
        in->role = BUILTIN_WORLD_NORMAL_MATRIX;
}

shader_input *normal_output_assign_matrices(open_shader *shader, const shape_spec *base, size_t output, int space) {
    shader_input *unsure = NULL;
    EACH_INPUT (in, shader) {
        const shader_variable *v = in->variable;
        if (!input_is_matrix(in) || in->is_bound || !(in->feeds & RESULT_OUTPUT(output)) || v->elements ||
            v->rows != v->columns || v->rows < 3)
            continue;
        const bool is_unassigned = input_is_unassigned(in) && !(in->feeds & RESULT_POSITION);
        if (is_unassigned && moves_points(shader, in, output)) {
            in->role = space == SPACE_VIEW && !open_shader_find_role(shader, BUILTIN_VIEW) ? BUILTIN_MODEL_VIEW
                                                                                           : BUILTIN_MODEL;
        } else if (is_unassigned) {
            if (v->rows == 4 && !matrices_have_unprojected_model(shader))
                unsure = in;
            in->role = BUILTIN_NORMAL_MATRIX;
        }
        if (in->role == BUILTIN_NORMAL_MATRIX)
            choose_normal_matrix(shader, base, in, output, space);
    }
    return unsure;
}

coordinate_space normal_output_space(open_shader *shader, const shape_spec *base, size_t output) {
    /* A normal may rest on the view without being turned by it, as where waves fade with distance. */
    coordinate_space found;
    if (matrices_apply(shader, RESULT_OUTPUT(output), HAS_VIEW) &&
        (!guessed_draw_find_space(shader, base, output, &found) || found == SPACE_VIEW))
        return SPACE_VIEW;
    return matrices_apply(shader, RESULT_OUTPUT(output), HAS_MODEL) ? SPACE_WORLD : SPACE_OBJECT;
}
