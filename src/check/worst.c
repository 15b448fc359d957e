#include "check/worst.h"

#include <stdlib.h>

#include "figure/readout.h"

/* How near to a point a sample must be to show it, as a share of the scene's radius. */
#define NEARBY 0.05

/* Whether one of the nine pixels round (x, y) shows the worst of `figures`. */
static bool is_shown(const trial *t, const json_t *figures, int x, int y) {
    const stage *s = t->stage;
    dvec3 position = readout_vector(json_object_get(figures, "worst"), "position");
    /* A variant that is within its tolerance has no fault for a pixel to show, only a place. */
    double least = json_get_number(figures, "over") > 0 ? FIGURE_SHOWING_SHARE * json_get_number(figures, "max") : 0;
    const uint32_t width = (uint32_t)s->pixels->width, first = (uint32_t)(y - 1) * width;
    for (const actor *a = s->actors; a < s->actors + s->actor_count; a++) {
        sample_range range = actor_samples(a, s->pixels);
        for (size_t i = range.first; i < range.first + range.count; i++) {
            const mesh_sample *seen = &s->pixels->samples[i];
            if (seen->pixel - first < 3 * width && abs((int)(seen->pixel % width) - x) <= 1 && t->angles[i] >= least &&
                dvec3_distance(stage_sample_position(s, a, seen), position) < NEARBY * s->bounds.radius)
                return true;
        }
    }
    return false;
}

/* The gl_Position of the judged vertex with the greatest angle, or NULL. */
static const float *find_worst_vertex(const trial *t) {
    const float *clip = NULL;
    float greatest = -1;
    for (size_t index = 0; t->vertex_angles && index < t->stage->actor_count; index++) {
        const actor *a = &t->stage->actors[index];
        const float *own = t->vertex_angles[index];
        for (size_t i = 0, count = own ? draw_vertex_count(a->draw) : 0; i < count; i++) {
            if (own[i] > greatest) {
                greatest = own[i];
                clip = a->clip[i];
            }
        }
    }
    return clip;
}

figure_column worst_locate(const trial *t, const json_t *variant, const mesh_sample *worst_seen) {
    const json_t *figures = readout_worst(variant);
    const uint32_t width = (uint32_t)t->stage->pixels->width, height = (uint32_t)t->stage->pixels->height;
    figure_column column = {variant, .worst_x = -1, .worst_y = -1};
    const float *clip = figures && figures != json_object_get(variant, "pixel") ? find_worst_vertex(t) : NULL;
    if (clip) {
        column.worst_x = (int)fmin(fmax((0.5 + 0.5 * clip[0] / fabsf(clip[3])) * width, 0), width - 1);
        column.worst_y = (int)fmin(fmax((0.5 - 0.5 * clip[1] / fabsf(clip[3])) * height, 0), height - 1);
        column.worst_hidden = !is_shown(t, figures, column.worst_x, column.worst_y);
    } else if (worst_seen) {
        column.worst_x = (int)(worst_seen->pixel % width);
        column.worst_y = (int)(worst_seen->pixel / width);
    }
    return column;
}
