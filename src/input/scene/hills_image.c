#include "input/scene/hills_image.h"

#include <math.h>

/* Fine enough that the slopes of neighbouring texels differ by well under a degree. */
enum { SIDE = 512, CHANNELS = 2 };

image *hills_create(void) {
    float wave[SIDE];
    for (int i = 0; i < SIDE; i++)
        wave[i] = (float)sin(2 * M_PI * (i + 0.5) / SIDE);
    image *picture = image_create(SIDE, SIDE, CHANNELS, IMAGE_F32);
    float *texel = picture->data;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++, texel += CHANNELS) /* uneven, so that swapped or flipped axes show */
            texel[0] = texel[1] =
                0.5f + 0.2f * wave[(x + 60) % SIDE] + 0.12f * wave[(y + 170) % SIDE] + 0.08f * wave[(x + y) % SIDE];
    return picture;
}
