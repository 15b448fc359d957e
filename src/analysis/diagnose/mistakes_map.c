/* Misreadings of a normal map, and of the frame that carries it. */
#include "analysis/diagnose/mistake.h"
#include "geometry/image/normal_texel.h"

static void srgb_decoded(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    const picked_sample *sample = &picked->items[index];
    dvec3 c = sample->texel;
    if (sample->map.image)
        predicted->detail = normal_map_decode(
            &sample->map, how->form ? (dvec3){pow(c.x, 2.2), pow(c.y, 2.2), pow(c.z, 2.2)} : normal_texel_from_srgb(c));
}

/* A DirectX map's green is then turned by negating it, or by taking it from one. */
static void not_unpacked(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    const picked_sample *sample = &picked->items[index];
    dvec3 c = sample->texel;
    if (how->form && sample->map.green_down)
        c.y = 1 - c.y;
    normal_map as_stored = sample->map;
    as_stored.green_down &= !how->form;
    if (sample->map.image)
        predicted->detail = normal_map_decode(&as_stored, normal_texel_pack(c));
}

static void green_flipped(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)how;
    predicted->detail.y *= picked->items[index].map.image ? -1 : 1;
}

static void red_flipped(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)how;
    predicted->detail.x *= picked->items[index].map.image ? -1 : 1;
}

enum { OF_UVS = 1, OF_MIRROR = 2 };

static void handedness_ignored(picked_samples *picked, const mistake_instance *how, size_t index,
                               prediction *predicted) {
    const picked_sample *sample = &picked->items[index];
    bool by_uvs = how->form & OF_UVS && sample->base.w < 0;
    bool by_mirror = how->form & OF_MIRROR && dmat3_determinant(picked->model.linear) < 0;
    predicted->detail.y *= by_uvs != by_mirror && !sample->map.object_space ? -1 : 1;
}

static void channels_swapped(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)picked, (void)index;
    dvec3 m = predicted->detail;
    predicted->detail = how->form ? (dvec3){m.x, m.z, m.y} : (dvec3){m.y, m.x, m.z};
}

/* The ways in which shaders take T, B and N to the world. */
typedef enum {
    ALL_EXACT,
    AS_ENGINES,
    EACH_NORMALISED,
    TANGENT_AS_NORMAL,
    TANGENT_STRAIGHTENED,
    BOTH_BY_MODEL,
    CARRYING_COUNT
} carrying;

static dmat3 normalised(dmat3 frame) {
    return (dmat3){dvec3_normalize(frame.x), dvec3_normalize(frame.y), dvec3_normalize(frame.z)};
}

static dmat3 carried(const picked_samples *picked, dmat3 frame, carrying way) {
    dmat3 exact = dmat3_mul(picked->normal_matrix, frame), unit = normalised(exact);
    double sign = dmat3_determinant(exact) < 0 ? -1 : 1;
    switch (way) {
    case AS_ENGINES: return engine_frame(frame, picked->model.linear);
    case EACH_NORMALISED: return unit;
    case TANGENT_AS_NORMAL: return (dmat3){unit.x, dvec3_scale(dvec3_cross(unit.z, unit.x), sign), unit.z};
    case TANGENT_STRAIGHTENED: return tangent_frame(unit.z, unit.x, sign);
    case BOTH_BY_MODEL:
        return normalised(
            (dmat3){dmat3_apply(picked->model.linear, frame.x), dmat3_apply(picked->model.linear, frame.y), unit.z});
    default: return exact;
    }
}

static void tangent_matrix(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)index;
    predicted->world = dmat3_apply(carried(picked, predicted->frame, (carrying)how->form), predicted->detail);
}

static void frame_by_model(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)index;
    dmat3 frame = normalised(dmat3_mul(picked->model.linear, predicted->frame));
    double sign = dmat3_determinant(frame) < 0 ? -1 : 1;
    if (how->form == 1)
        frame.y = dvec3_scale(dvec3_cross(frame.z, frame.x), sign);
    predicted->world = dmat3_apply(how->form == 2 ? tangent_frame(frame.z, frame.x, sign) : frame, predicted->detail);
}

/* Unlike the frame itself, its transpose depends on the space that it is built in: view, world, or object. */
static void transposed(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)index;
    if (how->form == 2 * CARRYING_COUNT) {
        predicted->world =
            dmat3_apply(picked->normal_matrix, dmat3_apply_transposed(predicted->frame, predicted->detail));
        return;
    }
    dmat3 to_space = how->form < CARRYING_COUNT ? picked->view.linear : DMAT3_IDENTITY;
    dmat3 frame = dmat3_mul(to_space, carried(picked, predicted->frame, (carrying)(how->form % CARRYING_COUNT)));
    predicted->world = dmat3_apply_transposed(to_space, dmat3_apply_transposed(frame, predicted->detail));
}

const mistake map_mistakes[] = {
    {CAUSE_SRGB, PHASE_TEXEL, HAS_MAP, srgb_decoded, .form_count = 2},
    {CAUSE_NOT_UNPACKED, PHASE_TEXEL, HAS_MAP, not_unpacked, .form_count = 2},
    {CAUSE_GREEN_FLIPPED, PHASE_SIGN, HAS_MAP, .make = green_flipped},
    {CAUSE_RED_FLIPPED, PHASE_RED, HAS_MAP, .make = red_flipped},
    {CAUSE_HANDEDNESS, PHASE_SIGN, HAS_DETAIL, handedness_ignored, .first_form = OF_UVS},
    {CAUSE_HANDEDNESS, PHASE_SIGN, HAS_DETAIL, handedness_ignored, OF_MIRROR, 2,
     .message = "The bitangent is rebuilt after a mirroring transform, and so points the wrong way."},
    {CAUSE_AXES_SWAPPED, PHASE_RED, HAS_DETAIL, channels_swapped, .form_count = 2,
     .message = "Two axes of the tangent frame are exchanged.",
     .fix = "Build the frame as mat3(tangent, bitangent, normal), and read the map's channels in that order."},
    {CAUSE_TANGENT_MATRIX, PHASE_MATRIX, HAS_DETAIL, tangent_matrix, ALL_EXACT,
     .message =
         "The frame stretches the relief as real geometry would, but the reference keeps its slopes, as engines do.",
     .fix = "That is a convention, not a blunder: if it is what you mean, set `tangent_frame: surface`."},
    {CAUSE_TANGENT_MATRIX, PHASE_MATRIX, HAS_DETAIL, tangent_matrix, AS_ENGINES,
     .message = "The tangent goes through the world matrix and is normalised, as in most engines, so uneven scale "
                "leaves the slopes unchanged.",
     .fix = "That is a convention, not a blunder: set `tangent_frame: engine`, or send T, B and N through the inverse "
            "transpose, unnormalised."},
    {CAUSE_TANGENT_MATRIX, PHASE_MATRIX, HAS_DETAIL, tangent_matrix, EACH_NORMALISED,
     .form_count = CARRYING_COUNT - EACH_NORMALISED},
    {CAUSE_WORLD_MATRIX, PHASE_MATRIX, HAS_DETAIL, frame_by_model, .form_count = 3, .yields = true},
    {CAUSE_TBN_TRANSPOSED, PHASE_MATRIX, HAS_DETAIL, transposed, .form_count = 2 * CARRYING_COUNT + 1, .yields = true},
    {0}};
