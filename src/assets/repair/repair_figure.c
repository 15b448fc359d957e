/* Both files are read anew, so the figure shows what was written, and not what was meant. */
#include "assets/repair/repair_figure.h"

#include <stdlib.h>
#include <string.h>

#include "assets/audit/audit_state.h"
#include "assets/audit/panel_figure.h"
#include "assets/audit/thumbnail.h"

enum { SIDE = PANEL_PICTURE_SIDE, BEFORE = 0, AFTER, STATE_COUNT };

typedef struct {
    audit_state states[STATE_COUNT];
    const repair_result *result;
    finding_set repaired;
    panel_list panels;
    arena pool;
} figure_plan;

static lit_surface *list_surfaces(const audit_state *state) {
    lit_surface *surfaces = NEW(lit_surface, state->asset->mesh_count);
    for (size_t i = 0; i < state->asset->mesh_count; i++) {
        const audited_map *map = state->meshes[i].map;
        surfaces[i] = (lit_surface){&state->asset->meshes[i], .green_down = state->green_down, .trusts_tangents = true};
        if (map)
            surfaces[i].map = (map_texels){map->picture, audited_map_as_read(map)};
    }
    return surfaces;
}

static image *draw_lit(const audit_state *state, const thumbnail_view *view) {
    placed_meshes placed = thumbnail_place(state->asset, state->marks, 0);
    lit_surface *surfaces = list_surfaces(state);
    image *picture = thumbnail_lit(&placed, view, surfaces, SIDE);
    free(surfaces);
    free(placed.items);
    return picture;
}

static const finding *first_repaired(const figure_plan *plan) {
    const finding_list *findings = &plan->states[BEFORE].findings;
    for (size_t i = 0; i < findings->found.count; i++)
        if (findings->found.items[i].kind == plan->result->changes.items->kind)
            return &findings->found.items[i];
    return findings->found.items;
}

/* The captions are those of the first change. */
static void add_pair(figure_plan *plan, image *before, image *after) {
    const repair_change *change = plan->result->changes.items;
    const size_t others = plan->result->changes.count - 1;
    const char *where = others ? arena_format(&plan->pool, "%s (and %zu more)", change->where, others) : change->where;
    LIST_ADD(plan->panels, (panel){"Before", "", first_repaired(plan)->message, .picture = before});
    LIST_ADD(plan->panels, (panel){"After", where, change->message, .picture = after, .follows = true});
}

static void add_model_panels(figure_plan *plan) {
    const audit_state *before = &plan->states[BEFORE], *after = &plan->states[AFTER];
    placed_meshes placed = thumbnail_place(before->asset, before->marks, plan->repaired);
    const thumbnail_view whole = thumbnail_view_whole(&placed, plan->repaired);
    const thumbnail_view close = thumbnail_view_close_up(&placed, plan->repaired, &whole);
    free(placed.items);
    add_pair(plan, draw_lit(before, &whole), draw_lit(after, &whole));
    if (close.size == 0)
        return;
    const dvec3 centre = affine_apply(thumbnail_view_to_pixels(&whole, SIDE), close.centre);
    plan->panels.items->box_centre = (dvec2){centre.x, centre.y};
    plan->panels.items->box_side = SIDE * close.size / whole.size;
    const char *caption =
        arena_format(&plan->pool, "The place in the square, %.0f times as large.", whole.size / close.size);
    LIST_ADD(plan->panels, (panel){"Close-up, before", "", caption, .picture = draw_lit(before, &close)});
    LIST_ADD(plan->panels, (panel){"Close-up, after", "", "", .picture = draw_lit(after, &close), .follows = true});
}

static image *draw_relief(const audit_state *state) {
    enum { CELLS = SIDE * SIDE };
    const map_texels texels = {state->maps->picture, audited_map_as_read(state->maps)};
    uint8_t *down = memset(NEW(uint8_t, CELLS), state->green_down, CELLS);
    image *picture = thumbnail_relief(&texels, down, SIDE);
    free(down);
    return picture;
}

bool repair_figure_write(const repair_request *request, const repair_result *result, const char *path, error *err) {
    figure_plan plan = {.states = {{.for_repair = true}, {.for_repair = true}}, .result = result};
    for (size_t i = 0; i < result->changes.count; i++)
        plan.repaired |= 1u << result->changes.items[i].kind;
    audit_request of_copy = request->audit;
    of_copy.input = arena_format(&plan.pool, "%s/%s", of_copy.out, of_copy.name);
    bool ok = audit_state_open(&plan.states[BEFORE], &request->audit, err) &&
              audit_state_open(&plan.states[AFTER], &of_copy, err);
    if (ok && plan.states[BEFORE].asset)
        add_model_panels(&plan);
    else if (ok)
        add_pair(&plan, draw_relief(&plan.states[BEFORE]), draw_relief(&plan.states[AFTER]));
    ok = ok && panel_figure_write(request->audit.name, plan.panels, path, err);
    for (size_t i = 0; i < STATE_COUNT; i++)
        audit_state_close(&plan.states[i]);
    arena_free(&plan.pool);
    return ok;
}
