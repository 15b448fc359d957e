/* The objects of a setting, and what holds only for all of them together. */
#include <stdlib.h>

#include "base/limits.h"
#include "base/suggest.h"
#include "input/assemble/private.h"

/* A -u goes to every object, and may be unknown to all but one. */
static bool check_option_uniforms(const assembled_objects *all, error *err) {
    const named_values *given = &all->owners[0]->spec->uniforms;
    for (const named_value *value = given->items; value < given->items + given->count; value++) {
        string_list declared = {0};
        bool known = !value->optional;
        for (size_t i = 0; i < all->count; i++) {
            known |= assembly_declares(all->owners[i], value->name);
            assembly_list_uniforms(all->owners[i], &declared);
        }
        if (!known)
            error_write_at(err, value->at, "no object has a uniform '%s'; %s", value->name,
                           declared.count ? suggest(value->name, declared.items, declared.count).text : "remove it");
        free(declared.items);
        if (!known)
            return false;
    }
    return true;
}

static bool assemble_each(assembled_objects *out, const assembled_objects *earlier, const setting *what,
                          const scene_overrides *overrides, messages *warnings, error *err) {
    *out = (assembled_objects){NEW(assembly *, what->object_count), NEW(const draw *, what->object_count),
                               what->object_count};
    size_t vertices = 0;
    for (size_t i = 0; i < out->count; i++) {
        assembly *before = i < earlier->count ? earlier->owners[i] : NULL;
        out->owners[i] = assemble_after(before, &what->objects[i], overrides, warnings, err);
        if (!out->owners[i])
            return false;
        out->draws[i] = assembly_draw(out->owners[i]);
        vertices += draw_vertex_count(out->draws[i]);
        if (vertices > LIMIT_VERTICES)
            return error_at(err, what->objects[i].shape.at,
                            "this shape brings the scene to %zu vertices, past the limit of %d", vertices,
                            LIMIT_VERTICES);
    }
    return check_option_uniforms(out, err);
}

bool assemble_objects(assembled_objects *out, const setting *what, const scene_overrides *overrides, messages *warnings,
                      error *err) {
    assembled_objects earlier = *out;
    const bool ok = assemble_each(out, &earlier, what, overrides, warnings, err);
    assembled_objects_free(&earlier);
    return ok;
}

void assembled_objects_free(assembled_objects *all) {
    for (size_t i = 0; i < all->count; i++)
        assembly_destroy(all->owners[i]);
    free((void *)all->owners);
    free((void *)all->draws);
    *all = (assembled_objects){0};
}
