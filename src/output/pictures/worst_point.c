#include "output/pictures/worst_point.h"

#include <stdlib.h>

/* How near to a point a pixel must be to show it, as a share of the scene's radius, or of all the mesh's depths. */
#define NEARBY 0.05

static const figure_column no_worst_point = {.worst_x = -1, .worst_y = -1};

/* A variant that is within its tolerance has no fault for a pixel to show, only a place. */
static double least_angle_that_shows(const stats *figures) {
    return figures->over ? FIGURE_SHOWING_SHARE * figures->max : 0;
}

/* The gl_Position of the judged vertex with the greatest angle, or NULL. */
static const float *find_worst_vertex(const evaluated_frame *frame, const judged_scene *meshes) {
    const float *clip = NULL;
    float greatest = -1;
    for (size_t index = 0; index < meshes->mesh_count; index++) {
        const judged_mesh *own = &meshes->meshes[index];
        for (size_t i = 0; own->angles && i < own->vertex_count; i++) {
            if (own->angles[i] > greatest) {
                greatest = own->angles[i];
                clip = frame->draws[index].clip[i];
            }
        }
    }
    return clip;
}

/* The pixel with the greatest angle, or NULL. */
static const mesh_sample *find_worst_pixel(const raster *drawn, const float *angles) {
    const mesh_sample *worst = NULL;
    float greatest = -1;
    for (size_t i = 0; angles && i < drawn->count; i++) {
        if (angles[i] > greatest) {
            greatest = angles[i];
            worst = &drawn->samples[i];
        }
    }
    return worst;
}

/* Whether one of the nine pixels round (x, y) shows the worst of `figures`. */
static bool is_shown(const analysis *done, const stats *figures, int x, int y) {
    const evaluated_frame *frame = done->run.frame;
    double least = least_angle_that_shows(figures);
    const uint32_t width = (uint32_t)frame->pixels->width, first = (uint32_t)(y - 1) * width;
    for (const evaluated_draw *evaluated = frame->draws; evaluated < frame->draws + frame->draw_count; evaluated++) {
        sample_range range = frame_samples_of(evaluated, frame->pixels);
        for (size_t i = range.first; i < range.first + range.count; i++) {
            const mesh_sample *seen = &frame->pixels->samples[i];
            if (seen->pixel - first < 3 * width && abs((int)(seen->pixel % width) - x) <= 1 &&
                done->measured.pixel_angles[i] >= least &&
                dvec3_distance(frame_sample_position(frame, evaluated, seen), figures->worst_position) <
                    NEARBY * frame->bounds.radius)
                return true;
        }
    }
    return false;
}

figure_column worst_point_in_raster(const analysis *done, const variant_result *variant, const judged_scene *meshes) {
    const evaluated_frame *frame = done->run.frame;
    const stats *figures = variant_result_worst(variant);
    const uint32_t width = (uint32_t)frame->pixels->width, height = (uint32_t)frame->pixels->height;
    const float *clip = figures && figures != variant->figures.pixel ? find_worst_vertex(frame, meshes) : NULL;
    const mesh_sample *seen = find_worst_pixel(frame->pixels, done->measured.pixel_angles);
    figure_column column = no_worst_point;
    column.worst_degrees = figures ? figures->max : 0;
    if (clip) {
        column.worst_x = (int)fmin(fmax((0.5 + 0.5 * clip[0] / fabsf(clip[3])) * width, 0), width - 1);
        column.worst_y = (int)fmin(fmax((0.5 - 0.5 * clip[1] / fabsf(clip[3])) * height, 0), height - 1);
        column.worst_hidden = !is_shown(done, figures, column.worst_x, column.worst_y);
    } else if (seen) {
        column.worst_x = (int)(seen->pixel % width);
        column.worst_y = (int)(seen->pixel / width);
    }
    return column;
}

/* How far apart two depths may be and still be of one place. A flat mesh may face the camera, and have only one. */
static double depth_slack(const evaluated_draw *evaluated) {
    float nearest = INFINITY, farthest = -INFINITY;
    for (size_t i = 0; i < draw_vertex_count(evaluated->draw); i++) {
        nearest = fminf(nearest, layer_depth(evaluated->clip[i]));
        farthest = fmaxf(farthest, layer_depth(evaluated->clip[i]));
    }
    return NEARBY * (farthest - nearest) + 1e-5 * fabsf(farthest);
}

static figure_column worst_painted_point(const layer *painted) {
    figure_column column = no_worst_point;
    for (size_t i = 0; i < (size_t)painted->width * (size_t)painted->height; i++) {
        if (!isinf(painted->depths[i]) && painted->angles[i] > column.worst_degrees) {
            column.worst_degrees = painted->angles[i];
            column.worst_x = (int)(i % (size_t)painted->width);
            column.worst_y = (int)(i / (size_t)painted->width);
        }
    }
    return column;
}

figure_column worst_point_in_layer(const analysis *done, const variant_result *variant, const judged_scene *meshes,
                                   const double viewport[4], const layer *painted) {
    const stats *figures = variant_result_worst(variant);
    if (done->lighting.misread)
        return worst_painted_point(painted);
    const float *clip = figures ? find_worst_vertex(done->run.frame, meshes) : NULL;
    if (!clip)
        return no_worst_point;
    double across = viewport[0] + viewport[2] * (1 + clip[0] / fabsf(clip[3])) / 2;
    double down = painted->height - viewport[1] - viewport[3] * (1 + clip[1] / fabsf(clip[3])) / 2;
    figure_column column = {.worst_x = (int)fmin(fmax(across, 0), painted->width - 1),
                            .worst_y = (int)fmin(fmax(down, 0), painted->height - 1),
                            .worst_degrees = figures->max,
                            .worst_hidden = true};
    double least = least_angle_that_shows(figures), slack = depth_slack(done->run.frame->draws);
    for (int y = (int)fmin(fmax(down - 1, 0), painted->height); y < painted->height && y <= down + 1; y++) {
        for (int x = (int)fmin(fmax(across - 1, 0), painted->width); x < painted->width && x <= across + 1; x++) {
            size_t pixel = (size_t)y * (size_t)painted->width + (size_t)x;
            if (painted->angles[pixel] >= least && fabsf(painted->depths[pixel] - layer_depth(clip)) <= slack)
                column.worst_hidden = false;
        }
    }
    return column;
}
