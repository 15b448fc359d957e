/* A judgement in words: the causes that only the reference can see, the rest by diagnosis, and notes. */
#include "analysis/diagnose/diagnose.h"
#include "analysis/judge/private.h"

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

static bool follows_levels(const judge_opts *opts, const judgement *found) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    if (facts->basis != BASIS_SMOOTHED && facts->triangles_because != BECAUSE_OF_TERRACES)
        return false;
    likeness to_steps =
        facts->basis == BASIS_SMOOTHED
            ? likeness_to(opts, found, *facts->exact, 3)
            : likeness_to(opts, found, surface_fans(opts->surface)->at->normal, sizeof(fan_normal) / sizeof(float));
    return to_steps.size < MOST_SIZE_OF_STEPS && to_steps.correlation > LEAST_CORRELATION_WITH_STEPS;
}

static bool follows_stored_normals(const judge_opts *opts, const judgement *found) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    return facts->triangles_because == BECAUSE_NORMALS_ARE_WRONG &&
           likeness_to(opts, found, *facts->exact, 3).correlation > LEAST_CORRELATION_WITH_STORED;
}

static cause cause_of_stored_normals(const triangle_fit *stored, arena *pool) {
    const char *message = arena_format(
        pool, "The shader hands on the mesh's stored normals, and those are not its triangles'. %s", stored->finding);
    cause found =
        stored->is_opposed
            ? cause_in_words(CAUSE_INVERTED, message,
                             "Negate those normals, or reverse the winding, so that both face outward; `norma repair` "
                             "does it for a file.")
            : cause_in_words(CAUSE_STALE, message,
                             "Compute the mesh's normals again after moving its vertices, as three.js's "
                             "`computeVertexNormals()` does; `norma repair` does it for a file.");
    found.is_in_mesh = true;
    return found;
}

/* Adds a cause that the reference shows by itself, with no search. */
static void find_own_cause(const judge_opts *opts, const judgement *found, explanation *out) {
    if (found->allowance == ALLOWANCE_WEIGHTS && opts->strict) {
        cause ignored = cause_of(CAUSE_WEIGHTS_IGNORED);
        ignored.approximation = true;
        LIST_ADD(out->causes, ignored);
    }
    if (!found->is_fault || found->allowance || found->figures.invalid)
        return;
    if (follows_levels(opts, found))
        LIST_ADD(out->causes, cause_of(CAUSE_HEIGHTS_QUANTISED));
    else if (follows_stored_normals(opts, found))
        LIST_ADD(out->causes, cause_of_stored_normals(&surface_facts_of(opts->surface)->stored, &out->pool));
}

static const char *describe_footprint(footprint size) {
    if (size == FOOTPRINT_CELL)
        return "fit the triangles that are drawn, which are too coarse for its exact surface";
    if (size == FOOTPRINT_TEXEL)
        return "are right for differences over a texel of its height map";
    return "are right for differences over part of a cell; it has detail finer than its mesh";
}

static void note_allowance(const judge_opts *opts, const judgement *found, messages *notes) {
    const char *name = opts->draw->name;
    switch (found->allowance) {
    case ALLOWANCE_NONE: break;
    case ALLOWANCE_BLENDED:
        messages_add(notes,
                     "The fragment shader of '%s' interpolates exact vertex normals; the error between them "
                     "comes from a coarse mesh%s.",
                     name, draw_has_normal_map(opts->draw) ? " or map" : "");
        break;
    case ALLOWANCE_FACES:
        messages_add(notes, "'%s' is shaded flat: each pixel has its own triangle's normal.", name);
        break;
    case ALLOWANCE_FOOTPRINT:
        messages_add(notes, "The normals of '%s' %s.", name, describe_footprint(found->footprint));
        break;
    case ALLOWANCE_WEIGHTS:
        if (!opts->strict)
            messages_add(notes,
                         "The skinning of '%s' leaves out how its weights vary, as engines do on purpose. That "
                         "puts it %.1f° off on average and %.1f° at worst; `--strict` fails it.",
                         name, found->figures.sum / (double)found->figures.count, found->figures.max);
        break;
    }
}

