/* A glTF animation at one moment, by appendix C of the specification. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "geometry/model/gltf_parts.h"

typedef struct {
    const float *times, *values;
    size_t key_count, width;
    bool step, cubic, is_rotation;
} key_frames;

/* Where quaternions are this close, sin(angle) is too small to divide by, and a straight line is as good. */
#define SLERP_LEAST_ANGLE 1e-6

static void blend_linearly(const key_frames *keys, const float *from, const float *to, double t, double *out) {
    double of_from = 1 - t, of_to = t;
    if (keys->is_rotation) {
        double dot = 0;
        for (size_t c = 0; c < 4; c++)
            dot += (double)from[c] * to[c];
        double angle = acos(fmin(fabs(dot), 1));
        if (angle > SLERP_LEAST_ANGLE) {
            of_from = sin(angle * (1 - t)) / sin(angle);
            of_to = sin(angle * t) / sin(angle);
        }
        of_to *= dot < 0 ? -1 : 1;
    }
    for (size_t c = 0; c < keys->width; c++)
        out[c] = of_from * from[c] + of_to * to[c];
}

/* A cubic key is three rows: the slope in, the value, and the slope out. */
static void sample_keys(const key_frames *keys, double time, double *out) {
    size_t key = 0, width = keys->width, stride = keys->cubic ? 3 * width : width;
    /* Times are stored in fp32, so a step at 0.1 s has come when 0.1 is asked for. */
    while (key + 1 < keys->key_count && keys->times[key + 1] <= (float)time)
        key++;
    const float *from = keys->values + key * stride + (keys->cubic ? width : 0);
    if (keys->step || key + 1 == keys->key_count || time <= keys->times[key]) {
        for (size_t c = 0; c < width; c++)
            out[c] = from[c];
        return;
    }
    const float *to = from + stride, *slope_out = from + width, *slope_in = to - width;
    double span = (double)keys->times[key + 1] - keys->times[key], t = (time - keys->times[key]) / span;
    if (!keys->cubic) {
        blend_linearly(keys, from, to, t, out);
        return;
    }
    double eased = t * t * (3 - 2 * t);
    for (size_t c = 0; c < width; c++)
        out[c] =
            (1 - eased) * from[c] + eased * to[c] + span * t * (1 - t) * ((1 - t) * slope_out[c] - t * slope_in[c]);
}

/* NULL for a path that moves no vertex. */
static double *animated_values(gltf_node_pose *node, const char *path, size_t *width) {
    *width = !strcmp(path, "weights") ? node->weight_count : !strcmp(path, "rotation") ? 4 : 3;
    if (!strcmp(path, "translation"))
        return node->translation;
    if (!strcmp(path, "rotation"))
        return node->rotation;
    if (!strcmp(path, "scale"))
        return node->scale;
    return !strcmp(path, "weights") && *width ? node->weights : NULL;
}

/* The node and the property that a channel drives, named outright or by KHR_animation_pointer. */
static size_t find_target(const json_t *target, const char **path) {
    const char *pointer = json_get_text(gltf_extension(target, "KHR_animation_pointer"), "pointer");
    if (!string_starts_with(pointer, "/nodes/")) {
        *path = json_get_text(target, "path");
        return gltf_whole(json_object_get(target, "node"), SIZE_MAX);
    }
    char *end;
    size_t node = strtoul(pointer + strlen("/nodes/"), &end, 10);
    *path = end + (*end == '/');
    return node;
}

static bool play_channel(gltf_file *file, const json_t *animation, const char *label, const json_t *channel,
                         gltf_node_pose *nodes) {
    const char *path;
    size_t node = find_target(json_object_get(channel, "target"), &path);
    if (node == SIZE_MAX)
        return true;
    const json_t *sampler = json_array_get(json_object_get(animation, "samplers"),
                                           gltf_whole(json_object_get(channel, "sampler"), SIZE_MAX));
    if (node >= json_array_size(gltf_list(file, "nodes")) || !sampler)
        return gltf_fault(file, "a channel of %s names a node or a sampler that is not there", label);
    const char *interpolation = json_get_text(sampler, "interpolation");
    key_frames keys = {.key_count = SIZE_MAX,
                       .step = !strcmp(interpolation, "STEP"),
                       .cubic = !strcmp(interpolation, "CUBICSPLINE"),
                       .is_rotation = !strcmp(path, "rotation")};
    if (!keys.step && !keys.cubic && interpolation[0] && strcmp(interpolation, "LINEAR") != 0)
        return gltf_fault(file, "%s has the unknown interpolation '%.40s'", label, interpolation);
    double *out = animated_values(&nodes[node], path, &keys.width);
    if (!out)
        return true;
    float *times = gltf_read_named(file, json_object_get(sampler, "input"), "the times", label, 1, &keys.key_count);
    size_t components = out == nodes[node].weights ? 1 : keys.width;
    size_t count = keys.key_count * (keys.cubic ? 3 : 1) * (keys.width / components);
    float *values =
        times ? gltf_read_named(file, json_object_get(sampler, "output"), path, label, components, &count) : NULL;
    keys.times = times;
    keys.values = values;
    if (values && keys.key_count)
        sample_keys(&keys, file->asset->pose->time, out);
    bool ok = values != NULL;
    free(times);
    free(values);
    return ok;
}

/* A name wins over an index. */
static size_t find_animation(const json_t *list, const char *wanted) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!strcmp(json_get_text(json_array_get(list, i), "name"), wanted))
            return i;
    return wanted[0] && !wanted[strspn(wanted, "0123456789")] ? strtoul(wanted, NULL, 10) : SIZE_MAX;
}

static bool refuse_animation(gltf_file *file, const json_t *list) {
    text names = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_get_text(json_array_get(list, i), "name");
        text_format(&names, name[0] ? "%s%zu ('%.60s')" : "%s%zu", i ? ", " : "", i, name);
    }
    error_write_at(file->err, file->at, "the model '%s' has no animation '%.200s'; it has %.1000s", file->asset->path,
                   file->asset->pose->animation, names.length ? names.chars : "none");
    free(names.chars);
    return false;
}

bool gltf_animate(gltf_file *file, gltf_node_pose *nodes) {
    const model_pose *pose = file->asset->pose;
    if (!pose || !pose->animation)
        return true;
    const json_t *list = gltf_list(file, "animations");
    size_t index = find_animation(list, pose->animation);
    const json_t *animation = json_array_get(list, index), *channels = json_object_get(animation, "channels");
    if (!animation)
        return refuse_animation(file, list);
    const char *label = model_label(file->asset, "animation", json_get_text(animation, "name"), index);
    for (size_t i = 0; i < json_array_size(channels); i++)
        if (!play_channel(file, animation, label, json_array_get(channels, i), nodes))
            return false;
    return true;
}
