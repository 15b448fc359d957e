#include "check/mend_scene.h"

#include <string.h>

#include "analysis/mend/mend.h"
#include "input/assemble/assemble.h"

typedef struct {
    mend_request request;
    assembly *owners[MOST_VARIANTS]; /* of its draws */
    const scene_overrides *overrides;
} scene_mending;

/* The first object with a cause, or the only one; NULL if neither. */
static const char *object_at_fault(const variant_result *variant) {
    if (variant->explained.causes.count)
        return variant->explained.causes.items[0].object;
    return variant->object_count == 1 ? variant->objects[0].name : NULL;
}

static const object_spec *find_object(const setting *among, const char *name) {
    for (size_t i = 0; i < among->object_count; i++)
        if (!strcmp(among->objects[i].name, name))
            return &among->objects[i];
    return NULL;
}

static bool is_users_method(method_kind kind) { return kind == METHOD_SHADER || kind == METHOD_ANALYTIC; }

static bool needs_picture(const draw *d, const variant_spec *spec) {
    for (size_t i = 0; i < spec->expectation_count; i++)
        if (!spec->expectations[i].cause && strcmp(spec->expectations[i].group, "vertex") != 0)
            return true;
    return draw_normal_is_color(d) || draw_has_detail(d);
}

static judged_draw by_itself(const draw *d, const variant_spec *spec) {
    judged_draw alone = {d, spec->setting->frame, *spec};
    alone.variant.shadows = SHADOWS_NONE;
    if (!needs_picture(d, spec)) {
        alone.frame.camera.aspect = (double)alone.frame.width / alone.frame.height;
        alone.frame.width = alone.frame.height = 0;
    }
    if (spec->setting->object_count > 1 || !spec->expectation_count) { /* the scene's figures are of all its objects */
        alone.variant.expectations = &expect_no_cause;
        alone.variant.expectation_count = 1;
    }
    return alone;
}

/* It is left out unless the object's normals are its author's own. */
static void add_variant(scene_mending *m, const variant_spec *spec, const char *object_name) {
    const object_spec *object = find_object(spec->setting, object_name);
    method_kind kind = spec->method.kind;
    if (!object || m->request.count == MOST_VARIANTS || (kind != METHOD_DEFAULT && !is_users_method(kind)))
        return;
    assembly *made = assemble(object, m->overrides, NULL, &(error){0});
    if (!made || !method_choose(assembly_draw(made), &spec->method, true, &kind, &(error){0}) ||
        !is_users_method(kind)) {
        assembly_destroy(made);
        return;
    }
    m->owners[m->request.count] = made;
    m->request.variants[m->request.count++] = by_itself(assembly_draw(made), spec);
}

bool mend_scene(const check_request *request, const scene *read, gl_context *gl, check_result *result, error *err) {
    scene_mending m = {
        .request = {.gl = gl, .standard.strict = request->strict, .out = request->out, .apply = request->fix},
        .overrides = &request->overrides};
    m.request.scope.kept_files = request->kept_files;
    m.request.shape_is_guessed = request->shape_is_guessed;
    m.request.suits_any_shape = request->suits_any_shape;
    const variant_result *variants = result->variants.items;
    const char *object = NULL;
    for (size_t i = 0; i < read->variant_count; i++) {
        if (variants[i].status != VERDICT_FAIL || explanation_blames_mesh(&variants[i].explained))
            continue;
        if (!m.request.count)
            object = object_at_fault(&variants[i]);
        if (object)
            add_variant(&m, &read->variants[i], object);
    }
    if (!m.request.count)
        return true;
    /* What was right must stay so. One that passes with a cause is meant to be wrong. */
    for (size_t i = 0; i < read->variant_count; i++)
        if (variants[i].status == VERDICT_PASS && !variants[i].explained.causes.count)
            add_variant(&m, &read->variants[i], object);
    bool ok = mend_result(&m.request, result, err);
    for (size_t i = 0; i < m.request.count; i++)
        assembly_destroy(m.owners[i]);
    return ok;
}
