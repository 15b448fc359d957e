#include "output/figure/overlay.h"

#include <math.h>

#include "output/figure/color_ramp.h"

image *overlay_paint(const image *frame, const layer *errors) {
    image *picture = image_create(frame->width, frame->height, 4, IMAGE_U8);
    for (size_t i = 0; i < (size_t)frame->width * (size_t)frame->height; i++) {
        const uint8_t *seen = (const uint8_t *)frame->data + 4 * i;
        uint8_t *out = (uint8_t *)picture->data + 4 * i;
        out[0] = out[1] = out[2] = (uint8_t)(190 + (seen[0] + 2 * seen[1] + seen[2]) / 16);
        out[3] = 255;
        if (!isinf(errors->depths[i]))
            ramp_color(errors->angles[i], out);
    }
    return picture;
}
