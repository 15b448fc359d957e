#include "audit/sheet.h"

#include "audit/sketch.h"
#include "figure/canvas.h"

enum { MOST_MODEL_PANELS = 6, MAP_PANELS = 3, ACROSS = 3, PICTURE_SIDE = 450 };

/* In the canvas's units. */
#define MARGIN 20.0
#define GAP 14.0
#define PANEL_SIDE 300.0
#define TITLE_HEIGHT 38.0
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
    canvas_page page;
    panel panels[MOST_MODEL_PANELS + MAP_PANELS];
    size_t count, across;
    arena pool;
} sheet;

static panel panel_for(sheet *plan, const finding_list *findings, const finding *first) {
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

static void add_model_panels(sheet *plan, const sheet_subject *subject, const finding_list *findings) {
    finding_set shown = 0;
    for (size_t i = 0; i < findings->found.count && plan->count < MOST_MODEL_PANELS; i++) {
        const finding *item = &findings->found.items[i];
        if (shown >> item->kind & 1)
            continue;
        shown |= 1u << item->kind;
        panel *next = &plan->panels[plan->count++];
        *next = panel_for(plan, findings, item);
        next->picture =
            sketch_model(subject->asset, subject->marks, item->kind, mark_colors[item->severity], PICTURE_SIDE);
    }
}

static void add_map_panels(sheet *plan, const sheet_subject *subject, const finding_list *findings) {
    const map_survey *survey = &subject->survey;
    canvas_color ink = plan->page.theme->ink;
    panel *stored = &plan->panels[plan->count++];
    *stored = subject->asset ? (panel){"The map", "", "As stored.", ink, NULL}
                             : panel_for(plan, findings, findings->found.items);
    stored->picture = sketch_map(subject->map, PICTURE_SIDE);
    bool flipped = subject->map_findings >> FINDING_GREEN_FLIPPED & 1,
         curved = subject->map_findings >> FINDING_MAP_SRGB & 1;
    if (!flipped && !curved)
        return;
    bool green_down = survey->convention == MAP_DIRECTX;
    plan->panels[plan->count++] = (panel){
        "As it will be lit", "", "The light is at the top of the image.", ink,
        sketch_relief(subject->map, curved ? MAP_PLAIN : survey->encoding, green_down != flipped, PICTURE_SIDE)};
    plan->panels[plan->count++] = (panel){"As it should be", "", "The same light, once the fault is put right.", ink,
                                          sketch_relief(subject->map, survey->encoding, green_down, PICTURE_SIDE)};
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
    canvas_style style = {.size = 12, .color = theme->ink, .width = PANEL_SIDE, .lines = 5};
    y += canvas_text(cr, shown->caption, x, y + style.size, style) * style.size * CANVAS_LEADING + 2;
    style = (canvas_style){.size = 11, .color = theme->muted, .width = PANEL_SIDE, .lines = 3};
    return y + canvas_text(cr, shown->where, x, y + style.size, style) * style.size * CANVAS_LEADING;
}

static double draw_page(cairo_t *cr, const sheet *plan) {
    const canvas_theme *theme = plan->page.theme;
    canvas_text(cr, plan->title, MARGIN, MARGIN + 18,
                (canvas_style){.size = 20, .color = theme->ink, .bold = true, .width = plan->page.width - 2 * MARGIN});
    double top = 0, bottom = MARGIN + TITLE_HEIGHT - GAP;
    for (size_t i = 0; i < plan->count; i++) {
        top = i % plan->across ? top : bottom + GAP;
        double x = MARGIN + (double)(i % plan->across) * (PANEL_SIDE + GAP);
        bottom = fmax(bottom, draw_panel(cr, theme, &plan->panels[i], x, top));
    }
    return bottom + MARGIN;
}

static void draw(cairo_t *cr, const void *plan) { draw_page(cr, plan); }

bool sheet_write(const sheet_subject *subject, const finding_list *findings, const char *title, const char *path,
                 error *err) {
    if (!canvas_load_font(err))
        return false;
    sheet plan = {.title = title,
                  .page = {.density = PICTURE_SIDE / PANEL_SIDE, .theme = canvas_theme_for(FIGURE_LIGHT)}};
    if (subject->asset)
        add_model_panels(&plan, subject, findings);
    if (subject->map)
        add_map_panels(&plan, subject, findings);
    plan.across = plan.count <= ACROSS + 1 ? plan.count : ACROSS;
    plan.page.width = 2 * MARGIN + (double)plan.across * (PANEL_SIDE + GAP) - GAP;
    plan.page.height = draw_page(NULL, &plan);
    bool ok = canvas_write(&plan.page, draw, &plan, path, err);
    for (size_t i = 0; i < plan.count; i++)
        image_destroy(plan.panels[i].picture);
    arena_free(&plan.pool);
    return ok;
}
