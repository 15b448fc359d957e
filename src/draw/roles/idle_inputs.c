#include "draw/roles/idle_inputs.h"

#include "base/thresholds/roles.h"

/* The weights of a skin that moves the vertices and that the normal does not rest on, or NULL. */
static const stream *find_ignored_weights(const roles *found) {
    const pipeline *p = &found->pipeline;
    const dependencies ignored = probe_dependencies(&p->vertex, p->clip, 4) & ~found->lit.normal->attributes;
    for (const stream *from = p->draw->streams; from < p->draw->streams + p->draw->stream_count; from++)
        if (from->components == 4 && !from->divisor && !from->integers && from != found->sampling.position &&
            ignored & probe_input_bit(&p->vertex, from->name) && stream_adds_up_to_one(from))
            return from;
    return NULL;
}

static bool is_3x3(const shader_variable *v) { return v->count == 9 && v->columns == 3 && v->kind == SCALAR_FLOAT; }

static bool is_identity(const uniform *matrix) {
    bool same = matrix && matrix->count == 9;
    for (size_t k = 0; same && k < 9; k++)
        same = matrix->numbers[k] == (k % 4 == 0);
    return same;
}

/* What the normal's output rests on. If the vertex shader keeps the normal to itself and hands on only the light, it is
 * what all the outputs rest on that the normal attribute reaches. */
static dependencies find_normal_inputs(const probe *traced, const char *output, const stream *stored) {
    const dependencies attribute = stored ? probe_input_bit(traced, stored->name) : 0;
    const module *m = traced->module;
    dependencies all = 0;
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        const ref *refs = v->storage == STORAGE_OUTPUT ? probe_output(traced, v->name) : NULL;
        const dependencies own = refs ? probe_dependencies(traced, refs, v->count) : 0;
        if (output ? refs == probe_output(traced, output) : (own & attribute) != 0)
            all |= own;
    }
    return all;
}

/* The name of a 3 x 3 uniform that the normal goes through, and that is the identity; or NULL. */
static const char *find_identity_under(const roles *found, const char *output) {
    const pipeline *p = &found->pipeline;
    probe traced;
    const probe_request request = {p->vertex.module, &p->draw->values, NULL, is_3x3, p->loop_cap, {0}};
    const bool is_traced = probe_create(&traced, &request, &(error){0});
    const dependencies inputs = is_traced ? find_normal_inputs(&traced, output, found->sampling.normal) : 0;
    const char *name = NULL;
    for (size_t i = 0; inputs && i < traced.inputs.count; i++) {
        const shader_variable *v = traced.inputs.items[i].variable;
        if (v->storage == STORAGE_UNIFORM && inputs >> i & 1 && is_identity(uniforms_find(&p->draw->values, v->name)))
            name = v->name;
    }
    probe_free(&traced);
    return name;
}

/* With a model-view matrix, a normal matrix is that matrix's. Under a sun alone, one that was never set would pass for
 * lighting in the mesh's own space. */
static const char *find_unset_normal_matrix(const roles *found, const normal_candidate *candidate) {
    const matrix_chain *chain = &found->chain;
    const bool has_model_view = chain->projects_only && chain->length == 2;
    if (!has_model_view || found->lit.space_is_shown || candidate->space == SPACE_VIEW ||
        found->lit.normal->off_surface[0] < found->lit.normal->off_surface[found->lit.space] + SPACE_TIE_ANGLE)
        return NULL;
    return find_identity_under(found, candidate->output);
}

const char *idle_inputs_doubt(const roles *found, const normal_candidate *candidate, arena *pool) {
    const stream *weights = find_ignored_weights(found);
    if (weights)
        return arena_format(pool,
                            "its vertices are skinned by `%s` and its normals are not, which this pose does not show; "
                            "skin them too, or record a frame in which the bones turn",
                            weights->name);
    const char *matrix = find_unset_normal_matrix(found, candidate);
    if (matrix)
        return arena_format(pool,
                            "its normals go through `%s`, which is the identity while the model-view matrix turns; "
                            "set it from that matrix, or take it out if the light is meant to be in the mesh's space",
                            matrix);
    return NULL;
}
