/* A judgement in words: the causes that only the reference can see, the rest by diagnosis, and notes. */
#include "diagnose/diagnose.h"
#include "judge/private.h"

/* Of the vertices, for a note to be worth reading. */
#define NOTABLE_SHARE 0.05

static size_t vertex_of(const judge_opts *opts, const judgement *found, size_t sample) {
    if (!found->pixels)
        return sample;
    const mesh_sample *seen = &found->pixels->seen[sample];
    size_t nearest = 1 - seen->second - seen->third >= fmaxf(seen->second, seen->third) ? 0
                     : seen->second >= seen->third                                      ? 1
                                                                                        : 2;
    return opts->draw->base->mesh->indices[3 * (size_t)seen->triangle + nearest];
}

/* How the errors compare with the way from the reference to other normals: 1 and 1 if they are just those. */
typedef struct {
    double size, correlation;
} likeness;

static likeness likeness_to(const judge_opts *opts, const judgement *found, const float *other, size_t stride) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    double errors = 0, ways = 0, product = 0;
    for (size_t i = 0; i < found->set.count; i++) {
        size_t vertex = vertex_of(opts, found, i);
        dvec3 off = dvec3_sub(dvec3_normalize(dvec3_load(found->set.got[i])), dvec3_load(found->set.want[i]));
        dvec3 way = dvec3_sub(dvec3_load(other + vertex * stride), dvec3_load(facts->want[vertex]));
        if (!dvec3_is_finite(off) || !dvec3_is_finite(way))
            continue;
        errors += dvec3_dot(off, off);
        ways += dvec3_dot(way, way);
        product += dvec3_dot(off, way);
    }
    return (likeness){sqrt(errors / ways), product / sqrt(errors * ways)};
}

/* Any stencil takes up only part of the levels' noise, and never much more than all of it. */
static bool follows_levels(const judge_opts *opts, const judgement *found) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    if (facts->basis != BASIS_SMOOTHED && facts->basis != BASIS_TERRACED)
        return false;
    likeness to_steps =
        facts->basis == BASIS_SMOOTHED
            ? likeness_to(opts, found, *facts->exact, 3)
            : likeness_to(opts, found, surface_fans(opts->surface)->at->normal, sizeof(drawn_fan) / sizeof(float));
    return to_steps.size < 1.5 && to_steps.correlation > 0.5;
}

static bool follows_stored_normals(const judge_opts *opts, const judgement *found) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    return facts->basis == BASIS_MISFIT_NORMALS && likeness_to(opts, found, *facts->exact, 3).correlation > 0.95;
}

static json_t *find_own_cause(const judge_opts *opts, const judgement *found) {
    if (found->excuse == EXCUSE_WEIGHTS && opts->strict) {
        json_t *entry = cause_to_json(CAUSE_WEIGHTS_IGNORED, NAN, NULL, NULL);
        json_object_set_new(entry, "approximation", json_true());
        return entry;
    }
    if (!found->is_fault || found->excuse || found->figures.invalid)
        return NULL;
    if (follows_levels(opts, found))
        return cause_to_json(CAUSE_HEIGHTS_QUANTISED, NAN, NULL, NULL);
    if (follows_stored_normals(opts, found))
        return cause_to_json(CAUSE_STALE, NAN,
                             "The shader hands on the mesh's stored normals, and those are not its triangles'.",
                             "Compute the mesh's normals again after moving its vertices, as three.js's "
                             "`computeVertexNormals()` does; `norma repair` does it for a file.");
    return NULL;
}

static json_t *describe_excuse(const judge_opts *opts, const judgement *found) {
    const char *name = opts->draw->name;
    switch (found->excuse) {
    case EXCUSE_BLENDED:
        return json_format("The fragment shader of '%s' interpolates exact vertex normals; the error between them "
                           "comes from a coarse mesh%s.",
                           name, draw_has_normal_map(opts->draw) ? " or map" : "");
    case EXCUSE_DIFFERENCES:
        return json_format(
            "'%s' has detail finer than its mesh. Its normals are right for differences over part of a cell.", name);
    case EXCUSE_TEXELS:
        return json_format("The height map of '%s' is no finer than its mesh, so its surface has facets. Its normals "
                           "smooth over them.",
                           name);
    case EXCUSE_FACES: return json_format("'%s' is shaded flat: each pixel has its own triangle's normal.", name);
    case EXCUSE_TRIANGLES:
        return json_format(
            "The mesh of '%s' is too coarse for its exact surface. Its normals fit the triangles that are drawn.",
            name);
    case EXCUSE_WEIGHTS:
        return opts->strict
                   ? NULL
                   : json_format("The skinning of '%s' leaves out how its weights vary, as engines do on purpose. That "
                                 "puts it %.1f° off on average and %.1f° at worst; `--strict` fails it.",
                                 name, found->figures.sum / (double)found->figures.count, found->figures.max);
    default: return NULL;
    }
}

