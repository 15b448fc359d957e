/* The methods that read a texture at each pixel: `map` and `bump`. The work is in shaders/map.glsl and bump.glsl. */
#include "analysis/method/private.h"

bool method_map(const method_input *in, normals *out, error *err) {
    const method_spec *spec = in->spec;
    out->pixel_shader = "map.glsl";
    out->judged_at_pixels = true;
    uniforms_add_number(&out->values, "normaFlipGreen", spec->flip_green);
    uniforms_add_number(&out->values, "normaSrgb", spec->srgb);
    uniforms_add_number(&out->values, "normaIgnoreHandedness", spec->ignore_handedness);
    uniforms_add_number(&out->values, "normaWorldTangents", spec->world_tangents);
    uniforms_add_number(&out->values, "normaMirror", dmat3_determinant(in->draw->transform.linear) < 0 ? -1 : 1);
    return method_find_frames(in, out, err);
}

bool method_bump(const method_input *in, normals *out, error *err) {
    const image_wrap *wrap = in->draw->base->mesh->parts[0].wrap;
    out->pixel_shader = "bump.glsl";
    out->judged_at_pixels = true;
    uniforms_add_image(&out->values, "normaHeights", in->heights, wrap);
    uniforms_add_number(&out->values, "normaHeightScale", in->spec->height_scale);
    uniforms_add_numbers(&out->values, "normaClamped", (const double[]){wrap[0] == WRAP_CLAMP, wrap[1] == WRAP_CLAMP},
                         2);
    return method_find_frames(in, out, err);
}
