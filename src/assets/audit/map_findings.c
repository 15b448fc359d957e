#include "assets/audit/map_findings.h"

#include "base/thresholds/assets.h"
#include "geometry/image/gpu_texture.h"

/* With more of the texels than this far from unit length, the map is reported even if the median is 1. */
#define MOST_OFF_UNIT 0.2

/* How far undoing the sRGB curve turns a flat normal: (0.5, 0.5, 1) becomes (0.214, 0.214, 1). */
#define SRGB_READ_DEGREES 39.0

typedef struct {
    const audited_map *map;
    bool is_in_gltf;
    arena *pool;
} map_rule_input;

/* Each rule returns a finding with no message if it has nothing to report. */

static finding judge_content(const map_rule_input *in) {
    static const char *const messages[] = {
        [MAP_OBJECT_SPACE] = "Its normals do not gather round +Z: it looks like an object- or world-space map.",
        [MAP_GREY] = "It is grey, like a height map, and holds no normals.",
        [MAP_COLORS] = "Its pixels are not normals that gather round +Z: it looks like a colour image."};
    return (finding){FINDING_MAP_NOT_TANGENT_SPACE, SEVERITY_ERROR, .message = messages[in->map->statistics.content]};
}

static finding judge_curve(const map_rule_input *in) {
    const map_statistics *statistics = &in->map->statistics;
    const map_encoding encoding = statistics->decoding.encoding;
    finding item = {FINDING_MAP_SRGB, SEVERITY_ERROR, .degrees = statistics->misread_degrees};
    if (in->map->is_tagged_srgb && encoding != MAP_SRGB_ENCODED) {
        item.degrees = SRGB_READ_DEGREES;
        item.message =
            arena_format(in->pool, "Its format is sRGB %s, so a GPU darkens it, which tilts a flat normal by %.0f°.",
                         texel_layouts[in->map->format].name, item.degrees);
        item.fix = "Write it in the UNORM form of that format.";
    } else if (!in->map->is_tagged_srgb && (encoding == MAP_SRGB_ENCODED || encoding == MAP_SRGB_DECODED)) {
        item.message =
            arena_format(in->pool, "Its values were %s the sRGB curve, which tilts a typical normal by %.0f°.",
                         encoding == MAP_SRGB_ENCODED ? "brightened by" : "darkened by undoing", item.degrees);
    }
    return item;
}

static finding judge_blue(const map_rule_input *in) {
    if (in->map->statistics.blue_reversed)
        return (finding){FINDING_BLUE_FLIPPED, SEVERITY_ERROR, .degrees = 180,
                         .message = "Its blue channel is inverted, so every normal points into the surface."};
    if (in->map->statistics.decoding.encoding != MAP_TWO_CHANNEL)
        return (finding){0};
    if (in->is_in_gltf)
        return (finding){FINDING_BLUE_FLIPPED, SEVERITY_ERROR, .degrees = 180, .fix = "Store z in blue.",
                         .message = "Its blue channel is empty. A glTF viewer reads that as a z of -1, so every normal "
                                    "points into the surface."};
    return (finding){FINDING_MAP_NOT_UNIT, SEVERITY_WARNING,
                     .fix = "Store z in blue, unless the shader rebuilds it; glTF viewers do not.",
                     .message =
                         "Its blue channel is empty, so it is right only for a shader that rebuilds z from x and y."};
}

static finding judge_length(const map_rule_input *in) {
    const map_statistics *statistics = &in->map->statistics;
    const map_encoding encoding = statistics->decoding.encoding;
    const bool are_many_off = statistics->off_unit > MOST_OFF_UNIT;
    if ((encoding != MAP_PLAIN && encoding != MAP_SIGNED) ||
        !(are_many_off || fabs(statistics->median_length - 1) > NEARLY_UNIT))
        return (finding){0};
    return (finding){FINDING_MAP_NOT_UNIT, SEVERITY_WARNING,
                     (size_t)((are_many_off ? statistics->off_unit : 0.5) * (double)statistics->texels),
                     .message = arena_format(
                         in->pool, "Its normals have a median length of %.2f, and %.0f%% are more than %g from 1.",
                         statistics->median_length, 100 * statistics->off_unit, FAR_FROM_UNIT)};
}

