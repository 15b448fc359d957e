#include "output/figure/error_scale.h"

#include <stdlib.h>

#include "output/figure/axis.h"
#include "output/figure/color_ramp.h"
#include "output/figure/viewer_data.h"

enum { MOST_LINEAR_STEPS = 7 };

/* A fitted scale reaches at least this far, in degrees. With less, the rounding of exact normals would get colours. */
#define LEAST_FITTED_DEGREES 0.01

/* Past 20, angles read best in steps of 30. */
static double linear_step(double range) { return fmin(axis_round_step(range / MOST_LINEAR_STEPS), 30); }

error_scale error_scale_fit(error_scale scale, double greatest) {
    if (!scale.is_fitted)
        return scale;
    double needed = fmax(fmax(greatest, LEAST_FITTED_DEGREES), scale.least * (scale.is_linear ? 1.5 : 10));
    /* In half steps, so that little of the scale goes unused. */
    double step = linear_step(needed) / 2;
    scale.most = fmin(scale.is_linear ? ceil(needed / step - 1e-6) * step : axis_round_step(needed), 180);
    scale.is_fitted = false;
    return scale;
}

double error_scale_position(error_scale scale, double degrees) {
    double clamped = fmin(fmax(degrees, scale.least), scale.most);
    if (scale.is_linear)
        return (clamped - scale.least) / (scale.most - scale.least);
    return log(clamped / scale.least) / log(scale.most / scale.least);
}

static void add_inner_tick(scale_ticks *ticks, error_scale scale, double degrees) {
    if (degrees > scale.least && degrees < scale.most)
        LIST_ADD(*ticks, degrees);
}

scale_ticks error_scale_ticks(error_scale scale) {
    scale_ticks ticks = {0};
    if (scale.is_linear) {
        double step = linear_step(scale.most - scale.least), first = ceil(scale.least / step);
        for (int i = 0; i <= MOST_LINEAR_STEPS; i++)
            add_inner_tick(&ticks, scale, (first + i) * step);
    } else {
        for (int power = (int)floor(log10(scale.least)); power <= 2; power++) {
            add_inner_tick(&ticks, scale, pow(10, power));
            if (scale.most <= 1000 * scale.least)
                add_inner_tick(&ticks, scale, 3 * pow(10, power));
        }
    }
    return ticks;
}

image *angle_image_create(int width, int height) { return image_create(width, height, 1, IMAGE_I32); }

double angle_image_greatest(const image *angles) {
    const int32_t *codes = angles->data;
    int32_t greatest = VIEWER_NOTHING;
    for (size_t i = 0; i < (size_t)angles->width * (size_t)angles->height; i++)
        if (codes[i] > greatest)
            greatest = codes[i];
    return greatest > VIEWER_LEAST ? viewer_code_degrees(greatest) : 0;
}

image *angle_image_paint(const image *angles, error_scale scale) {
    const int32_t last = viewer_angle_code(180);
    /* Each code's colour is worked out when it is first met, which its alpha shows. */
    uint8_t(*colors)[4] = memory_new((size_t)last + 1, sizeof *colors);
    ramp_color(NAN, colors[VIEWER_EXCLUDED]);
    image *picture = image_create(angles->width, angles->height, 4, IMAGE_U8);
    const int32_t *codes = angles->data;
    for (size_t i = 0; i < (size_t)angles->width * (size_t)angles->height; i++) {
        int32_t code = codes[i] < last ? codes[i] : last;
        if (code >= VIEWER_LEAST && !colors[code][3])
            ramp_color((float)ramp_degrees(error_scale_position(scale, viewer_code_degrees(code))), colors[code]);
        memcpy((uint8_t *)picture->data + 4 * i, colors[code], 4);
    }
    free(colors);
    return picture;
}
