/* Where in a map, and on a mesh, a convention holds. */
#include <stdlib.h>
#include <string.h>

#include "assets/audit/green_masks.h"
#include "base/text.h"

enum { MOST_NAMED = 4, MOST_LISTED = 100 };

/* Of the map's side: the widest padding that bakers leave round an island. */
#define PADDING (1.0 / 64)

static bool by_islands(const green_conventions *conventions) {
    return conventions->mixed && !conventions->patches.count;
}

static map_convention convention_at(const green_conventions *conventions, int x, int y) {
    for (size_t i = 0; i < conventions->patches.count; i++)
        if (texel_box_holds(conventions->patches.items[i], x, y))
            return map_opposite(conventions->convention);
    return conventions->convention;
}

/* A large triangle is tried at many points, a small one at its middle. */
static bool patches_reach(const green_conventions *conventions, const model_mesh *part, size_t triangle,
                          map_convention wanted) {
    dvec2 a = map_uv(part, 3 * triangle), b = map_uv(part, 3 * triangle + 1), c = map_uv(part, 3 * triangle + 2);
    double size = fmax(hypot(b.x - a.x, b.y - a.y), hypot(c.x - a.x, c.y - a.y));
    const image_wrap *wrap = part->material->normal.wrap;
    int steps = fabs(a.x) + fabs(a.y) + size < 1e5 ? 1 + (int)fmin(32 * size, 32) : 0;
    for (int i = 0; i < steps; i++) {
        for (int j = 0; i + j < steps; j++) {
            double s = (i + 1.0 / 3) / steps, t = (j + 1.0 / 3) / steps;
            double u = a.x + s * (b.x - a.x) + t * (c.x - a.x), v = a.y + s * (b.y - a.y) + t * (c.y - a.y);
            if (convention_at(conventions, image_wrap_texel(floor(u * conventions->width), conventions->width, wrap[0]),
                              image_wrap_texel(floor((1 - v) * conventions->height), conventions->height, wrap[1])) ==
                wanted)
                return true;
        }
    }
    return false;
}

bool green_reaches(const green_conventions *conventions, const mapped_mesh *use, size_t triangle,
                   map_convention convention) {
    if (conventions->patches.count)
        return patches_reach(conventions, &use->part, triangle, convention);
    if (!conventions->mixed)
        return conventions->convention == convention;
    uint32_t island = use->island_of[use->part.indices[3 * triangle]];
    return island && conventions->islands[island].convention == convention;
}

/* A cell of a mask in the making: its distance from the nearest island, doubled, and that island's answer. */
enum { MASK_FAR = 254 };

typedef struct {
    const green_conventions *conventions;
    const uint32_t *island_of;
    map_convention convention;
    uint8_t *cells;
} masking;

static void paint_cell(void *context, size_t cell, uint32_t vertex) {
    const masking *job = context;
    const green_conventions *conventions = job->conventions;
    uint32_t island = job->island_of[vertex];
    job->cells[cell] = conventions->mixed ? island && conventions->islands[island].convention == job->convention : true;
}

static void take_nearer(uint8_t *cell, uint8_t neighbour) {
    if (neighbour < MASK_FAR && (neighbour + 2) / 2 < *cell / 2)
        *cell = (uint8_t)(neighbour + 2);
}

static void spread(uint8_t *cells, size_t width, size_t height) {
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0, at = y * width; x < width; x++, at++) {
            take_nearer(&cells[at], x ? cells[at - 1] : MASK_FAR);
            take_nearer(&cells[at], y ? cells[at - width] : MASK_FAR);
        }
    }
    for (size_t y = height; y--;) {
        for (size_t x = width, at = y * width + x - 1; x--; at--) {
            take_nearer(&cells[at], x + 1 < width ? cells[at + 1] : MASK_FAR);
            take_nearer(&cells[at], y + 1 < height ? cells[at + width] : MASK_FAR);
        }
    }
}

static void mask_islands(masking *job, const mapped_meshes *uses, int width, int height) {
    size_t count = (size_t)width * (size_t)height;
    memset(job->cells, MASK_FAR, count);
    for (size_t i = 0; i < uses->count; i++) {
        job->island_of = uses->items[i].island_of;
        islands_paint(&uses->items[i].part, width, height, paint_cell, job);
    }
    spread(job->cells, (size_t)width, (size_t)height);
    int padding = 2 + (int)fmin(PADDING * fmax(width, height), MASK_FAR / 2.0 - 3);
    for (size_t i = 0; i < count; i++)
        job->cells[i] = job->cells[i] / 2 <= padding && job->cells[i] % 2;
}

uint8_t *green_mask(const green_conventions *conventions, const mapped_meshes *uses, map_convention convention,
                    int width, int height) {
    masking job = {conventions, NULL, convention, NEW(uint8_t, (size_t)width * (size_t)height)};
    /* What no mesh here uses may be another model's. */
    bool rest_differs = conventions->convention == convention && conventions->islands &&
                        conventions->islands[0].convention == map_opposite(convention);
    if (!conventions->patches.count && (conventions->mixed || rest_differs)) {
        mask_islands(&job, uses, width, height);
        return job.cells;
    }
    memset(job.cells, conventions->convention == convention, (size_t)width * (size_t)height);
    for (const texel_box *box = conventions->patches.items;
         box < conventions->patches.items + conventions->patches.count; box++) {
        int left = box->left * width / conventions->width, right = box->right * width / conventions->width;
        for (int y = box->top * height / conventions->height; y < box->bottom * height / conventions->height; y++)
            memset(job.cells + (size_t)y * (size_t)width + left, conventions->convention != convention,
                   (size_t)(right - left));
    }
    return job.cells;
}

const char *green_name_parts(const green_conventions *conventions, map_convention convention, const bool *wanted,
                             finding_list *findings, finding *item) {
    finding_island *listed = ARENA_NEW(&findings->pool, finding_island, MOST_LISTED);
    bool islands = by_islands(conventions), outside = !islands && conventions->convention == convention;
    size_t count = 0;
    text phrase = {0};
    text_add(&phrase, outside ? "all but " : "");
    for (size_t i = islands; i < (islands ? conventions->island_count : conventions->patches.count); i++) {
        if (islands && (conventions->islands[i].convention != convention || (wanted && !wanted[i])))
            continue;
        texel_box box = islands ? conventions->islands[i].box : conventions->patches.items[i];
        double width = conventions->width, height = conventions->height;
        const char *name = islands ? arena_format(&findings->pool, "island %zu", i)
                                   : arena_format(&findings->pool, "%spatch %zu", outside ? "outside " : "", i + 1);
        if (count < MOST_LISTED)
            listed[count] = (finding_island){
                name, {box.left / width, 1 - box.bottom / height, box.right / width, 1 - box.top / height}};
        if (count++ < MOST_NAMED)
            text_format(&phrase, "%s%s %zu (x %d to %d, y %d to %d)", count > 1 ? ", " : "",
                        islands ? "island" : "patch", i + !islands, box.left, box.right, box.top, box.bottom);
    }
    if (count > MOST_NAMED)
        text_format(&phrase, " and %zu more", count - MOST_NAMED);
    item->islands = listed;
    item->island_count = count < MOST_LISTED ? count : MOST_LISTED;
    const char *named = arena_format(&findings->pool, "%s", text_string(&phrase));
    free(phrase.chars);
    return named;
}
