/* The shader is put in its scene, in a pose and under a camera at which all spaces differ, and the role finder reads
 * that draw as it would a captured one. */
#include "input/infer/lighting_evidence.h"

#include <stdlib.h>

#include "base/thresholds/roles.h"
#include "draw/roles/call_of_draw.h"
#include "draw/roles/stand_ins.h"
#include "input/assemble/assemble.h"

/* The vertex shader's output that has the direction of `v` at every site, or NULL. */
static const char *output_along(const roles *found, const shader_vector *v) {
    const pipeline *p = &found->pipeline;
    const sampling *s = &found->sampling;
    vertex_query queries[MOST_SITES] = {0};
    for (size_t i = 0; i < s->count; i++)
        queries[i].at = site_corner(&s->sites[i], 0);
    const char *name = NULL;
    for (size_t k = 0; k < p->vertex.module->variables.count && !name; k++) {
        const shader_variable *out = &p->vertex.module->variables.items[k];
        if (out->storage != STORAGE_OUTPUT || out->kind != SCALAR_FLOAT || out->rows < 3 || out->count != out->rows)
            continue;
        float *values = pipeline_at_vertices(p, p->vertex.memory + out->offset, 3, queries, s->count);
        bool is_same = true;
        for (size_t i = 0; i < s->count; i++)
            is_same &= dvec3_length(dvec3_load(values + 3 * i)) > 0 &&
                       dvec3_angle(dvec3_load(values + 3 * i), v->values[i]) < SAME_ANGLE;
        name = is_same ? out->name : NULL;
        free(values);
    }
    return name;
}

/* The vertex shader's output that `v` is, but for its length, or NULL. */
static const char *output_of(const roles *found, const shader_vector *v) {
    if (!v->in_fragment)
        return output_along(found, v);
    const shader_vector *varying = lighting_find_varying(&found->vectors, v, &found->sampling);
    return varying && dvec3_dot(varying->values[0], v->values[0]) > 0 ? varying->varying : NULL;
}

static lighting_evidence read_roles(const roles *found, const string_list *unknown, arena *pool) {
    const lit_normal *lit = &found->lit;
    const char *own = found->tangent_space.is_found ? NULL : output_of(found, lit->normal);
    const shader_vector *base = found->tangent_space.is_found ? lit->normal : lit->base;
    const char *rests_on = own ? NULL : stand_ins_find_decisive(found, unknown);
    const char *output = own || !base ? own : output_of(found, base);
    if (!output && base && rests_on) /* a tangent frame may have a copy of an output, which can be judged with no map */
        output = output_along(found, base);
    const shader_vector *reversed = lighting_find_varying(&found->vectors, lit->normal, &found->sampling);
    const bool is_carried = stand_ins_carry_normal(found, unknown);
    const bool shows_space = lit->space_is_shown && !is_carried;
    const coordinate_space space = found->spaces.items[own ? lit->space : lit->base_space].kind;
    return (lighting_evidence){.is_lit = true,
                               .output = output ? arena_format(pool, "%s", output) : NULL,
                               .reversed = reversed && !own ? arena_format(pool, "%s", reversed->varying) : NULL,
                               .is_output = own,
                               .meets_incident_ray = found->normals.items[0].meets_incident_ray,
                               .is_carried = is_carried,
                               .is_lit_in_object_space =
                                   shows_space && found->spaces.items[lit->space].kind == SPACE_OBJECT,
                               .space = shows_space ? coordinate_space_names[space] : NULL,
                               .rests_on = rests_on ? arena_format(pool, "%s", rests_on) : NULL};
}

lighting_evidence lighting_evidence_find(const char *path, inference *first, const char *fragment) {
    arena *pool = &first->pool;
    scene_overrides posed = first->every_input;
    posed.fragment = fragment;
    posed.normal = NORMAL_OF_LIGHTING;
    posed.poses = "skewed";
    error err = {0};
    const scene *read = scene_load(path, &posed, pool, &err);
    assembly *made = read ? assemble(read->variants->setting->objects, &posed, NULL, &err) : NULL;
    if (!made)
        return (lighting_evidence){.unread = arena_format(pool, "%s", err.reason)};
    const double reach = assembly_draw(made)->base->extent;
    const camera cam = {.eye = {1.3 * reach, 1.1 * reach, 2.1 * reach},
                        .up = {0, 1, 0},
                        .fov = 40,
                        .aspect = 1.5,
                        .near = reach / 100,
                        .far = 100 * reach};
    call_of_draw *call = call_of_whole_draw(assembly_draw(made), &cam);
    for (size_t i = 0; i < first->unmoving.count; i++)
        LIST_ADD(call->stand_ins, first->unmoving.items[i]);
    roles *found = roles_find(&call->call, &(error){0});
    lighting_evidence shown = {0};
    const bool needs_product = fragment || first->normal == NORMAL_FOUND;
    if (found && found->candidate_count && (found->normals.count || !needs_product) &&
        found->lit.origin <= ORIGIN_COMPUTED)
        shown = read_roles(found, &call->stand_ins, pool);
    roles_destroy(found);
    call_of_draw_destroy(call);
    assembly_destroy(made);
    return shown;
}
