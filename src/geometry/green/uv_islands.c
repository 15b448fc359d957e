/* Vertices with the same position and UV are welded, and a union-find over the triangles gives each island a number.
 * The triangles are then rasterised onto a grid over the map, and two islands that claim one cell are united. */
#include "geometry/green/uv_islands.h"

#include <stdlib.h>

#include "base/forest.h"
#include "geometry/consistency/topology.h"
#include "geometry/mesh/rasterizer.h"
#include "geometry/mesh/weld.h"

enum { CHART_SIDE = 512 };

/* Cells tested for each cell of the grid. Bounds and mirrored halves account for a few. */
#define MOST_COVERINGS 24.0

uv_gradient map_uv_gradient(const model_mesh *part, size_t triangle) {
    dvec3 positions[3];
    dvec2 uvs[3];
    for (size_t c = 0; c < 3; c++) {
        positions[c] = dvec3_load(part->positions[part->indices[3 * triangle + c]]);
        uvs[c] = map_uv(part, 3 * triangle + c);
    }
    return uv_gradient_of(positions, uvs);
}

typedef struct {
    int width, height;
    const image_wrap *wrap;
    uint32_t vertex;
    cell_painter *paint;
    void *context;
} wrapped_grid;

static void paint_wrapped(void *context, int x, int y, dvec3 weights) {
    const wrapped_grid *grid = context;
    size_t column = (size_t)image_wrap_texel((double)x, grid->width, grid->wrap[0]);
    size_t row = (size_t)image_wrap_texel((double)y, grid->height, grid->wrap[1]);
    grid->paint(grid->context, row * (size_t)grid->width + column, grid->vertex);
    (void)weights;
}

bool islands_paint(const model_mesh *part, int width, int height, cell_painter *paint, void *context) {
    wrapped_grid grid = {width, height, part->material->normal.wrap, .paint = paint, .context = context};
    double budget = MOST_COVERINGS * width * height + 4 * (double)part->triangle_count;
    for (size_t t = 0; t < part->triangle_count; t++) {
        dvec2 corners[3];
        for (size_t c = 0; c < 3; c++) {
            dvec2 uv = map_uv(part, 3 * t + c);
            corners[c] = (dvec2){uv.x * width, (1 - uv.y) * height};
        }
        double cost = rasterize_cost(corners, PIXEL_BOX_UNBOUNDED);
        if (cost == 0)
            continue;
        budget -= cost;
        grid.vertex = part->indices[3 * t];
        if (budget < 0 || !rasterize_triangle(corners, PIXEL_BOX_UNBOUNDED, paint_wrapped, &grid))
            return false;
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

island_chart islands_chart(const mapped_meshes *uses, const image *picture) {
    island_chart chart = {picture->width < CHART_SIDE ? picture->width : CHART_SIDE,
                          picture->height < CHART_SIDE ? picture->height : CHART_SIDE, .count = 1};
    size_t cell_count = (size_t)chart.width * (size_t)chart.height;
    uint32_t count = 1;
    for (mapped_mesh *each = uses->items; each < uses->items + uses->count; each++)
        each->island_of = number_islands(&each->part, &count);
    charting job = {chart.cells = NEW(uint32_t, cell_count), forest_create(count), NULL};
    bool tiled = !uses->count;
    for (size_t i = 0; !tiled && i < uses->count; i++) {
        job.island_of = uses->items[i].island_of;
        tiled = !islands_paint(&uses->items[i].part, chart.width, chart.height, claim_cell, &job);
    }
    uint32_t *numbers = NEW(uint32_t, count);
    for (size_t cell = 0; cell < cell_count; cell++) {
        uint32_t *number = &numbers[tiled ? 0 : forest_root(job.parents, chart.cells[cell])];
        *number = *number || !(tiled || chart.cells[cell]) ? *number : (uint32_t)chart.count++;
        chart.cells[cell] = *number;
    }
    for (mapped_mesh *each = uses->items; each < uses->items + uses->count; each++)
        for (size_t i = 0; i < each->part.vertex_count; i++)
            each->island_of[i] = numbers[tiled ? 0 : forest_root(job.parents, each->island_of[i])];
    free(numbers);
    free(job.parents);
    return chart;
}