static void note_reference(const judge_opts *opts, messages *notes) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    const char *name = opts->draw->name;
    if (facts->on_gl)
        messages_add(notes,
                     "The shape of '%s' depends on the driver's arithmetic, as a float hash does, so its exact "
                     "derivatives were run on GL, in fp32.",
                     name);
    else if (facts->triangles_because == BECAUSE_OF_STEPS)
        messages_add(notes,
                     "The heights of '%s' come by index or by cell, so the reference is the normal of its triangles.",
                     name);
    else if (facts->stored.is_error)
        messages_add(notes,
                     "The stored normals of '%s' do not fit its triangles, so the reference is the triangles' own.",
                     name);
    else if (facts->basis == BASIS_SMOOTHED || facts->triangles_because == BECAUSE_OF_TERRACES)
        messages_add(notes,
                     "The 8-bit height map of '%s' adds %.1f° of noise on average; the reference is for that map "
                     "without its steps.",
                     name, facts->level_noise);
}

/* What `audit` would only warn of. */
static void note_stored_normals(const judge_opts *opts, messages *notes) {
    const triangle_fit *stored = &surface_facts_of(opts->surface)->stored;
    if (stored->finding && !stored->is_error)
        messages_add(notes, "Some stored normals of '%s' are rough, as a scan's or a decimated mesh's may be. %s",
                     opts->draw->name, stored->finding);
    if (stored->has_bent_cards)
        messages_add(notes, "'%s' has cards whose normals are taken to be bent on purpose, as foliage's are.",
                     opts->draw->name);
}

/* For normals that are exact, but for a surface that the triangles cannot show. */
static void note_fine_detail(const judge_opts *opts, const judgement *found, messages *notes) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    if (found->is_fault || found->allowance || facts->basis || !draw_is_users(opts->draw) || !opts->by_user)
        return;
    const fan_normal *drawn = surface_fans(opts->surface)->at;
    size_t count = draw_vertex_count(opts->draw), outside = 0;
    for (size_t i = 0; i < count; i++)
        outside += !drawn[i].border && dvec3_dot(dvec3_load(drawn[i].normal), dvec3_load(facts->want[i])) <
                                           cos(fmin(drawn[i].spread + opts->tolerance, 180) / DEGREES_PER_RADIAN);
    if ((double)outside >= NOTABLE_SHARE * (double)count)
        messages_add(notes,
                     "'%s' has detail finer than its mesh: at %.0f%% of its vertices the normal is exact, but not "
                     "that of the triangles round it.",
                     opts->draw->name, 100 * (double)outside / (double)count);
}

static explanation diagnose_judgement(const judge_opts *opts, const judgement *found, bool has_cause) {
    const pixel_samples *pixels = found->pixels;
    const diagnose_input shown = {.draw = opts->draw,
                                  .surface = opts->surface,
                                  .cam = opts->cam,
                                  .seen = pixels ? pixels->seen : NULL,
                                  .part_starts = pixels ? pixels->part_starts : NULL,
                                  .measured = &found->set,
                                  .figures = &found->figures,
                                  .tolerance = opts->tolerance,
                                  .by_user = opts->by_user,
                                  .is_accounted_for = has_cause || found->allowance || !found->is_fault,
                                  .from_fragment_shader = pixels && pixels->from_fragment_shader};
    return found->figures.count ? diagnose(&shown) : (explanation){0};
}

void judge_explain(const judge_opts *opts, const judgement *found, explanation *out) {
    explanation own = {0};
    find_own_cause(opts, found, &own);
    explanation diagnosed = diagnose_judgement(opts, found, own.causes.count);
    explanation_take(&own, &diagnosed);
    if (found->is_fault && !found->allowance && !own.causes.count) /* a fault never passes for want of a name */
        LIST_ADD(own.causes, cause_of(CAUSE_UNKNOWN));
    const char *object = arena_format(&own.pool, "%s", opts->draw->name);
    for (size_t i = 0; i < own.causes.count; i++) {
        own.causes.items[i].object = object;
        if (own.causes.items[i].id == CAUSE_UNKNOWN && found->finding)
            own.causes.items[i].message = arena_format(&own.pool, "%s", found->finding);
        if (own.causes.items[i].either) /* apart from the alternatives of earlier objects */
            own.causes.items[i].either += 2 * (int)out->causes.count;
    }
    note_allowance(opts, found, &own.notes);
    note_reference(opts, &own.notes);
    note_stored_normals(opts, &own.notes);
    note_fine_detail(opts, found, &own.notes);
    explanation_take(out, &own);
}
