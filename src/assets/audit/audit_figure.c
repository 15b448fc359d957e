#include "assets/audit/audit_figure.h"

#include <stdlib.h>
#include <string.h>

#include "assets/audit/panel_figure.h"
#include "assets/audit/thumbnail.h"

enum { SIDE = PANEL_PICTURE_SIDE };

/* Those faults of a map that its relief can be shown without. */
#define UNDONE_FINDINGS                                                                                                \
    (1u << FINDING_MAP_SRGB | 1u << FINDING_BLUE_FLIPPED | 1u << FINDING_RED_FLIPPED | 1u << FINDING_CHANNELS_SWAPPED)

static const canvas_color mark_colors[] = {
    [SEVERITY_INFO] = 0x3d8bf2ff, [SEVERITY_WARNING] = 0xffa319ff, [SEVERITY_ERROR] = 0xff3b3bff};

typedef struct {
    const audit_state *job;
    const finding_list *findings;
    panel_list panels;
    arena pool;
} figure_plan;

static panel panel_for(figure_plan *plan, const finding *first) {
    const canvas_theme *theme = canvas_theme_for(FIGURE_LIGHT);
    const canvas_color inks[] = {theme->ink, theme->warning, theme->bad};
    size_t others = 0;
    for (const finding *other = first + 1; other < plan->findings->found.items + plan->findings->found.count; other++)
        others += other->kind == first->kind;
    return (panel){
        arena_format(&plan->pool, "%s: %s", finding_severity_names[first->severity], finding_ids[first->kind]),
        others ? arena_format(&plan->pool, "%s (and %zu more)", first->where, others) : first->where, first->message,
        .color = inks[first->severity]};
}

/* Information gets no close-up. */
static void add_finding_panels(figure_plan *plan, const finding *item) {
    const finding_set wanted = 1u << item->kind;
    const canvas_color color = mark_colors[item->severity];
    placed_meshes placed = thumbnail_place(plan->job->asset, plan->job->marks, wanted);
    const thumbnail_view whole = thumbnail_view_whole(&placed, wanted);
    const thumbnail_view close =
        item->severity == SEVERITY_INFO ? (thumbnail_view){0} : thumbnail_view_close_up(&placed, wanted, &whole);
    const dvec3 centre = affine_apply(thumbnail_view_to_pixels(&whole, SIDE), close.centre);
    panel overview = panel_for(plan, item);
    overview.picture = thumbnail_marked(&placed, &whole, wanted, color, SIDE);
    overview.box_centre = (dvec2){centre.x, centre.y};
    overview.box_side = SIDE * close.size / whole.size;
    LIST_ADD(plan->panels, overview);
    if (close.size > 0)
        LIST_ADD(
            plan->panels,
            (panel){"Close-up", "",
                    arena_format(&plan->pool, "The place in the square, %.0f times as large.", whole.size / close.size),
                    .picture = thumbnail_marked(&placed, &close, wanted, color, SIDE), .follows = true});
    free(placed.items);
}

static void add_model_panels(figure_plan *plan) {
    finding_set shown = 0;
    for (size_t i = 0; i < plan->findings->found.count; i++) {
        const finding *item = &plan->findings->found.items[i];
        if (item->known || shown >> item->kind & 1)
            continue;
        shown |= 1u << item->kind;
        add_finding_panels(plan, item);
    }
}

static void add_relief_panels(figure_plan *plan, const audited_map *map, const image *picture) {
    enum { CELLS = SIDE * SIDE };
    const map_texels right = {picture, map->statistics.decoding};
    const map_texels as_read = {picture, audited_map_as_read(map)};
    uint8_t *down = green_mask(&map->green, &map->uses, MAP_DIRECTX, SIDE, SIDE);
    uint8_t *read_down = memset(NEW(uint8_t, CELLS), plan->job->green_down, CELLS);
    if (!map->green.mixed)
        memset(read_down, down[0] != map->lit_wrong, CELLS);
    LIST_ADD(plan->panels, (panel){"As it will be lit", "", "The light is at the top left of the image.",
                                   .picture = thumbnail_relief(&as_read, read_down, SIDE), .follows = true});
    LIST_ADD(plan->panels, (panel){"As it should be", "", "The same light, once the fault is put right.",
                                   .picture = thumbnail_relief(&right, down, SIDE), .follows = true});
    free(read_down);
    free(down);
}

static void add_map_panels(figure_plan *plan, const audited_map *map, const image *picture) {
    const map_convention wrong = map_opposite(audit_state_expected_convention(plan->job));
    uint8_t *mask = map->green.mixed ? green_mask(&map->green, &map->uses, wrong, SIDE, SIDE) : NULL;
    const char *caption =
        mask ? arena_format(&plan->pool, "As stored. The bright parts are %s.", map_convention_titles[wrong])
             : "As stored.";
    panel stored = plan->job->asset ? (panel){"The map", map->where, .caption = caption}
                                    : panel_for(plan, plan->findings->found.items);
    stored.picture = thumbnail_map(picture, mask, SIDE);
    LIST_ADD(plan->panels, stored);
    free(mask);
    if (map->lit_wrong || map->found & UNDONE_FINDINGS)
        add_relief_panels(plan, map, picture);
}

/* The first that is lit upside down, or else the first with a fault of its own. */
static void add_worst_map(figure_plan *plan) {
    const audit_state *job = plan->job;
    const audited_map *worst = NULL;
    for (const audited_map *map = job->maps; map < job->maps + job->map_count; map++)
        if (worst ? map->lit_wrong && !worst->lit_wrong
                  : map->lit_wrong || map->found & ~(1u << FINDING_GREEN_UNDECIDED | 1u << FINDING_MAP_UNREADABLE))
            worst = map;
    if (!worst)
        return;
    error unused;
    image *read_again =
        worst->picture ? NULL : model_read_image(job->asset, worst->material->normal.source, (location){0}, &unused);
    if (worst->picture || read_again)
        add_map_panels(plan, worst, worst->picture ? worst->picture : read_again);
    image_destroy(read_again);
}

bool audit_figure_write(const audit_state *job, const finding_list *findings, const char *path, error *err) {
    figure_plan plan = {job, .findings = findings};
    if (job->asset)
        add_model_panels(&plan);
    add_worst_map(&plan);
    const bool ok = panel_figure_write(job->request->name, plan.panels, path, err);
    arena_free(&plan.pool);
    return ok;
}
