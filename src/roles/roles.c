#include "roles/roles.h"

#include <stdlib.h>

#include "roles/readings.h"

const char roles_unlit[] = "unlit: its colour rests on no normal";

/* All at one depth, with no perspective or normals, and with no camera or only a quad. */
static bool is_flat_on_screen(const roles *found) {
    const sampling *s = &found->sampling;
    bool flat = !s->perspective && !s->normal && (!found->chain.length || found->pipeline.draw->triangle_count <= 2);
    for (size_t i = 0; flat && i < 3 * s->count; i++)
        flat = s->corners[i / 3][i % 3].z == s->corners[0][0].z;
    return flat;
}

static bool find_lighting(roles *found, error *err) {
    const pipeline *p = &found->pipeline;
    found->spaces = spaces_find(p, &found->sampling, &found->chain);
    if (!found->spaces.count) /* enough to tell whether it is lit */
        found->spaces.items[found->spaces.count++] = (lighting_space){DMAT3_IDENTITY, SPACE_VIEW, true};
    vectors_measure(&found->vectors, p, &found->sampling, &found->spaces);
    lit_normal lit = lighting_find(&found->vectors, p, &found->sampling, &found->spaces);
    if (!lit.normal)
        found->skipped = roles_unlit;
    else if (lit.spaces)
        readings_list(found, &lit);
    else
        return error_set(err, ERR_INPUT,
                         "no matrix of the shader's is like a camera's, so the space that it lights in cannot be "
                         "told; pass the projection or the model matrix as a uniform of its own");
    return true;
}

static bool find(roles *found, const raw_draw *d, const matrix_chain *known, error *err) {
    pipeline *p = &found->pipeline;
    if (!pipeline_create(p, d, err))
        return false;
    sampling_choose_sites(&found->sampling, p);
    bool unread = probe_origins(&p->vertex, p->clip, 4) & FROM_UNREAD;
    if (found->sampling.count) {
        sampling_find_attributes(&found->sampling, p);
        found->chain = known ? *known : chain_find(p, &found->sampling);
        found->skipped = is_flat_on_screen(found) ? "a full-screen pass, or flat on the screen" : NULL;
    }
    if (found->skipped || !d->fragment || !pipeline_add_fragment(p, err))
        return found->skipped;
    vectors_collect(&found->vectors, p);
    if (!found->vectors.list.count)
        found->skipped = roles_unlit;
    else if (unread)
        return error_set(err, ERR_INPUT,
                         "its vertices are moved by a texture that could not be recorded: a cube map, or a compressed "
                         "one, or one of over 4096 x 4096 texels");
    else if (!found->sampling.count)
        found->skipped = "its triangles have no area";
    return found->skipped || find_lighting(found, err);
}

roles *roles_find(const raw_draw *d, error *err) { return roles_find_divided(d, NULL, err); }

roles *roles_find_divided(const raw_draw *d, const matrix_chain *chain, error *err) {
    roles *found = NEW(roles, 1);
    if (find(found, d, chain, err))
        return found;
    roles_destroy(found);
    return NULL;
}

void roles_destroy(roles *found) {
    if (!found)
        return;
    vectors_free(&found->vectors);
    pipeline_free(&found->pipeline);
    arena_free(&found->pool);
    free(found);
}

dmat3 roles_object_to_space(const roles *found, dmat3 from_lens) {
    dmat3 whole = dmat3_mul(from_lens, found->chain.from_object);
    return isnormal(dmat3_determinant(whole)) ? whole : DMAT3_IDENTITY;
}
