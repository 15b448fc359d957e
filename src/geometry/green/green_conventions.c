/* The map is divided into the UV islands of the meshes that use it, and each island is judged twice: by the curl of its
 * slopes (slope_curl.h), and by how it fits the mesh that it was baked for (bake_evidence.h). If one island is firmly
 * against another, the map is mixed. If not, it is searched for rectangles that run against the rest
 * (flipped_rectangles.h), and only with none has it one convention. */
#include "geometry/green/green_conventions.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/green/bake_evidence.h"

/* With more of the used area undecided than this, even large meshes have their seams looked at. */
#define MOST_UNDECIDED 0.05

/* Of the used area. The convention of a smaller island cannot be told from a detail's. */
#define LEAST_DIFFERING_SHARE 0.002

typedef struct {
    green_verdict verdict;
    size_t first, end; /* its squares */
    double share;      /* of the used area */
} island_evidence;

static uint32_t island_under(const island_chart *chart, const image *picture, const curl_square *square) {
    return chart
        ->cells[square->y * chart->height / picture->height * chart->width + square->x * chart->width / picture->width];
}

static void measure_islands(const island_chart *chart, green_conventions *conventions, island_evidence *islands) {
    size_t used = 0;
    for (int y = 0; y < chart->height; y++) {
        for (int x = 0; x < chart->width; x++) {
            uint32_t island = chart->cells[y * chart->width + x];
            texel_box cell = {x * conventions->width / chart->width, y * conventions->height / chart->height,
                              (x + 1) * conventions->width / chart->width,
                              (y + 1) * conventions->height / chart->height};
            texel_box *box = &conventions->islands[island].box;
            if (islands[island].share++ == 0)
                *box = cell;
            if (cell.left < box->left)
                box->left = cell.left;
            if (cell.right > box->right)
                box->right = cell.right;
            box->bottom = cell.bottom;
            used += island != 0;
        }
    }
    for (size_t i = 1; i < chart->count; i++)
        islands[i].share /= (double)used;
}

/* Leaves in `squares` only those that are used, and returns how many. */
static size_t judge_by_curl(const island_chart *chart, const image *picture, curl_square *squares, size_t count,
                            island_evidence *islands) {
    for (size_t i = 0; i < count; i++)
        islands[island_under(chart, picture, &squares[i])].first++;
    for (size_t i = 0, start = 0; i < chart->count; i++) {
        size_t own = islands[i].first;
        islands[i].first = islands[i].end = start;
        start += own;
    }
    curl_square *grouped = NEW(curl_square, count);
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t island = island_under(chart, picture, &squares[i]);
        grouped[islands[island].end++] = squares[i];
        if (island)
            squares[used++] = squares[i];
    }
    for (size_t i = 0; i < chart->count; i++)
        islands[i].verdict = curl_judge(grouped + islands[i].first, islands[i].end - islands[i].first);
    free(grouped);
    return used;
}

static double share_of(const island_evidence *islands, size_t count, map_convention convention, bool firm) {
    double share = 0;
    for (size_t i = 1; i < count; i++)
        if (islands[i].verdict.convention == convention && (islands[i].verdict.firm || !firm))
            share += firm && islands[i].share < LEAST_DIFFERING_SHARE ? 0 : islands[i].share;
    return share;
}

/* A frame that twists across a face gives a bake a curl of its own, so the mesh outweighs the pixels where it is sure.
 */
static green_verdict weigh(green_verdict by_curl, green_verdict by_bake) {
    if (by_curl.convention == by_bake.convention)
        return (green_verdict){by_curl.convention, by_curl.firm || by_bake.firm};
    return !by_curl.convention || by_bake.firm ? by_bake : !by_bake.convention ? by_curl : (green_verdict){0};
}

/* Returns whether the map is a bake whose curl says little. */
static bool judge_by_bake(const map_texels *map, const mapped_meshes *uses, green_conventions *conventions,
                          island_evidence *islands) {
    bool needs_seams = share_of(islands, conventions->island_count, MAP_UNDECIDED, false) > MOST_UNDECIDED;
    bake_evidence evidence = bake_gather(map, uses, conventions->island_count, needs_seams);
    green_verdict whole = bake_judge_map(&evidence);
    conventions->convention = weigh((green_verdict){.convention = conventions->convention}, whole).convention;
    for (size_t i = 1; i < conventions->island_count; i++)
        islands[i].verdict = weigh(islands[i].verdict, bake_judge_flattening(&evidence.islands[i]));
    free(evidence.islands);
    return bake_flattens(&evidence.flat);
}

/* Whether an island is firmly against another, or against the map as a whole. */
static bool islands_differ(const green_conventions *conventions, const island_evidence *islands) {
    size_t count = conventions->island_count;
    for (map_convention c = MAP_OPENGL; c <= MAP_DIRECTX; c++)
        if (share_of(islands, count, c, true) > 0 &&
            share_of(islands, count, map_opposite(c), conventions->convention != map_opposite(c)) > 0)
            return true;
    return false;
}

/* For a map that as a whole says nothing, or only what its few steepest details do. */
static map_convention convention_of_islands(const island_evidence *islands, size_t count) {
    double opengl = share_of(islands, count, MAP_OPENGL, false), directx = share_of(islands, count, MAP_DIRECTX, false);
    bool decisive = fmax(opengl, directx) > 0.25 && fmin(opengl, directx) < 0.1 * fmax(opengl, directx);
    return !decisive ? MAP_UNDECIDED : opengl > directx ? MAP_OPENGL : MAP_DIRECTX;
}

green_conventions green_conventions_of(const map_texels *map, const curl_square *sampled, size_t count,
                                       const mapped_meshes *uses) {
    island_chart chart = islands_chart(uses, map->picture);
    green_conventions conventions = {map->picture->width, map->picture->height,
                                     .islands = NEW(green_island, chart.count), .island_count = chart.count};
    island_evidence *islands = NEW(island_evidence, chart.count);
    measure_islands(&chart, &conventions, islands);
    curl_square *squares = memcpy(NEW(curl_square, count), sampled, count * sizeof *squares);
    map_convention of_all = curl_judge(squares, count).convention;
    count = judge_by_curl(&chart, map->picture, squares, count, islands);
    conventions.convention = curl_judge(squares, count).convention;
    conventions.favoured = curl_favoured(squares, count);
    bool flattens = judge_by_bake(map, uses, &conventions, islands);
    conventions.mixed = islands_differ(&conventions, islands);
    map_convention of_islands = convention_of_islands(islands, chart.count);
    if (!conventions.convention || share_of(islands, chart.count, map_opposite(conventions.convention), true) > 0.5)
        conventions.convention = of_islands;
    conventions.mixed |= islands_differ(&conventions, islands);
    for (size_t i = 0; i < chart.count; i++)
        conventions.islands[i].convention = islands[i].verdict.convention;
    if (conventions.mixed) {
        conventions.convention = MAP_UNDECIDED;
    } else if (!flattens) {
        map_convention rest = patches_find(map, squares, count, &conventions.patches);
        conventions.mixed = rest != MAP_UNDECIDED;
        conventions.convention = rest ? rest : conventions.convention ? conventions.convention : of_all;
    }
    free(squares);
    free(islands);
    free(chart.cells);
    return conventions;
}

void green_conventions_free(green_conventions *conventions) {
    free(conventions->islands);
    free(conventions->patches.items);
}
