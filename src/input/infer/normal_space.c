#include "input/infer/normal_space.h"

#include "input/infer/matrices.h"
#include "input/infer/names.h"
#include "input/infer/normal_output.h"

/* The likeliest space of the normal, and another that is as plausible, or the same again. */
typedef struct {
    coordinate_space likeliest, alternative;
} space_choice;

static space_choice only(coordinate_space space) { return (space_choice){space, space}; }

static bool hands_on_place_in(inference_state *state, coordinate_space space) {
    const shader_input *position = open_shader_find_role(&state->shader, BUILTIN_POSITION);
    for (size_t i = 0; position && i < state->shader.output_count; i++)
        if (i != state->normal && position->feeds & RESULT_OUTPUT(i) &&
            normal_output_space(&state->shader, &state->shape, i) == space)
            return true;
    return false;
}

/* three.js's own fragment shaders take vNormal to be in view space. A shader with a fragment shader of its own, or that
 * hands on other vectors in the normal's space, is not written for them. */
static bool is_lit_as_in_three_js(inference_state *state, coordinate_space reached) {
    return source_mentions_prefix(&state->shader.vertex->source, "csm_") ||
           (state->is_three_js && !state->has_fragment && !hands_on_place_in(state, reached));
}

/* `reached` is where the normal's matrices take it, and `named` what its name says, or -1. */
static space_choice choose_space(inference_state *state, coordinate_space reached, int named, bool is_default) {
    if (state->space_is_given)
        return only(state->spec->shader.space);
    if (state->normal_is_carried)
        return only(reached);
    if (state->given->fragment)
        return only(is_default || reached == SPACE_OBJECT ? SPACE_VIEW : reached);
    const bool lacks_matrix = reached == SPACE_OBJECT && matrices_have_unprojected_model(&state->shader);
    /* Its fragment shader lights with it as it is, and a patch that took it to view space would move the lamps. */
    if (lacks_matrix && named < 0 && state->has_fragment &&
        !source_mentions_prefix(&state->shader.vertex->source, "csm_"))
        return open_shader_find_role(&state->shader, BUILTIN_MODEL) ? (space_choice){SPACE_WORLD, SPACE_OBJECT}
                                                                    : (space_choice){SPACE_OBJECT, SPACE_VIEW};
    if (is_default && (lacks_matrix || is_lit_as_in_three_js(state, reached))) {
        if (reached != SPACE_VIEW)
            state->out->note_on_failure =
                arena_format(&state->out->pool,
                             "An output called vNormal is taken to be in view space. If yours is "
                             "meant to be in %s space, give `--space %s`.",
                             coordinate_space_names[reached], coordinate_space_names[reached]);
        return only(SPACE_VIEW);
    }
    if (named >= 0) /* a normal that no matrix takes to the space in its name is at fault */
        return (space_choice){(coordinate_space)named, reached == SPACE_OBJECT ? (coordinate_space)named : reached};
    if (lacks_matrix) /* it may have been forgotten, or left to the fragment shader */
        return (space_choice){open_shader_find_role(&state->shader, BUILTIN_MODEL) ? SPACE_WORLD : SPACE_VIEW,
                              SPACE_OBJECT};
    return only(reached == SPACE_OBJECT && !matrices_apply(&state->shader, RESULT_POSITION, HAS_MODEL) ? SPACE_WORLD
                                                                                                       : reached);
}

coordinate_space normal_space_find(inference_state *state, shader_input **unsure) {
    const char *name = state->shader.outputs[state->normal].variable->name;
    const bool is_default = builtin_is_bound_as(name, DEFAULT_NORMAL);
    const int named = state->space_is_given ? (int)state->spec->shader.space : name_as_space(name);
    *unsure = normal_output_assign_matrices(&state->shader, &state->shape, state->normal,
                                            named < 0 && is_default ? SPACE_VIEW : named);
    const space_choice chosen =
        choose_space(state, normal_output_space(&state->shader, &state->shape, state->normal), named, is_default);
    state->space = chosen.likeliest;
    return chosen.alternative;
}
