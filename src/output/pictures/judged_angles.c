#include "output/pictures/judged_angles.h"

#include <string.h>

/* An excluded vertex takes the part of the triangle that is nearest to it, and has no say in the rest. */
static float blend_angles(const float *at_vertices, const uint32_t corners[3], mesh_sample seen) {
    const float weights[3] = {1 - seen.second - seen.third, seen.second, seen.third};
    float sum = 0, weight = 0;
    for (int k = 0; k < 3; k++) {
        if (isnan(at_vertices[corners[k]]))
            continue;
        sum += weights[k] * at_vertices[corners[k]];
        weight += weights[k];
    }
    return weight >= 0.5f ? sum / weight : NAN;
}

const float *judged_angles_at_pixels(const analysis *done, arena *pool) {
    const measurement *measured = &done->measured;
    const evaluated_frame *frame = done->run.frame;
    if (!measured->pixel_angles || !done->result.figures.vertex)
        return measured->pixel_angles;
    for (size_t index = 0; index < measured->count; index++)
        if (measured->draws[index].judged_at_pixels)
            return measured->pixel_angles;
    float *angles = ARENA_NEW(pool, float, frame->pixels->count);
    memcpy(angles, measured->pixel_angles, frame->pixels->count * sizeof *angles);
    for (size_t index = 0; index < measured->count; index++) {
        const measured_draw *own = &measured->draws[index];
        /* A lit part's samples hold what it was judged by already. */
        if (!own->at_vertices.set.count || lit_parts_find(frame->lit, index, 0))
            continue;
        const uint32_t *indices = own->opts.draw->base->mesh->indices;
        const sample_range range = frame_samples_of(&frame->draws[index], frame->pixels);
        for (size_t i = range.first; i < range.first + range.count; i++) {
            const mesh_sample seen = frame->pixels->samples[i];
            angles[i] = blend_angles(own->at_vertices.set.angles, &indices[3 * (size_t)seen.triangle], seen);
        }
    }
    return angles;
}
