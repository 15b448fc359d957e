#include "draw/roles/outputs.h"

#include <stdlib.h>

#include "base/thresholds/roles.h"

static void measure(const pipeline *p, const sampling *s, const lighting_spaces *spaces, const char *const *names,
                    size_t count, output_role *found) {
    shader_vectors vectors = {0};
    size_t *places = NEW(size_t, count); /* two outputs with one value are one vector */
    for (size_t i = 0; i < count; i++)
        places[i] = vectors_add_output(&vectors, p, names[i]);
    vectors_measure(&vectors, p, s, spaces);
    for (size_t i = 0; i < count; i++) {
        const shader_vector *v = &vectors.list.items[places[i]];
        found[i].role = lighting_classify(v, p, s, spaces);
        found[i].is_unit = v->is_unit;
        for (size_t space = 0; v->dependencies && space < spaces->count; space++)
            found[i].off_surface[space] = v->off_surface[space];
    }
    free(places);
    vectors_free(&vectors);
}

void outputs_find_roles(const gpu_draw *d, const lighting_spaces *spaces, const char *const *names, size_t count,
                        output_role *found) {
    for (size_t i = 0; i < count; i++) {
        found[i] = (output_role){.role = VECTOR_OTHER};
        for (size_t space = 0; space < spaces->count; space++)
            found[i].off_surface[space] = 90;
    }
    pipeline p;
    sampling s = {0};
    if (pipeline_create(&p, d, FIRST_LOOP_CAP, &(error){0}))
        sampling_choose_sites(&s, &p);
    if (s.count) {
        sampling_find_attributes(&s, &p);
        measure(&p, &s, spaces, names, count, found);
    }
    pipeline_free(&p);
}
