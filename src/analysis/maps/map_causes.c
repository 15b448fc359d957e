#include "analysis/maps/map_causes.h"

#include <string.h>

#include "draw/roles/facing.h"

/* A shader is an engine's material if it mentions both names. No verdict rests on that. */
typedef struct {
    const char *of_engine, *of_material;
} material_names;

static const material_names three = {"isOrthographic", "normalScale"},
                            three_coat = {"isOrthographic", "clearcoatNormalScale"},
                            babylon = {"vEyePosition", "vTangentSpaceParams"},
                            playcanvas = {"vPositionW", "material_bumpiness"};

/* The last that fits is given. */
static const struct {
    const material_names *names;
    cause_id id;
    const char *fix;
    const char *sampler; /* if it is for that map alone */
} engine_fixes[] = {
    {&three, CAUSE_GREEN_FLIPPED, "In three.js, negate the material's `normalScale.y`.", NULL},
    {&three, CAUSE_RED_FLIPPED, "In three.js, negate the material's `normalScale.x`.", NULL},
    {&three, CAUSE_SRGB, "In three.js, leave the map's `colorSpace` at `NoColorSpace`.", NULL},
    {&three, CAUSE_TANGENT_SIGN, "In three.js, call `geometry.computeTangents()`, or delete the `tangent` attribute.",
     NULL},
    {&three, CAUSE_HANDEDNESS, "In three.js, call `geometry.computeTangents()`, or delete the `tangent` attribute.",
     NULL},
    {&three, CAUSE_FRAME_NOT_TURNED,
     "three.js's own lines do not turn a mesh's tangents with the map's `rotation` or `channel`. Delete the `tangent` "
     "attribute, or turn the UVs themselves and call `geometry.computeTangents()`.",
     NULL},
    {&three_coat, CAUSE_GREEN_FLIPPED, "In three.js, negate the material's `clearcoatNormalScale.y`.",
     "clearcoatNormalMap"},
    {&three_coat, CAUSE_RED_FLIPPED, "In three.js, negate the material's `clearcoatNormalScale.x`.",
     "clearcoatNormalMap"},
    {&babylon, CAUSE_GREEN_FLIPPED, "In Babylon.js, toggle the material's `invertNormalMapY`.", NULL},
    {&babylon, CAUSE_RED_FLIPPED,
     "In Babylon.js, toggle the material's `invertNormalMapX`; or `invertNormalMapY`, if bumps then look like dents.",
     NULL},
    {&babylon, CAUSE_SRGB, "In Babylon.js, make the map with `useSRGBBuffer: false`.", NULL},
    {&playcanvas, CAUSE_SRGB, "In PlayCanvas, load the map with `srgb: false`.", NULL},
};

/* `lookup` may be NULL. */
static void add_cause(const map_use *use, cause named, const map_lookup *lookup, explanation *out) {
    const glsl_source *source = &use->found->pipeline.draw->fragment->source;
    for (size_t i = 0; i < COUNT_OF(engine_fixes); i++)
        if (engine_fixes[i].id == named.id && source_mentions(source, engine_fixes[i].names->of_engine) &&
            source_mentions(source, engine_fixes[i].names->of_material) &&
            (!engine_fixes[i].sampler || (lookup && !strcmp(lookup->name, engine_fixes[i].sampler))))
            named.fix = engine_fixes[i].fix;
    LIST_ADD(out->causes, named);
}

static cause cause_of_reading(const map_lookup *lookup) {
    const texel_reading reading = lookup->reading;
    const map_encoding encoding = lookup->map.statistics.decoding.encoding;
    if (reading.transfer == TRANSFER_NONE)
        return cause_of(CAUSE_NOT_UNPACKED);
    if (reading.transfer == TRANSFER_PACKED_TWICE)
        return cause_in_words(CAUSE_UNKNOWN, "The texel is unpacked twice.", "Apply `* 2.0 - 1.0` once.");
    if (reading.transfer == TRANSFER_UNIT_COLOUR)
        return cause_in_words(CAUSE_UNKNOWN, "The texel is normalised before it is unpacked.",
                              "Apply `* 2.0 - 1.0` first, and normalize() after it.");
    if (reading.transfer == TRANSFER_SRGB || (reading.transfer && lookup->sampler->srgb))
        return cause_of(CAUSE_SRGB);
    if (reading.transfer && encoding == MAP_SRGB_DECODED)
        return cause_in_words(CAUSE_SRGB, "The map was decoded as an sRGB colour before it was loaded.",
                              "Export and load it as linear data; `norma repair` mends a file.");
    if (reading.transfer)
        return cause_in_words(CAUSE_UNKNOWN, "The map is not encoded as the shader decodes it.",
                              "Store a flat normal as (0.5, 0.5, 1); `norma audit` says how the map is encoded.");
    if (reading.order)
        return cause_in_words(
            CAUSE_AXES_SWAPPED, "The map's channels go to the wrong axes.",
            "Read them in the order of the frame's axes, or of the mesh's own for an object-space map.");
    if (reading.negated == 1 || reading.negated == 2)
        return cause_of(reading.negated == 1 ? CAUSE_RED_FLIPPED : CAUSE_GREEN_FLIPPED);
    return cause_in_words(reading.negated == 3 ? CAUSE_SLOPE_SIGN : CAUSE_UNKNOWN,
                          "The map's axes are not those of the mesh.",
                          "Negate the channels that point the other way, or bake the map in the mesh's own axes.");
}

