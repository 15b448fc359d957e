#include "assets/audit/audit_figure.h"

#include <stdlib.h>
#include <string.h>

#include "assets/audit/thumbnail.h"
#include "output/figure/canvas.h"

enum { MAP_PANELS = 3, ACROSS = 3, PICTURE_SIDE = 450 };

/* In the canvas's units. */
#define MARGIN 20.0
#define GAP 14.0
#define PANEL_SIDE 300.0
#define HEADING_HEIGHT 22.0

static const canvas_color mark_colors[] = {
    [SEVERITY_INFO] = 0x3d8bf2ff, [SEVERITY_WARNING] = 0xffa319ff, [SEVERITY_ERROR] = 0xff3b3bff};

typedef struct {
    const char *heading, *where, *caption;
    canvas_color color;
    image *picture;
} panel;

typedef struct {
    const char *title;
    const finding_list *findings;
    canvas_page page;
    panel panels[FINDING_KIND_COUNT + MAP_PANELS];
    size_t count, across;
    size_t first_of_map; /* that panel starts a row, unless all fit in one */
    arena pool;
} figure_layout;

static panel panel_for(figure_layout *plan, const finding_list *findings, const finding *first) {
    const canvas_theme *theme = plan->page.theme;
    const canvas_color inks[] = {theme->ink, theme->warning, theme->bad};
    size_t others = 0;
    for (const finding *other = first + 1; other < findings->found.items + findings->found.count; other++)
        others += other->kind == first->kind;
    return (panel){
        arena_format(&plan->pool, "%s: %s", finding_severity_names[first->severity], finding_ids[first->kind]),
        others ? arena_format(&plan->pool, "%s (and %zu more)", first->where, others) : first->where, first->message,
        inks[first->severity], NULL};
}

static void add_model_panels(figure_layout *plan, const audit_state *job) {
    const finding_list *findings = plan->findings;
    finding_set shown = 0;
    for (size_t i = 0; i < findings->found.count; i++) {
        const finding *item = &findings->found.items[i];
        if (item->known || shown >> item->kind & 1)
            continue;
        shown |= 1u << item->kind;
        panel *next = &plan->panels[plan->count++];
        *next = panel_for(plan, findings, item);
        next->picture = thumbnail_model(job->asset, job->marks, item->kind, mark_colors[item->severity], PICTURE_SIDE);
    }
}

static void add_relief_panels(figure_layout *plan, const audit_state *job, const audited_map *map,
                              const image *picture) {
    enum { CELLS = PICTURE_SIDE * PICTURE_SIDE };
    map_texels right = {picture, map->statistics.decoding}, as_read = right;
    uint8_t *down = green_mask(&map->green, &map->uses, MAP_DIRECTX, PICTURE_SIDE, PICTURE_SIDE);
    uint8_t *read_down = memset(NEW(uint8_t, CELLS), job->green_down, CELLS);
    if (!map->green.mixed)
        memset(read_down, down[0] != map->lit_wrong, CELLS);
    if (map->found >> FINDING_MAP_SRGB & 1)
        as_read.decoding.encoding = MAP_PLAIN;
    canvas_color ink = plan->page.theme->ink;
    plan->panels[plan->count++] = (panel){"As it will be lit", "", "The light is at the top of the image.", ink,
                                          thumbnail_relief(&as_read, read_down, PICTURE_SIDE)};
    plan->panels[plan->count++] = (panel){"As it should be", "", "The same light, once the fault is put right.", ink,
                                          thumbnail_relief(&right, down, PICTURE_SIDE)};
    free(read_down);
    free(down);
}

