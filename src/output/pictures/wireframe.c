/* The raster says which triangle each pixel shows, so a pixel is darkened by how near it lies to one of that triangle's
 * edges on the screen (Bærentzen and others, 2006). Edges that are hidden are then never drawn. */
#include "output/pictures/wireframe.h"

#include "analysis/shading/lighting.h"

/* In pixels of the finished picture. */
#define LINE_WIDTH 1.0

/* Lines take at most this share of a triangle's least height, so that a fine mesh turns grey and not black. */
#define MOST_COVERED 0.16

/* How far the shading is mixed with white, so that the lines show in its shadows too. */
#define PALER 0.3

static const double line_color[3] = {22, 27, 36};

/* The share of the sample that a line covers. Corners are homogeneous, so they may lie behind the camera. */
static double line_coverage(const dvec3 corners[3], dvec3 pixel, double width) {
    double nearest = INFINITY, least_height = INFINITY;
    for (size_t k = 0; k < 3; k++) {
        const dvec3 edge = dvec3_cross(corners[k], corners[(k + 1) % 3]), apex = corners[(k + 2) % 3];
        const double scale = 1 / sqrt(edge.x * edge.x + edge.y * edge.y);
        nearest = fmin(nearest, fabs(dvec3_dot(edge, pixel)) * scale);
        least_height = fmin(least_height, fabs(dvec3_dot(edge, apex) / apex.z) * scale);
    }
    width = fmin(width, MOST_COVERED * least_height);
    /* The overlap of the sample, which is one pixel wide, with the line. */
    return fmax(fmin(nearest + 0.5, width / 2) - fmax(nearest - 0.5, -width / 2), 0);
}

void wireframe_draw(const evaluated_frame *frame, const raster *drawn, image *picture) {
    const double width = LINE_WIDTH * drawn->width / frame->pixels->width;
    for (const evaluated_draw *evaluated = frame->draws; evaluated < frame->draws + frame->draw_count; evaluated++) {
        const sample_range range = frame_samples_of(evaluated, drawn);
        for (size_t i = range.first; i < range.first + range.count; i++) {
            const mesh_sample seen = drawn->samples[i];
            dvec3 corners[3];
            for (size_t k = 0; k < 3; k++) {
                const float *clip =
                    evaluated->clip[evaluated->draw->base->mesh->indices[3 * (size_t)seen.triangle + k]];
                corners[k] = (dvec3){((double)clip[3] + clip[0]) * drawn->width / 2,
                                     ((double)clip[3] - clip[1]) * drawn->height / 2, clip[3]};
            }
            const uint32_t column = seen.pixel % (uint32_t)drawn->width, row = seen.pixel / (uint32_t)drawn->width;
            const double covered = line_coverage(corners, (dvec3){column + 0.5, row + 0.5, 1}, width);
            uint8_t *color = ((rgba8 *)picture->data)[seen.pixel];
            for (size_t k = 0; k < 3; k++) {
                const double pale = color[k] + PALER * (255 - color[k]);
                color[k] = (uint8_t)lround(pale + covered * (line_color[k] - pale));
            }
        }
    }
}
