#include "geometry/image/exr_layer.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

typedef enum {
    LAYER_NONE,
    LAYER_OTHER,
    LAYER_UNNAMED,
    LAYER_DENOISER_NORMALS, /* in camera space, and those of what a mirror or glass shows */
    LAYER_BESIDE_NORMALS,   /* any pass of a view layer that is named for normals */
    LAYER_SOME_NORMALS,
    LAYER_NORMALS
} layer_rank;

/* `length` counts the layer's name and its dot. A file of several parts may name the pass in the part's name alone. */
static layer_rank rank_layer(const exr_channel *channel, size_t length) {
    static const char *const usual[] = {"normal", "normals", "N"}, *const short_forms[] = {"Nw", "Ns", "Nn", "nor",
                                                                                           "nrm"};
    char layer[512];
    snprintf(layer, sizeof layer, "%.*s", length ? (int)length - 1 : 255, length ? channel->name : channel->part_name);
    const char *dot = strrchr(layer, '.'), *pass = dot ? dot + 1 : layer;
    if (strcasestr(layer, "denois") && strcasestr(pass, "normal"))
        return LAYER_DENOISER_NORMALS;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (!strcasecmp(pass, usual[i]))
            return LAYER_NORMALS;
    for (size_t i = 0; i < COUNT_OF(short_forms); i++)
        if (!strcasecmp(pass, short_forms[i]))
            return LAYER_SOME_NORMALS;
    if (strcasestr(layer, "normal"))
        return strcasestr(pass, "normal") ? LAYER_SOME_NORMALS : LAYER_BESIDE_NORMALS;
    return length ? LAYER_OTHER : LAYER_UNNAMED;
}

/* The channel of `near`'s part whose name is the first `length` characters of its name and then `ending`, or `count`.
 */
static size_t find_channel(const exr_channel *channels, size_t count, const exr_channel *near, size_t length,
                           const char *ending) {
    size_t i = 0;
    while (i < count && !(channels[i].part == near->part && !strncmp(channels[i].name, near->name, length) &&
                          !strcasecmp(channels[i].name + length, ending)))
        i++;
    return i;
}

/* NULL if it does not name a first channel. */
static const char *const *endings_that_start_with(const char *first) {
    static const char *const known[][4] = {
        {"R", "G", "B", "A"}, {"X", "Y", "Z", "A"}, {"red", "green", "blue", "alpha"}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (!strcasecmp(first, known[i][0]))
            return known[i];
    return NULL;
}

int exr_choose_layer(const exr_channel *channels, size_t count, size_t chosen[4]) {
    layer_rank best = LAYER_NONE;
    for (const exr_channel *first = channels; first < channels + count; first++) {
        const char *dot = strrchr(first->name, '.'), *ending = dot ? dot + 1 : first->name;
        const char *const *endings = endings_that_start_with(ending);
        size_t length = (size_t)(ending - first->name), found[4];
        if (!endings || rank_layer(first, length) <= best)
            continue;
        for (size_t c = 0; c < 4; c++)
            found[c] = find_channel(channels, count, first, length, endings[c]);
        found[3] = found[3] < count ? found[3] : find_channel(channels, count, first, 0, "A");
        if (found[1] < count && found[2] < count) {
            best = rank_layer(first, length);
            memcpy(chosen, found, sizeof found);
        }
    }
    if (best != LAYER_NONE)
        return chosen[3] < count ? 4 : 3;
    chosen[0] = count > 1 ? find_channel(channels, count, channels, 0, "Y") : 0;
    chosen[1] = count > 1 ? find_channel(channels, count, channels, 0, "A") : count;
    return chosen[0] == count ? 0 : chosen[1] == count ? 1 : 2;
}