static void add_map_panels(figure_layout *plan, const audit_state *job, const audited_map *map, const image *picture) {
    map_convention wrong = job->green_down ? MAP_OPENGL : MAP_DIRECTX;
    uint8_t *mask = map->green.mixed ? green_mask(&map->green, &map->uses, wrong, PICTURE_SIDE, PICTURE_SIDE) : NULL;
    const char *caption =
        mask ? arena_format(&plan->pool, "As stored. The bright parts are %s.", map_convention_titles[wrong])
             : "As stored.";
    panel *stored = &plan->panels[plan->count++];
    *stored = job->asset ? (panel){"The map", map->where, caption, plan->page.theme->ink, NULL}
                         : panel_for(plan, plan->findings, plan->findings->found.items);
    stored->picture = thumbnail_map(picture, mask, PICTURE_SIDE);
    free(mask);
    if (map->lit_wrong || map->found >> FINDING_MAP_SRGB & 1)
        add_relief_panels(plan, job, map, picture);
}

/* The first that is lit upside down, or else the first with a fault of its own. */
static void add_worst_map(figure_layout *plan, const audit_state *job) {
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
        add_map_panels(plan, job, worst, worst->picture ? worst->picture : read_again);
    image_destroy(read_again);
}

/* Returns the lowest y reached. With a NULL `cr` it only measures. */
static double draw_panel(cairo_t *cr, const canvas_theme *theme, const panel *shown, double x, double y) {
    canvas_text(cr, shown->heading, x, y + 14,
                (canvas_style){.size = 14.5, .color = shown->color, .bold = true, .width = PANEL_SIDE});
    y += HEADING_HEIGHT;
    if (cr) {
        double scale = PANEL_SIDE / PICTURE_SIDE;
        double width = shown->picture->width * scale, height = shown->picture->height * scale;
        canvas_box(cr, x, y, PANEL_SIDE, PANEL_SIDE, theme->panel);
        canvas_image(cr, shown->picture, x + (PANEL_SIDE - width) / 2, y + (PANEL_SIDE - height) / 2, width, height);
    }
    y += PANEL_SIDE + 6;
    canvas_style style = {.size = 12, .color = theme->ink, .width = PANEL_SIDE, .lines = 10};
    y += canvas_text(cr, shown->caption, x, y + style.size, style) * style.size * CANVAS_LEADING + 2;
    style = (canvas_style){.size = 11, .color = theme->muted, .width = PANEL_SIDE, .lines = 12};
    return y + canvas_text(cr, shown->where, x, y + style.size, style) * style.size * CANVAS_LEADING;
}

static double draw_page(cairo_t *cr, const figure_layout *plan) {
    const canvas_theme *theme = plan->page.theme;
    canvas_style style = {
        .size = 17, .color = theme->ink, .bold = true, .width = plan->page.width - 2 * MARGIN, .lines = 12};
    double top = 0, bottom = MARGIN + canvas_text(cr, plan->title, MARGIN, MARGIN + style.size, style) * style.size *
                                          CANVAS_LEADING;
    for (size_t i = 0, column = 0; i < plan->count; i++, column++) {
        if (column == plan->across || (i == plan->first_of_map && plan->count > plan->across))
            column = 0;
        top = column ? top : bottom + GAP;
        double x = MARGIN + (double)column * (PANEL_SIDE + GAP);
        bottom = fmax(bottom, draw_panel(cr, theme, &plan->panels[i], x, top));
    }
    return bottom + MARGIN;
}

static void draw(cairo_t *cr, const void *plan) { draw_page(cr, plan); }

bool audit_figure_write(const audit_state *job, const finding_list *findings, const char *path, error *err) {
    if (!canvas_load_font(err))
        return false;
    figure_layout plan = {.title = job->request->name,
                          .findings = findings,
                          .page = {.density = PICTURE_SIDE / PANEL_SIDE, .theme = canvas_theme_for(FIGURE_LIGHT)}};
    if (job->asset)
        add_model_panels(&plan, job);
    plan.first_of_map = plan.count;
    add_worst_map(&plan, job);
    plan.across = plan.count <= ACROSS + 1 ? plan.count : ACROSS;
    plan.page.width = 2 * MARGIN + (double)plan.across * (PANEL_SIDE + GAP) - GAP;
    plan.page.height = draw_page(NULL, &plan);
    bool ok = canvas_write(&plan.page, draw, &plan, path, err);
    for (size_t i = 0; i < plan.count; i++)
        image_destroy(plan.panels[i].picture);
    arena_free(&plan.pool);
    return ok;
}