static finding judge_swap(const map_rule_input *in) {
    finding item = {FINDING_CHANNELS_SWAPPED, SEVERITY_ERROR, .degrees = in->map->swap_degrees};
    if (item.degrees > 0)
        item.message = arena_format(in->pool,
                                    "Its slopes are those of a surface only if red and green change places. As stored, "
                                    "a typical normal is %.0f° off.",
                                    item.degrees);
    return item;
}

static finding judge_red(const map_rule_input *in) {
    finding item = {FINDING_RED_FLIPPED, SEVERITY_ERROR, .degrees = map_red_flip_degrees(&in->map->statistics)};
    if (in->map->statistics.decoding.red_reversed)
        item.message =
            arena_format(in->pool,
                         "Its red channel is reversed, as %s, so its relief is lit from the wrong side, by up "
                         "to %.0f°.",
                         in->map->red.source, item.degrees);
    return item;
}

static finding judge_lean(const map_rule_input *in) {
    const dvec2 lean = in->map->statistics.lean;
    finding item = {FINDING_MAP_LEANS, SEVERITY_WARNING, .degrees = DEGREES_PER_RADIAN * atan(hypot(lean.x, lean.y))};
    if (item.degrees > LEAST_MAP_LEAN_DEGREES)
        item.message = arena_format(in->pool,
                                    "Its red and green centre on %.0f and %.0f, not 128, so the whole surface leans by "
                                    "%.1f°.",
                                    127.5 * (1 + lean.x), 127.5 * (1 + lean.y), item.degrees);
    return item;
}

static finding judge_damage(const map_rule_input *in) {
    const map_damage damage = in->map->damage;
    finding item = {FINDING_MAP_DAMAGED, SEVERITY_WARNING, .degrees = damage.degrees};
    if (damage.degrees < LEAST_DAMAGE_DEGREES)
        return item;
    if (damage.block_side)
        item.message = arena_format(in->pool,
                                    "Compression has left blocks of %d by %d texels in it, which put a typical normal "
                                    "at least %.1f° off.",
                                    damage.block_side, damage.block_side, item.degrees);
    else
        item.message =
            arena_format(in->pool, "It has only %d levels in a channel, which puts a typical normal %.1f° off.",
                         damage.levels, item.degrees);
    return item;
}

finding_set map_findings_add(const audited_map *map, bool is_in_gltf, finding_list *findings) {
    static finding (*const rules[])(const map_rule_input *) = {judge_content, judge_curve, judge_blue, judge_length,
                                                               judge_swap,    judge_red,   judge_lean, judge_damage};
    const map_rule_input in = {map, is_in_gltf, &findings->pool};
    const size_t rule_count = map->statistics.content == MAP_TANGENT_SPACE ? COUNT_OF(rules) : 1;
    finding_set found = 0;
    for (size_t i = 0; i < rule_count; i++) {
        finding item = rules[i](&in);
        item.where = map->where;
        if (!item.count)
            item.count = map->statistics.texels;
        if (item.message && findings_add(findings, item))
            found |= 1u << item.kind;
    }
    return found;
}

finding_set map_findings_add_undecided(const audited_map *map, finding_list *findings) {
    finding item = {FINDING_GREEN_UNDECIDED, SEVERITY_INFO, map->statistics.texels, .where = map->where};
    const double degrees = map_flip_degrees(&map->statistics, 1);
    item.message =
        degrees < 1
            ? "Its green channel is flat, so it cannot show which way it points, and that hardly matters."
            : arena_format(&findings->pool,
                           "%s show which way green points; the wrong way would turn its normals by up to %.0f°.",
                           map->uses.count ? "Neither its slopes nor the mesh's seams" : "Its slopes do not", degrees);
    item.fix = degrees < 1 ? "Nothing." : NULL;
    return findings_add(findings, item) ? 1u << item.kind : 0;
}
