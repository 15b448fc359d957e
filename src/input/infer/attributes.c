/* A file's attributes have no values yet, so they are told apart by what the shader does with them. Each is moved far
 * along each axis in turn. In `a + b * height`, the vertex follows a one for one and b only by the height, so a gets
 * the mesh's positions. The rest go by name; failing that, the mesh's normals go to a vector that leaves through a
 * matrix. */
#include "input/infer/attributes.h"

#include "base/thresholds/roles.h"
#include "input/infer/names.h"

static bool is_unassigned_vector(const shader_input *in) {
    const shader_variable *v = in->variable;
    return input_is_attribute(in) && input_is_unassigned(in) && v->kind == SCALAR_FLOAT && v->rows >= 2 &&
           v->columns == 1 && !v->elements;
}

/* How far the vertex follows the attribute along its second best axis: a surface needs two. */
static double gain_of(open_shader *shader, shader_input *in) {
    dvec3 rest[LANES];
    open_shader_run(shader, shader->position_only, NULL);
    for (int lane = 0; lane < LANES; lane++)
        rest[lane] = open_shader_position(shader, shader->position_only, lane);
    double best = 0, second = 0;
    for (size_t axis = 0; axis < in->variable->rows && axis < 3; axis++) {
        const double before = in->numbers[axis];
        in->numbers[axis] += FAR_MOVE;
        open_shader_run(shader, shader->position_only, NULL);
        in->numbers[axis] = before;
        double gain = 0;
        for (int lane = 0; lane < LANES; lane++)
            gain += fmax(0, dvec3_distance(open_shader_position(shader, shader->position_only, lane), rest[lane])) /
                    FAR_MOVE / LANES;
        second = fmax(second, fmin(best, gain));
        best = fmax(best, gain);
    }
    return second;
}

/* The position is followed one for one, where a normal is followed by the height of the displacement. An instance's
 * offset is followed as well, or better if the shader scales the position, so there the name decides. */
static void find_position(open_shader *shader) {
    shader_input *best = NULL;
    double best_score = -INFINITY;
    EACH_INPUT (in, shader) {
        const builtin named = name_as_attribute(in->variable->name);
        const double gain = is_unassigned_vector(in) && in->feeds & RESULT_POSITION ? gain_of(shader, in) : 0;
        if (named == BUILTIN_POSITION ? !is_unassigned_vector(in) || !(in->feeds & RESULT_POSITION)
                                      : gain < LEAST_POSITION_GAIN)
            continue;
        const bool follows = fabs(gain - 1) < ONE_FOR_ONE_SLACK;
        if (named != BUILTIN_NONE && named != BUILTIN_POSITION && (!follows || in->variable->rows == 2))
            continue;
        const double score = (named == BUILTIN_POSITION && gain >= LEAST_POSITION_GAIN ? 10 : 0) -
                             fabs(log(fmax(gain, LEAST_POSITION_GAIN))) - (in->variable->rows == 2) -
                             (name_has(in->variable->name, WORDS_MAY_BE_INSTANCE) ? 5 : 0);
        if (score > best_score + 0.01) {
            best_score = score;
            best = in;
        }
    }
    if (best)
        best->role = BUILTIN_POSITION;
}

static void assign_by_name(open_shader *shader) {
    EACH_INPUT (in, shader) {
        const builtin named = name_as_attribute(in->variable->name);
        if (is_unassigned_vector(in) && named != BUILTIN_NONE && named != BUILTIN_POSITION &&
            (named == BUILTIN_UV || (in->variable->rows > 2 && !open_shader_find_role(shader, named))))
            in->role = named;
    }
}

static bool has_other_use(const shader_input *in) {
    return name_has(in->variable->name, WORDS_INSTANCE
                    " pos* col* rgb* hsv weight* joint* bone* skin* ind* id* rot* scale* rand* vel* morph* target");
}

/* A normal goes through a matrix on its way out, where a colour is handed on as it is. */
static int normal_score(open_shader *shader, shader_input *in) {
    if (!is_unassigned_vector(in) || in->variable->rows == 2 || has_other_use(in) || !in->feeds)
        return 0;
    const shader_input *position = open_shader_find_role(shader, BUILTIN_POSITION);
    const bool moves = in->feeds & RESULT_POSITION;
    if (moves && position && fabs(gain_of(shader, in) - 1) < 1e-3)
        return 0; /* an offset */
    result_set turned = 0;
    EACH_INPUT (other, shader)
        turned |= input_is_matrix(other) ? other->feeds & ~RESULT_POSITION : 0;
    return 1 + (in->variable->rows == 3) + (in->feeds & turned ? 4 : 0) + (moves ? 2 : 0);
}

static const shader_input *find_normal(open_shader *shader) {
    shader_input *best = NULL, *alternative = NULL;
    int best_score = 0;
    EACH_INPUT (in, shader) {
        const int score = normal_score(shader, in);
        if (score > best_score) {
            best = in;
            best_score = score;
            alternative = NULL;
        } else if (score && score == best_score && !alternative) {
            alternative = in;
        }
    }
    if (best)
        best->role = BUILTIN_NORMAL;
    return alternative;
}

const shader_input *attributes_assign(open_shader *shader) {
    if (!open_shader_find_role(shader, BUILTIN_POSITION))
        find_position(shader);
    assign_by_name(shader);
    const bool guesses_normal = !open_shader_find_role(shader, BUILTIN_NORMAL);
    const shader_input *alternative = guesses_normal ? find_normal(shader) : NULL;
    EACH_INPUT (in, shader) {
        if (!is_unassigned_vector(in) || has_other_use(in))
            continue;
        if (in->variable->rows == 2 && !open_shader_find_role(shader, BUILTIN_UV))
            in->role = BUILTIN_UV;
        else if (guesses_normal && normal_score(shader, in) > 4 && !open_shader_find_role(shader, BUILTIN_TANGENT))
            in->role = BUILTIN_TANGENT;
    }
    return alternative;
}
