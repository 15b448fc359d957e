/* Each sampled square of the map votes for or against the prevailing convention, and the votes are summed on a coarse
 * grid. The rectangle of that grid with the most votes against is found, and its sides are moved to the texels at which
 * reversing green inside it leaves the smoothest surface. If its squares are firmly of the other convention, it is a
 * patch. They are then taken out, and the search repeats. */
#include "geometry/green/flipped_rectangles.h"

#include <stdlib.h>
#include <string.h>

enum { GRID = 64, MOST_PATCHES = 64, CELLS_SEARCHED = 4, SAMPLES_ALONG = 256 };

/* What each square with any relief costs a rectangle, so that noise does not add up to a patch. */
#define SQUARE_COST 0.3

/* Of the map's relief. Less than this is a detail, whose slopes need not be a real surface's. */
#define LEAST_SHARE 0.01

typedef struct {
    texel_box cells;
    double score;
} patch_candidate;

/* The rectangle with the greatest sum, by Kadane's scan for each run of rows. */
static patch_candidate best_rectangle(double (*scores)[GRID]) {
    patch_candidate best = {0};
    for (int top = 0; top < GRID; top++) {
        double columns[GRID] = {0};
        for (int bottom = top; bottom < GRID; bottom++) {
            double run = 0;
            for (int x = 0, left = 0; x < GRID; x++) {
                columns[x] += scores[bottom][x];
                left = run > 0 ? left : x;
                run = fmax(run, 0) + columns[x];
                if (run > best.score)
                    best = (patch_candidate){{left, top, x + 1, bottom + 1}, run};
            }
        }
    }
    return best;
}

static patch_candidate find_candidate(const image *picture, const curl_square *squares, size_t count, double sign) {
    double scores[GRID][GRID] = {{0}};
    for (const curl_square *each = squares; each < squares + count; each++) {
        double vote = sign * curl_vote(each);
        scores[each->y * GRID / picture->height][each->x * GRID / picture->width] += vote != 0 ? vote - SQUARE_COST : 0;
    }
    return best_rectangle(scores);
}

typedef struct {
    double inside; /* the curl that is gained by counting the line into the patch */
    double cut;    /* and the step in green that is gained by ending the patch after it */
} line_cost;

/* Of the texels between a column, or a row, and the next. */
static line_cost cost_of_line(const map_texels *map, texel_box box, bool column, int at, double sign) {
    int from = column ? box.top : box.left, to = (column ? box.bottom : box.right) - 1;
    line_cost cost = {0};
    for (int along = from; along < to; along += 1 + (to - from) / SAMPLES_ALONG) {
        int x = column ? at : along, y = column ? along : at;
        curl_square square = curl_square_at(map, x, y, 1);
        double red = square.by_red, green = sign * (double)square.by_green;
        double here = map_normal(map, x, y).y, next = map_normal(map, x + column, y + !column).y;
        if (isfinite(red + green)) {
            cost.inside += fabs(red - green) - fabs(red + green);
            cost.cut += fabs(here + next) - fabs(here - next);
        }
    }
    return cost;
}

/* Moves one side to the line of texels at which reversing the patch leaves the smoothest surface. */
static int refine_side(const map_texels *map, texel_box box, bool column, int outward, double sign) {
    int size = column ? map->picture->width : map->picture->height, reach = CELLS_SEARCHED * (size / GRID + 1);
    int low = column ? box.left : box.top, high = column ? box.right : box.bottom;
    int side = outward > 0 ? high : low, inward = reach < (high - low) / 2 ? reach : (high - low) / 2, best = side;
    double inside = 0, least = INFINITY;
    for (int at = side - outward * inward; at >= 0 && at <= size && abs(at - side) <= reach; at += outward) {
        line_cost cost = at > 0 && at < size ? cost_of_line(map, box, column, at - 1, sign) : (line_cost){0};
        if (inside + cost.cut <= least) {
            least = inside + cost.cut;
            best = at;
        }
        inside += cost.inside;
    }
    return best;
}

static texel_box refine_box(const map_texels *map, texel_box cells, double sign) {
    int width = map->picture->width, height = map->picture->height;
    texel_box box = {cells.left * width / GRID, cells.top * height / GRID, (cells.right * width + GRID - 1) / GRID,
                     (cells.bottom * height + GRID - 1) / GRID};
    box.left = refine_side(map, box, true, -1, sign);
    box.right = refine_side(map, box, true, 1, sign);
    box.top = refine_side(map, box, false, -1, sign);
    box.bottom = refine_side(map, box, false, 1, sign);
    return box;
}

/* Copies the squares that are inside the box, or those outside, and returns how many. */
static size_t select_squares(const curl_square *from, size_t count, texel_box box, bool inside, curl_square *to) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (texel_box_holds(box, from[i].x, from[i].y) == inside)
            to[kept++] = from[i];
    return kept;
}

map_convention patches_find(const map_texels *map, const curl_square *squares, size_t count, box_list *patches) {
    double lead = 0, relief = 0;
    for (size_t i = 0; i < count; i++) {
        lead += curl_vote(&squares[i]);
        relief += fabs(curl_vote(&squares[i]));
    }
    double sign = lead > 0 ? -1 : 1;
    map_convention odd = lead > 0 ? MAP_DIRECTX : MAP_OPENGL;
    curl_square *rest = memcpy(NEW(curl_square, count), squares, count * sizeof *rest), *part = NEW(curl_square, count);
    while (patches->count < MOST_PATCHES) {
        patch_candidate found = find_candidate(map->picture, rest, count, sign);
        if (!(found.score > (1 - SQUARE_COST) * (patches->count ? LEAST_SHARE / 2 : LEAST_SHARE) * relief))
            break;
        texel_box box = refine_box(map, found.cells, sign);
        green_verdict verdict = curl_judge(part, select_squares(rest, count, box, true, part));
        if (!verdict.firm || verdict.convention != odd)
            break;
        LIST_ADD(*patches, box);
        count = select_squares(rest, count, box, false, rest);
    }
    green_verdict verdict = patches->count ? curl_judge(rest, count) : (green_verdict){0};
    free(part);
    free(rest);
    patches->count = verdict.firm && verdict.convention != odd ? patches->count : 0;
    return patches->count ? verdict.convention : MAP_UNDECIDED;
}
