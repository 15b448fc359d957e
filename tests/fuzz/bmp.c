/* The input is the palette and runs of a run-length BMP, after three bytes that give its kind and size. */
#include "fuzz.h"
#include "geometry/image/image.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    enum { HEADERS = 54, SETTINGS = 3 };
    if (size < SETTINGS)
        return 0;
    const uint8_t headers[HEADERS] = {
        'B', 'M', [10] = HEADERS + bytes[0] / 2, [14] = 40, [18] = bytes[1], [22] = bytes[2], [30] = 1 + bytes[0] % 2};
    uint8_t *file = malloc(HEADERS + size - SETTINGS);
    memcpy(mempcpy(file, headers, HEADERS), bytes + SETTINGS, size - SETTINGS);
    error err = {0};
    image *picture = image_decode(file, HEADERS + size - SETTINGS, "a.bmp", &err);
    require_outcome(picture, &err);
    image_destroy(picture);
    free(file);
    return 0;
}
