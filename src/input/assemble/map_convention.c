#include "input/assemble/map_convention.h"

#include "analysis/maps/known_maps.h"
#include "geometry/consistency/mesh_as_part.h"

static void warn(const assembly *a, green_verdict green, bool is_down, bool is_followed, messages *warnings) {
    const char *name = a->spec->name, *title = map_convention_titles[green.convention];
    const char *declaration = is_down ? "green: up" : "green: down";
    if (is_followed)
        messages_add(warnings,
                     "the normal map of '%s' is %s by its texels, so the exact normal reads it so; if your "
                     "renderer does too, give 'normal_map' `%s`",
                     name, title, declaration);
    else
        messages_add(warnings,
                     "the normal map of '%s' %s %s by its texels, but the exact normal reads it the other way; "
                     "if they are right, give 'normal_map' `%s`",
                     name, green.firm ? "is" : "may be", title, declaration);
}

static green_verdict green_of_part(known_maps *known, const mesh *geometry, size_t part, const image *picture) {
    const known_map whole = known_maps_get(known, picture, CHANNELS_RGB);
    if (whole.green.firm)
        return whole.green;
    arena scratch = {0};
    const model_mesh own = mesh_part_with_uvs(geometry, part, &scratch);
    const green_verdict green = known_maps_on_mesh(known, &whole, &own).green;
    arena_free(&scratch);
    return green;
}

void map_convention_find(assembly *a, messages *warnings) {
    draw *d = &a->draw;
    if (d->detail.bake || d->detail.relief || d->detail.map.object_space)
        return;
    const size_t count = d->base->mesh->part_count;
    bool *found_down = ARENA_NEW(&a->pool, bool, count);
    known_maps known = {0};
    for (size_t part = 0; part < count; part++) {
        const normal_map map = draw_normal_map(d, part);
        const green_verdict green =
            map.image ? green_of_part(&known, d->base->mesh, part, map.image) : (green_verdict){0};
        if (!green.convention || green.convention == draw_map_convention(d, part))
            continue;
        found_down[part] = green.firm && !a->spec->normal_map.green_is_given;
        warn(a, green, map.green_down, found_down[part], warnings);
    }
    d->detail.found_green_down = found_down;
    known_maps_free(&known);
}