static json_t *describe_reference(const judge_opts *opts) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    const char *name = opts->draw->name;
    if (facts->on_gl)
        return json_format("The shape of '%s' depends on the driver's arithmetic, as a float hash does, so its exact "
                           "derivatives were run on GL, in fp32.",
                           name);
    if (facts->basis == BASIS_STEPPED)
        return json_format(
            "The heights of '%s' come by index or by cell, so the reference is the normal of its triangles.", name);
    if (facts->basis == BASIS_MISFIT_NORMALS)
        return json_format(
            "The stored normals of '%s' do not fit its triangles, so the reference is the triangles' own.", name);
    if (facts->basis == BASIS_SMOOTHED || facts->basis == BASIS_TERRACED)
        return json_format("The 8-bit height map of '%s' adds %.1f° of noise on average; the reference is for that map "
                           "without its steps.",
                           name, facts->level_noise);
    return NULL;
}

/* For normals that are exact, but for a surface that the triangles cannot show. */
static json_t *describe_fine_detail(const judge_opts *opts, const judgement *found) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    if (found->is_fault || found->excuse || facts->basis || !draw_is_users(opts->draw) || !opts->by_user)
        return NULL;
    const drawn_fan *drawn = surface_fans(opts->surface)->at;
    size_t count = draw_vertex_count(opts->draw), outside = 0;
    for (size_t i = 0; i < count; i++)
        outside += !drawn[i].border && dvec3_dot(dvec3_load(drawn[i].normal), dvec3_load(facts->want[i])) <
                                           cos(fmin(drawn[i].spread + opts->tolerance, 180) / DEGREES_PER_RADIAN);
    if ((double)outside < NOTABLE_SHARE * (double)count)
        return NULL;
    return json_format("'%s' has detail finer than its mesh: at %.0f%% of its vertices the normal is exact, but not "
                       "that of the triangles round it.",
                       opts->draw->name, 100 * (double)outside / (double)count);
}

void judge_explain(const judge_opts *opts, const judgement *found, json_t *causes, json_t *notes) {
    const pixel_samples *pixels = found->pixels;
    json_t *own = find_own_cause(opts, found);
    const evidence shown = {.draw = opts->draw,
                            .surface = opts->surface,
                            .lens = opts->lens,
                            .seen = pixels ? pixels->seen : NULL,
                            .part_starts = pixels ? pixels->part_starts : NULL,
                            .measured = &found->set,
                            .figures = &found->figures,
                            .tolerance = opts->tolerance,
                            .by_user = opts->by_user,
                            .excused = own || found->excuse || !found->is_fault,
                            .from_fragment_shader = pixels && pixels->from_fragment_shader};
    json_t *named = found->figures.count ? diagnose(&shown, notes) : json_array();
    if (own)
        json_array_insert_new(named, 0, own);
    else if (found->is_fault && !found->excuse && !json_array_size(named)) /* a fault never passes for want of a name */
        json_array_append_new(named, cause_to_json(CAUSE_UNKNOWN, NAN, NULL, NULL));
    for (size_t i = 0; i < json_array_size(named); i++) {
        json_t *entry = json_array_get(named, i), *either = json_object_get(entry, "either");
        json_object_set_new(entry, "object", json_text(opts->draw->name));
        if (either) /* apart from those of other objects */
            json_integer_set(either, json_integer_value(either) + 2 * (json_int_t)json_array_size(causes));
    }
    json_array_extend(causes, named);
    json_decref(named);
    json_t *sentences[] = {describe_excuse(opts, found), describe_reference(opts), describe_fine_detail(opts, found)};
    for (size_t i = 0; i < COUNT_OF(sentences); i++)
        if (sentences[i])
            json_array_append_new(notes, sentences[i]);
}
