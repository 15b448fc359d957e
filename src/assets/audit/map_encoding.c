#include "assets/audit/map_encoding.h"

static finding judge_content(const map_statistics *statistics) {
    static const char *const messages[] = {
        [MAP_OBJECT_SPACE] = "Its normals do not gather round +Z: it looks like an object- or world-space map.",
        [MAP_GREY] = "It is grey, like a height map, and holds no normals.",
        [MAP_COLORS] = "Its pixels are not normals that gather round +Z: it looks like a colour image."};
    return (finding){FINDING_MAP_NOT_TANGENT_SPACE, SEVERITY_ERROR, statistics->texels,
                     .message = messages[statistics->content]};
}

static finding judge_encoding(const map_statistics *statistics, arena *pool) {
    finding item = {FINDING_MAP_NOT_UNIT, SEVERITY_WARNING, .count = statistics->texels};
    if (statistics->decoding.encoding == MAP_SRGB_ENCODED || statistics->decoding.encoding == MAP_SRGB_DECODED) {
        item = (finding){FINDING_MAP_SRGB, SEVERITY_ERROR, statistics->texels, .degrees = statistics->misread_degrees};
        item.message = arena_format(
            pool, "Its values were %s the sRGB curve, which tilts a typical normal by %.0f°.",
            statistics->decoding.encoding == MAP_SRGB_ENCODED ? "brightened by" : "darkened by undoing", item.degrees);
    } else if (statistics->decoding.encoding == MAP_TWO_CHANNEL) {
        item.message = "Its blue channel is empty, so it is right only for a shader that rebuilds z from x and y.";
        item.fix = "Store z in blue, unless the shader rebuilds it; glTF viewers do not.";
    } else if (statistics->off_unit > 0.2 || fabs(statistics->median_length - 1) > NEARLY_UNIT) {
        item.count = statistics->off_unit > 0.2 ? (size_t)(statistics->off_unit * (double)statistics->texels)
                                                : statistics->texels / 2;
        item.message =
            arena_format(pool, "Its normals have a median length of %.2f, and %.0f%% are more than %g from 1.",
                         statistics->median_length, 100 * statistics->off_unit, FAR_FROM_UNIT);
    }
    return item;
}

finding_set map_report(const map_statistics *statistics, finding_list *findings, const char *where) {
    finding item = statistics->content == MAP_TANGENT_SPACE ? judge_encoding(statistics, &findings->pool)
                                                            : judge_content(statistics);
    item.where = where;
    return item.message && findings_add(findings, item) ? 1u << item.kind : 0;
}
