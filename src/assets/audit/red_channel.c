#include "assets/audit/red_channel.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/thresholds/assets.h"
#include "geometry/green/cavity_evidence.h"

static red_verdict judge_by_shade(const map_texels *map, const model *asset, const model_material *material,
                                  const model_texture *shade, map_convention expected) {
    if (!shade->source || !model_textures_coincide(shade, &material->normal))
        return RED_UNKNOWN;
    image *picture = model_read_image(asset, shade->source, (location){0}, &(error){0});
    if (!picture)
        return RED_UNKNOWN;
    const dvec2 found = cavity_correlate(map, picture, shade == &material->occlusion);
    image_destroy(picture);
    const double for_red = (found.x - (expected == MAP_OPENGL ? found.y : -found.y)) / 2;
    const double confirming = shade == &material->occlusion ? CAVITY_CORRELATION : COLOUR_CONFIRMS_CORRELATION;
    return for_red > confirming ? RED_RIGHT : for_red < -CAVITY_CORRELATION ? RED_REVERSED : RED_UNKNOWN;
}

static bool is_named_as_directx(const model_image *source) {
    static const char *const marks[] = {"directx", "normaldx", "_dx.", "_dx_", "-dx.", "_ddn"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strcasestr(path_base_name(source->name), marks[i]))
            return true;
    return false;
}

/* For a map of which one channel is known to be reversed. */
static red_evidence judge_by_material(const map_texels *map, const model *asset, const model_material *material,
                                      map_convention expected) {
    red_verdict verdict = judge_by_shade(map, asset, material, &material->occlusion, expected);
    if (verdict)
        return (red_evidence){verdict, "the occlusion texture shows"};
    if (expected == MAP_OPENGL && is_named_as_directx(material->normal.source))
        return (red_evidence){RED_RIGHT, "its name says"};
    /* Light mortar between dark bricks looks the same. */
    verdict = judge_by_shade(map, asset, material, &material->diffuse, expected);
    return (red_evidence){verdict == RED_REVERSED ? RED_SUSPECTED : verdict, "the colour texture suggests"};
}

red_evidence red_channel_judge(const map_texels *map, const mapped_meshes *uses, const green_conventions *found,
                               const model *asset, map_convention expected) {
    const map_convention other = map_opposite(expected);
    const bool is_one_reversed = found->convention == other || (!found->convention && found->favoured == other);
    bake_evidence bake = bake_gather(map, uses, found->island_count, false);
    const red_evidence by_mesh = {bake_judge_red(&bake, expected, is_one_reversed),
                                  "its fit to the mesh's edges and faces shows"};
    free(bake.islands);
    if (by_mesh.verdict == RED_RIGHT || found->convention != other || found->mixed)
        return by_mesh;
    const red_evidence by_material = judge_by_material(map, asset, uses->items->part.material, expected);
    if (by_mesh.verdict == RED_UNKNOWN)
        return by_material;
    return by_material.verdict == RED_RIGHT ? (red_evidence){.verdict = RED_UNKNOWN} : by_mesh;
}
