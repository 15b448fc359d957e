#include "audit/islands.h"

#include <stdlib.h>

#include "audit/topology.h"
#include "mesh/weld.h"

enum { CHART_SIDE = 512 };

/* Cells tested for each cell of the grid. Bounds and mirrored halves account for a few. */
#define MOST_COVERINGS 24.0

int islands_wrap(long index, int count, image_wrap wrap) {
    if (index >= 0 && index < count)
        return (int)index;
    if (wrap == WRAP_CLAMP)
        return index < 0 ? 0 : count - 1;
    long period = wrap == WRAP_MIRROR ? 2L * count : count, phase = (index % period + period) % period;
    return (int)(phase < count ? phase : period - 1 - phase);
}

static double side_of(dvec2 a, dvec2 b, double x, double y) {
    return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

bool islands_paint(const model_mesh *part, int width, int height, cell_painter *paint, void *context) {
    const image_wrap *wrap = part->material->normal.wrap;
    double budget = MOST_COVERINGS * width * height + 4 * (double)part->triangle_count;
    for (size_t t = 0; t < part->triangle_count; t++) {
        dvec2 p[3];
        for (size_t c = 0; c < 3; c++) {
            dvec2 uv = wearer_uv(part, 3 * t + c);
            p[c] = (dvec2){uv.x * width - 0.5, (1 - uv.y) * height - 0.5};
        }
        double area = side_of(p[0], p[1], p[2].x, p[2].y);
        double left = ceil(fmin(p[0].x, fmin(p[1].x, p[2].x))), right = floor(fmax(p[0].x, fmax(p[1].x, p[2].x)));
        double top = ceil(fmin(p[0].y, fmin(p[1].y, p[2].y))), bottom = floor(fmax(p[0].y, fmax(p[1].y, p[2].y)));
        if (!(fabs(area) > 0 && fabs(left) + fabs(top) < 1e9) || right < left || bottom < top)
            continue;
        budget -= (right - left + 1) * (bottom - top + 1);
        if (budget < 0)
            return false;
        for (long y = (long)top; y <= (long)bottom; y++) {
            for (long x = (long)left; x <= (long)right; x++) {
                /* Nudged, so that an edge along a row or a diagonal gives each cell to one side only. */
                double at_x = (double)x + 1.3e-4, at_y = (double)y + 0.7e-4;
                double a = side_of(p[1], p[2], at_x, at_y) / area, b = side_of(p[2], p[0], at_x, at_y) / area;
                if (a >= 0 && b >= 0 && a + b <= 1)
                    paint(context,
                          (size_t)islands_wrap(y, height, wrap[1]) * (size_t)width +
                              (size_t)islands_wrap(x, width, wrap[0]),
                          part->indices[3 * t]);
            }
        }
    }
    return true;
}

/* Returns each vertex's island, to free(). The numbers start from `*next`, which is moved past them. */
static uint32_t *number_islands(const model_mesh *part, uint32_t *next) {
    size_t count;
    const weld_request request = {
        {(const float *)part->positions, 3}, part->vertex_count, WELD_EXACT, .uvs = {(const float *)part->uvs, 2}};
    uint32_t *island_of = weld_vertices(&request, &count);
    uint32_t *parents = forest_create(count), *numbers = NEW(uint32_t, count);
    for (size_t corner = 0; corner < 3 * part->triangle_count; corner++) {
        uint32_t root = forest_root(parents, island_of[part->indices[corner - corner % 3]]);
        parents[forest_root(parents, island_of[part->indices[corner]])] = root;
    }
    for (size_t i = 0; i < part->vertex_count; i++) {
        uint32_t *number = &numbers[forest_root(parents, island_of[i])];
        if (!*number)
            *number = (*next)++;
        island_of[i] = *number;
    }
    free(numbers);
    free(parents);
    return island_of;
}

typedef struct {
    uint32_t *cells, *parents;
    const uint32_t *island_of;
} charting;

static void claim_cell(void *context, size_t cell, uint32_t vertex) {
    charting *job = context;
    uint32_t island = forest_root(job->parents, job->island_of[vertex]);
    if (job->cells[cell])
        job->parents[forest_root(job->parents, job->cells[cell])] = island;
    job->cells[cell] = island;
}

island_chart islands_chart(const wearer_list *wearers, const image *picture) {
    island_chart chart = {picture->width < CHART_SIDE ? picture->width : CHART_SIDE,
                          picture->height < CHART_SIDE ? picture->height : CHART_SIDE, .count = 1};
    size_t cell_count = (size_t)chart.width * (size_t)chart.height;
    uint32_t count = 1;
    for (map_wearer *each = wearers->items; each < wearers->items + wearers->count; each++)
        each->island_of = number_islands(&each->part, &count);
    charting job = {chart.cells = NEW(uint32_t, cell_count), forest_create(count), NULL};
    bool tiled = !wearers->count;
    for (size_t i = 0; !tiled && i < wearers->count; i++) {
        job.island_of = wearers->items[i].island_of;
        tiled = !islands_paint(&wearers->items[i].part, chart.width, chart.height, claim_cell, &job);
    }
    uint32_t *numbers = NEW(uint32_t, count);
    for (size_t cell = 0; cell < cell_count; cell++) {
        uint32_t *number = &numbers[tiled ? 0 : forest_root(job.parents, chart.cells[cell])];
        *number = *number || !(tiled || chart.cells[cell]) ? *number : (uint32_t)chart.count++;
        chart.cells[cell] = *number;
    }
    for (map_wearer *each = wearers->items; each < wearers->items + wearers->count; each++)
        for (size_t i = 0; i < each->part.vertex_count; i++)
            each->island_of[i] = numbers[tiled ? 0 : forest_root(job.parents, each->island_of[i])];
    free(numbers);
    free(job.parents);
    return chart;
}
