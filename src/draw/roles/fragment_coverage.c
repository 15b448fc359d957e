#include "draw/roles/fragment_coverage.h"

#include <spirv/unified1/spirv.h>

#include "base/measure/pick.h"
#include "base/thresholds/roles.h"

enum { TEXELS_TRIED = 1024 };

static bool discards(const module *m) {
    EACH_INSTRUCTION (in, m->words, m->word_count)
        if (in.opcode == SpvOpKill)
            return true;
    return false;
}

bool coverage_is_shaders_own(const pipeline *p) {
    return discards(p->fragment.module) || probe_output(&p->fragment, "gl_FragDepth");
}

static bool has_holes(const image *picture) {
    const size_t count = (size_t)picture->width * (size_t)picture->height;
    double holes = 0;
    for (size_t i = 0; picture->channels == 4 && i < TEXELS_TRIED; i++) {
        const size_t texel = (size_t)(fmod(GOLDEN_SECTION * (double)i, 1) * (double)count);
        holes += image_value(picture, (int)(texel % (size_t)picture->width), (int)(texel / (size_t)picture->width), 3) <
                 0.1f;
    }
    return holes > LEAST_HOLE_SHARE * TEXELS_TRIED;
}

bool coverage_is_cut_out(const pipeline *p) {
    const tape *t = p->fragment.tape;
    bool is_cut_out = t->samplers.count && discards(p->fragment.module);
    for (size_t i = 0; !is_cut_out && i < t->samplers.count; i++) {
        const image *picture = t->samplers.items[i].value.image;
        is_cut_out = picture && picture != p->draw->placeholder && picture->type == IMAGE_U8 && has_holes(picture);
    }
    return is_cut_out;
}
