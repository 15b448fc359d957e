/* A recorder cannot see what a normal rests on, so it goes by the sampler's name. Textures that probably shape the
 * surface have a budget of their own, which no other can use up. Those that are named as colours or as a material's
 * other properties get nothing, and the rest share a smaller budget. A draw whose normal rests on a texture that was
 * left out is inconclusive, so a wrong guess is no wrong pass. */
#include "input/preload/texture_budget.h"

#include <string.h>

#include "base/memory.h"

enum {
    /* Tables, bones and most maps are no larger, and are always recorded. */
    MOST_FREE_TEXELS = 1024 * 1024,
    /* Two maps of 8192 x 8192, and one. Together they leave a quarter of LIMIT_CAPTURE_BYTES for all else. */
    SURFACE_BYTES = 512 << 20,
    UNKNOWN_BYTES = 256 << 20,
    /* Of unknown textures, those with wider texels are nearly all a frame's own buffers. */
    UNKNOWN_TEXEL_BYTES = 4,
};

static const char *const surface_words[] = {"norm", "nrm", "bump", "height", "displace"};
static const char *const color_words[] = {"albedo", "diffuse",   "color", "colour", "emissi", "specular", "gloss",
                                          "rough",  "occlusion", "metal", "aomap",  "light",  "shadow",   "env"};

static struct { size_t surface, unknown; } spent;

static bool has_any(const char *name, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcasestr(name, words[i]))
            return true;
    return false;
}

static bool spend(size_t *so_far, size_t bytes, size_t budget) {
    if (bytes > budget - *so_far)
        return false;
    *so_far += bytes;
    return true;
}

bool texture_budget_admits(texture_cost texture) {
    const size_t bytes = texture.texels * texture.texel_bytes;
    if (texture.texels <= MOST_FREE_TEXELS)
        return true;
    if (texture.for_vertices || has_any(texture.sampler, surface_words, COUNT_OF(surface_words)))
        return spend(&spent.surface, bytes, SURFACE_BYTES);
    if (texture.texel_bytes > UNKNOWN_TEXEL_BYTES || has_any(texture.sampler, color_words, COUNT_OF(color_words)))
        return false;
    return spend(&spent.unknown, bytes, UNKNOWN_BYTES);
}

void texture_budget_renew(void) { spent.surface = spent.unknown = 0; }
