#include "check/draw_names.h"

#include <string.h>

draw_name draw_name_of(const draw_list *draws, size_t place, bool (*has_result)(void *context, size_t place),
                       void *context, arena *pool) {
    const listed_draw *own = &draws->list.items[place];
    bool needs_mesh = !own->is_labelled, needs_values = false;
    for (size_t i = 0; i < draws->list.count && !needs_values; i++) {
        const listed_draw *other = &draws->list.items[i];
        const bool is_in_group = own->group && other->group == own->group;
        if (i == place || is_in_group || (other->offscreen && !own->offscreen) || strcmp(other->label, own->label) != 0)
            continue;
        const bool has_same_mesh = !own->group && !strcmp(other->mesh.hex, own->mesh.hex);
        if ((has_same_mesh || !needs_mesh) && has_result(context, i)) {
            needs_mesh = true;
            needs_values = has_same_mesh;
        }
    }
    const char *lasting = needs_mesh ? arena_format(pool, "%s.%s", own->label, own->mesh.hex) : own->label;
    return (draw_name){needs_values ? arena_format(pool, "%s.%s", lasting, own->values.hex) : lasting, lasting};
}