void map_causes_of_lean(const map_use *use, const flat_lean *lean, explanation *out) {
    if (lean->kind == LEAN_INWARD) {
        add_cause(use,
                  cause_in_words(CAUSE_INVERTED, "With a flat texel, the normal points into the surface.",
                                 "Keep z positive. Work it out from x and y if the map has two channels, and give a "
                                 "triplanar map's the sign of the normal."),
                  NULL, out);
        return;
    }
    cause named = cause_in_words(CAUSE_UNKNOWN, "The map is not read in the surface's frame.",
                                 "Carry a tangent-space texel by the tangent, the bitangent and the normal, and an "
                                 "object-space one by the normal matrix.");
    if (lean->kind == LEAN_MISREAD)
        named = cause_of_reading(&use->lookups.items[lean->misread]);
    else if (lean->kind == LEAN_TRANSPOSED)
        named = cause_of(CAUSE_TBN_TRANSPOSED);
    else if (lean->kind == LEAN_NO_FRAME)
        named.message = "The map's texel is taken for the normal, with no tangent frame.";
    named.message = arena_format(&out->pool, "%s Without its relief, the normal is %.0f° from the surface's.",
                                 named.message, lean->degrees);
    add_cause(use, named, NULL, out);
}

static cause cause_of_signs(const map_lookup *lookup, const frame_faults *faults) {
    const bool is_everywhere = faults->share > 0.5 && !faults->where_mirrored;
    if (faults->reversed[0] && faults->reversed[1] && is_everywhere)
        return cause_of(CAUSE_SLOPE_SIGN);
    if (lookup->kind == LOOKUP_HEIGHT)
        return cause_in_words(CAUSE_SLOPE_SIGN, "The bump map's slope is taken backwards along one axis.",
                              "Take both differences the same way round, and subtract both from the normal.");
    if (faults->reversed[0])
        return cause_of(is_everywhere ? CAUSE_RED_FLIPPED : CAUSE_TANGENT_SIGN);
    return cause_of(faults->where_mirrored ? CAUSE_HANDEDNESS : CAUSE_GREEN_FLIPPED);
}

/* The cause that gives the same normals as `named`, or one with no message. A bitangent that is made by cross() is
 * reversed by a matrix that mirrors. */
static cause equivalent_of(const map_use *use, cause named) {
    if (named.id == CAUSE_RED_FLIPPED)
        return cause_of(CAUSE_TANGENT_SIGN);
    if (named.id == CAUSE_GREEN_FLIPPED && !(use->normal.normal->made_of & FROM_ACROSS) &&
        use->found->sampling.position && facing_mirroring(use->found, map_use_from_clip(use)) < 0)
        return cause_in_words(CAUSE_HANDEDNESS, "The model matrix mirrors the mesh, and the bitangent does not follow.",
                              "Multiply the tangent's w by the sign of the model matrix's determinant.");
    return (cause){0};
}

void map_causes_of_frame(const map_use *use, size_t lookup, const frame_faults *faults, explanation *out) {
    const map_lookup *own = &use->lookups.items[lookup];
    cause named = faults->turn != 0 ? cause_of(CAUSE_FRAME_NOT_TURNED) : cause_of_signs(own, faults);
    const char *turn = faults->turn != 0 ? arena_format(&out->pool, ", by %.0f°", faults->turn) : "";
    named.message = arena_format(&out->pool, "%s That is so of '%s' on %.0f%% of the mesh%s.", named.message, own->name,
                                 100 * faults->share, turn);
    cause other = equivalent_of(use, named);
    named.either = other.either = other.message ? 1 : 0;
    /* Only the first cause is patched, and to negate green would break every mesh that is not mirrored. */
    if (other.message && other.id == CAUSE_HANDEDNESS)
        LIST_ADD(out->causes, other);
    add_cause(use, named, own, out);
    if (other.message && other.id != CAUSE_HANDEDNESS)
        add_cause(use, other, own, out);
}

static bool blames_mirror(const cause *named) { return named->id == CAUSE_HANDEDNESS && named->either; }

bool map_causes_blame_mirror(const explanation *said) {
    for (size_t i = 0; i < said->causes.count; i++)
        if (blames_mirror(&said->causes.items[i]))
            return true;
    return false;
}

void map_causes_drop_mirror(explanation *said) {
    size_t kept = 0;
    for (size_t i = 0; i < said->causes.count; i++) {
        cause named = said->causes.items[i];
        if (named.id == CAUSE_GREEN_FLIPPED)
            named.either = 0;
        if (!blames_mirror(&named))
            said->causes.items[kept++] = named;
    }
    said->causes.count = kept;
}

void map_causes_blame_backs(explanation *said) {
    const cause_id first = said->causes.count ? said->causes.items[0].id : CAUSE_UNKNOWN;
    if (first != CAUSE_GREEN_FLIPPED && first != CAUSE_RED_FLIPPED)
        return;
    said->causes.count = 0;
    LIST_ADD(said->causes,
             cause_in_words(
                 CAUSE_HANDEDNESS, "The tangent frame is mirrored on the back faces, and right on the fronts.",
                 "Make the front's frame first, and negate all three of its axes where `gl_FrontFacing` is false."));
}

void map_causes_of_one_side(const map_lookup *lookup, explanation *out) {
    LIST_ADD(
        out->causes,
        cause_in_words(
            CAUSE_SLOPE_SIGN,
            arena_format(&out->pool, "The negative slopes of '%s' are lost, weakened or reversed.", lookup->name),
            "Do not clamp the texel, or take abs() of it, once it is unpacked; and work z out only after unpacking."));
}
