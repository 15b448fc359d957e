/* A tape's samplers, and their texels. */
#include <assert.h>
#include <string.h>

#include "base/color.h"
#include "shader/tape/tape.h"

ref tape_add_sampler(tape *t, const char *name, const uniform *value) {
    tape_sampler sampler = {.value = value ? *value : (uniform){0}};
    sampler.value.name = arena_copy(&t->pool, name, strlen(name));
    sampler.given_name = arena_format(&t->pool, "%s", value && value->name ? value->name : name);
    const image *picture = sampler.value.image;
    int layers = uniform_layers_at(&sampler.value, 0);
    assert(!picture || picture->height % layers == 0);
    const int size[3] = {picture ? picture->width : 0, picture ? picture->height / layers : 0, layers};
    for (int k = 0; k < 3; k++)
        sampler.size[k] = picture ? tape_float(t, size[k])
                                  : tape_input(t, TYPE_FLOAT, false,
                                               arena_format(&t->pool, "float(textureSize(%s, 0).%c)", name, "xyz"[k]));
    LIST_ADD(t->samplers, sampler);
    return tape_int(t, (int32_t)t->samplers.count - 1);
}

uint32_t tape_level_sampler(tape *t, uint32_t base, int level) {
    if (!level)
        return base;
    const tape_sampler whole = t->samplers.items[base];
    const char *name = arena_format(&t->pool, "%sLevel%d", whole.value.name, level);
    for (uint32_t i = 0; i < t->samplers.count; i++)
        if (!strcmp(t->samplers.items[i].value.name, name))
            return i;
    uniform value = whole.value;
    value.image = whole.value.minified->levels[level - 1];
    value.layers = value.layers ? uniform_layers_at(&whole.value, level) : 0;
    value.minified = NULL;
    const uint32_t added = tape_at(t, tape_add_sampler(t, name, &value))->detail;
    t->samplers.items[added].format = whole.format;
    return added;
}

const char *tape_sampler_type(const tape_sampler *sampler) {
    static const char *const names[][3] = {[SCALAR_FLOAT] = {"sampler2D", "sampler2DArray", "sampler3D"},
                                           [SCALAR_INT] = {"isampler2D", "isampler2DArray", "isampler3D"},
                                           [SCALAR_UINT] = {"usampler2D", "usampler2DArray", "usampler3D"}};
    assert(sampler->format.texels < COUNT_OF(names));
    return names[sampler->format.texels][sampler->format.volume ? 2 : sampler->format.arrayed];
}

word tape_texel(const tape *t, uint32_t detail, float column, float row, float layer) {
    const tape_sampler *sampler = &t->samplers.items[detail / 4];
    const image *picture = sampler->value.image;
    int layers = uniform_layers_at(&sampler->value, 0), rows = picture ? picture->height / layers : 0,
        channel = (int)(detail % 4);
    if (!(picture && column >= 0 && column < (float)picture->width && row >= 0 && row < (float)rows && layer >= 0 &&
          layer < (float)layers))
        return (word){0};
    int x = (int)column, y = picture->height - 1 - (int)row - rows * (int)layer;
    if (sampler->format.texels != SCALAR_FLOAT)
        return (word){.u = picture->type == IMAGE_F32 ? 0 : (uint32_t)(int64_t)image_stored(picture, x, y, channel)};
    float stored = image_value(picture, x, y, channel);
    return (word){.f = sampler->value.srgb && channel < 3 ? (float)srgb_to_linear(stored) : stored};
}
