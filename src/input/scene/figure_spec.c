#include <strings.h>

#include "base/limits.h"
#include "base/suggest.h"
#include "input/scene/sections.h"

enum { DEFAULT_ARROWS = 16, MOST_ARROWS = 200 };
#define DEFAULT_CROP_SIDE 0.2

/* Shorter arrows are all head, and longer ones leave no room in a cell for the cut. */
#define LEAST_ARROW_SCALE 0.25
#define MOST_ARROW_SCALE 1.5

/* Figures print smaller angles as "<0.0001°", and keep no more of them. */
#define LEAST_SCALE_DEGREES 0.0001

/* The index of the list's item among `words`. */
static int choose_item(reader *r, const node *parent, const char *key, size_t item, const char *const *words,
                       size_t count) {
    const node *value = node_get(parent, key)->members[item].value;
    const size_t index = word_index(value->text, words, count);
    if (index < count)
        return (int)index;
    reader_fail(r, value->at, "'%s' cannot hold '%s'; %s", key, value->text, suggest(value->text, words, count).text);
    return 0;
}

static void read_columns(reader *r, const node *map, scene *read) {
    const char **names = ARENA_NEW(r->pool, const char *, read->variant_count);
    for (size_t i = 0; i < read->variant_count; i++)
        names[i] = read->variants[i].name;
    size_t chosen = read_list(r, map, "columns", LIMIT_VARIANTS);
    read->figure.column_count = chosen ? chosen : read->variant_count;
    size_t *columns = ARENA_NEW(r->pool, size_t, read->figure.column_count);
    for (size_t i = 0; i < read->figure.column_count; i++)
        columns[i] = chosen ? (size_t)choose_item(r, map, "columns", i, names, read->variant_count) : i;
    read->figure.columns = columns;
}

static error_scale read_scale(reader *r, const node *map, figure_style style) {
    error_scale scale = ERROR_SCALE_STANDARD;
    read_keys(r, map, "'scale'", WORDS("type", "min", "max"));
    scale.is_linear = read_choice(r, map, "type", style == FIGURE_PLAIN, WORDS("log", "linear"));
    if (scale.is_linear)
        scale.least = 0;
    read_number(r, map, "min", (number_range){scale.is_linear ? 0 : LEAST_SCALE_DEGREES, 180, false}, &scale.least);
    const node *most = node_get(map, "max");
    scale.is_fitted = most ? !strcasecmp(most->text, "auto") : scale.is_linear;
    if (!scale.is_fitted)
        read_number(r, map, "max", (number_range){LEAST_SCALE_DEGREES, 180, false}, &scale.most);
    if (map && scale.least >= scale.most)
        reader_fail(r, map->at, "the scale's 'min' is %g, and must be less than its 'max', %g", scale.least,
                    scale.most);
    return scale;
}

/* [x, y] or [x, y, side]: shares of the picture if none is over 1, and otherwise pixels. */
static crop_place read_crop_place(reader *r, const node *list, const frame_spec *frame) {
    double numbers[3] = {0};
    if (list->count != 2 && list->count != 3) {
        reader_fail(r, list->at, "'crop' must be true, [x, y] or [x, y, side], as in [0.5, 0.25]");
        return (crop_place){0};
    }
    read_number_list(r, list, "crop", NOT_NEGATIVE, false, numbers, list->count);
    crop_place place = {numbers[0], numbers[1], numbers[2]};
    if (place.x > 1 || place.y > 1 || place.side > 1)
        place = (crop_place){place.x / frame->width, place.y / frame->height,
                             place.side / fmin(frame->width, frame->height)};
    if (list->count == 2)
        place.side = DEFAULT_CROP_SIDE;
    if (place.x > 1 || place.y > 1 || place.side > 1 || place.side == 0)
        reader_fail(r, list->at, "'crop' does not fit the picture of %d by %d; give pixels, or shares from 0 to 1",
                    frame->width, frame->height);
    return place;
}

static dvec3 read_plane_normal(reader *r, const node *map) {
    static const dvec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const node *given = node_get(map, "normal");
    if (given->kind == NODE_SCALAR)
        return axes[read_choice(r, map, "normal", 0, WORDS("x", "y", "z"))];
    dvec3 normal = {0};
    read_vector(r, map, "normal", false, &normal);
    if (dvec3_length(normal) == 0)
        reader_fail(r, given->at, "the section's 'normal' has no direction; try y, or [0, 1, 0]");
    return dvec3_normalize(normal);
}

static section_spec read_section(reader *r, const node *map) {
    section_spec section = {.arrow_count = DEFAULT_ARROWS, .arrow_scale = 1};
    if (!read_keys(r, map, "'section'", WORDS("normal", "through", "width", "arrows", "arrow_scale")))
        return section;
    section.has_normal = node_get(map, "normal");
    if (section.has_normal)
        section.normal = read_plane_normal(r, map);
    section.has_point = node_get(map, "through");
    read_vector(r, map, "through", false, &section.point);
    read_number(r, map, "width", POSITIVE, &section.width);
    read_int(r, map, "arrows", 0, MOST_ARROWS, &section.arrow_count);
    read_number(r, map, "arrow_scale", (number_range){LEAST_ARROW_SCALE, MOST_ARROW_SCALE, false},
                &section.arrow_scale);
    return section;
}

void read_figure(reader *r, const node *map, const setting *shared, scene *read) {
    figure_spec *figure = &read->figure;
    read_keys(r, map, "'figure'",
              WORDS("rows", "columns", "style", "scale", "crop", "section", "background", "formats"));
    figure->row_count = read_list(r, map, "rows", VIEW_MENDED);
    for (size_t i = 0; i < figure->row_count; i++)
        figure->rows[i] = (view_kind)choose_item(r, map, "rows", i, view_names, VIEW_MENDED);
    read_columns(r, map, read);
    figure->style = (figure_style)read_choice(r, map, "style", FIGURE_REPORT, WORDS("report", "plain"));
    figure->scale = read_scale(r, node_get(map, "scale"), figure->style);
    const node *crop = node_get(map, "crop");
    if (crop && crop->kind != NODE_SCALAR)
        figure->crop = read_crop_place(r, crop, &shared->frame);
    else
        read_bool(r, map, "crop", &figure->crops_worst);
    figure->section = read_section(r, node_get(map, "section"));
    figure->background = (figure_background)read_choice(r, map, "background", 0, WORDS("light", "dark", "transparent"));
    figure->formats = FIGURE_PNG;
    for (size_t i = 0, count = read_list(r, map, "formats", 3); i < count; i++)
        figure->formats |= 1u << choose_item(r, map, "formats", i, WORDS("png", "svg", "pdf"));
}
