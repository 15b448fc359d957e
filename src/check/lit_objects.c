#include "check/lit_objects.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/roles.h"
#include "check/patched_call.h"
#include "draw/roles/stand_ins.h"

/* Whether the colour is 0.5 n + 0.5 for a unit n. A shader that writes that may well use dot() on the way. */
static bool colour_is_normal(const roles *found) {
    const sampling *s = &found->sampling;
    if (found->vectors.colours.count < 3)
        return false;
    float *colours =
        pipeline_at_pixels(&found->pipeline, found->vectors.colours.items, 3, s->sites, s->count, PIXEL_AT_CENTRE);
    size_t units = 0;
    for (size_t i = 0; i < s->count; i++)
        units += fabs(2 * dvec3_distance(dvec3_load(colours + 3 * i), (dvec3){0.5, 0.5, 0.5}) - 1) < UNIT_SLACK;
    free(colours);
    return (double)units >= UNIT_SHARE * (double)s->count;
}

/* Takes over the call. NULL unless it lights with a normal that can be judged. */
static roles *add_call(lit_objects *all, call_of_draw *made, const char *name) {
    roles *found = roles_find(&made->call, &(error){0});
    /* With no fragment shader there is no colour to judge, so any normal that an output is made of will do. */
    const bool lights = found && found->candidate_count && (found->normals.count || made->call.shows_all_outputs) &&
                        !colour_is_normal(found);
    LIST_ADD(all->calls, (object_call){made, found, name, lights});
    return lights ? found : NULL;
}

/* The scene knows its map's convention, from its own words or from the texels. */
static void declare_convention(lit_objects *all, const draw *d, size_t part, const call_of_draw *made) {
    const normal_map map = draw_given_map(d, part);
    if (!map.image || map.object_space)
        return;
    const map_convention convention = draw_map_convention(d, part);
    if (made->turned_map)
        known_maps_declare(&all->maps, made->turned_map, map_opposite(convention));
    else
        known_maps_declare(&all->maps, map.image, convention);
}

/* The place of the candidate that a captured call would be reported by. */
static bool choose_candidate(lit_objects *all, roles *found, const call_check_request *like, size_t *chosen,
                             error *err) {
    call_check_request asked = *like;
    asked.found = found;
    asked.maps = &all->maps;
    call_check checked;
    const bool ok = check_call(&asked, &checked, err);
    *chosen = ok ? (size_t)(checked.chosen->candidate - found->candidates) : 0;
    call_check_free(&checked);
    return ok;
}

/* What takes a normal to the world, from the space that the call's clip coordinates are taken to. */
static dmat3 normal_to_world(const roles *found, dmat3 from_clip, const camera *cam) {
    const matrix4 whole = matrix4_mul(camera_projection(cam), matrix4_from_affine(camera_view(cam)));
    const bool perspective = found->sampling.perspective;
    const dmat3 world_to_clip = {clip_coordinates(whole.m[0], perspective), clip_coordinates(whole.m[1], perspective),
                                 clip_coordinates(whole.m[2], perspective)};
    return dmat3_transpose(dmat3_mul(from_clip, world_to_clip));
}

/* Each part has its own map. */
static bool add_parts(lit_objects *all, const draw *d, const camera *cam, lit_part whole, error *err) {
    const size_t count = d->base->mesh->part_count;
    for (lit_part own = whole; own.part < count; own.part++) {
        if (count > 1) {
            call_of_draw *made = call_of_part(d, cam, own.part);
            declare_convention(all, d, own.part, made);
            own.found = add_call(all, made, d->name);
        }
        if (!own.found)
            return error_at(err, d->at,
                            "the normal that lights material %zu of '%s' cannot be found; write it out as the "
                            "colour, under #ifdef NORMA",
                            own.part + 1, d->name);
        own.to_world = normal_to_world(own.found, own.found->spaces.items[own.found->lit.space].from_clip, cam);
        LIST_ADD(all->parts, own);
    }
    return true;
}

/* The traced shaders give it, under this camera, so that it is the same from any other. */
static const draw *bind_lit_normal(lit_objects *all, const draw *d, const camera *cam, lit_part whole) {
    draw *bound = ARENA_NEW(&all->pool, draw, 1);
    *bound = *d;
    bound->fragment = NULL; /* GL does not run it, so its uniforms need no values */
    bound->detail.maps_are_shaders_own = true;
    bound->detail.relief = NULL;
    normal_binding *normal = &bound->bindings.normal;
    *normal = bind_normal(whole.found, whole.bound, NULL);
    normal->to_space = dmat3_mul(normal_to_world(whole.found, whole.bound->from_clip, cam), normal->to_space);
    return bound;
}

/* The calls borrow the baked map, so it must outlive the frame. */
static bool take_baked_map(lit_objects *all, evaluated_draw *evaluated, gl_context *gl, error *err) {
    if (!evaluated_draw_place(evaluated, gl, err))
        return false;
    LIST_ADD(all->baked, evaluated->baked);
    evaluated->baked = NULL;
    return true;
}

static bool add_object(lit_objects *all, evaluated_frame *frame, size_t index, const call_check_request *like,
                       error *err) {
    const draw *d = frame->draws[index].draw;
    call_of_draw *made = call_of_whole_draw(d, &frame->camera);
    roles *found = add_call(all, made, d->name);
    if (!found)
        return d->fragment ||
               error_at(err, d->at, "no normal of '%s' meets a light; name the output to judge", d->name);
    if (d->detail.bake) {
        roles_destroy(found);
        call_of_draw_destroy(made);
        all->calls.count--;
        return take_baked_map(all, &frame->draws[index], like->gl, err) && add_object(all, frame, index, like, err);
    }
    const char *unknown = stand_ins_find_decisive(found, &made->stand_ins);
    if (unknown)
        return error_at(
            err, source_line(&d->fragment->source, 1).at,
            "the normal that this lights with rests on '%s', which has no value; set it under 'uniforms', or with -u",
            unknown);
    declare_convention(all, d, 0, made);
    call_check_request asked = *like;
    asked.name = d->name;
    size_t chosen;
    if (!choose_candidate(all, found, &asked, &chosen, err))
        return false;
    const lit_part whole = {.draw = index, .found = found, .bound = &found->candidates[chosen]};
    all->draws[index] = bind_lit_normal(all, d, &frame->camera, whole);
    return add_parts(all, d, &frame->camera, whole, err);
}

bool lit_objects_find(lit_objects *out, evaluated_frame *frame, const draw *const *given,
                      const call_check_request *like, error *err) {
    out->draws = NEW(const draw *, frame->draw_count);
    for (size_t i = 0; i < frame->draw_count; i++) {
        out->draws[i] = given[i];
        if (draw_may_light(given[i]) && !add_object(out, frame, i, like, err))
            return false;
    }
    return true;
}

typedef struct {
    lit_objects *all;
    call_check_request like;
} other_objects;

static bool harms_any(void *context, const source_patch *changes, error *why) {
    other_objects *others = context;
    bool is_harmed = false;
    for (size_t i = 0; i < others->all->calls.count && !is_harmed; i++) {
        others->like.found = others->all->calls.items[i].found;
        others->like.name = others->all->calls.items[i].name;
        is_harmed = !others->like.found || !others->like.found->candidate_count ||
                    patched_call_is_harmed(&others->like, changes);
    }
    if (is_harmed)
        error_write(why, ERR_INPUT, "would break %s", others->like.name);
    return is_harmed;
}

bool lit_objects_mend(lit_objects *all, const call_check_request *like, call_mend_request how, check_result *result,
                      error *err) {
    other_objects others = {all, *like};
    others.like.maps = &all->maps;
    how.scope.harms_others = harms_any;
    how.scope.context = &others;
    const explanation *said = &result->variants.items[result->variants.count - 1].explained;
    const char *object = said->causes.count ? said->causes.items[0].object : NULL;
    bool ok = true;
    for (size_t i = all->calls.count; object && ok && !result->has_suspects && i--;) {
        const object_call *own = &all->calls.items[i];
        if (strcmp(own->name, object) != 0 || !own->lights)
            continue;
        call_check_request asked = others.like;
        asked.found = own->found;
        asked.name = own->name;
        call_check checked;
        ok = check_call(&asked, &checked, err) &&
             (checked.chosen->done.result.status != VERDICT_FAIL || mend_call(&asked, &checked, &how, result, err));
        call_check_free(&checked);
    }
    return ok;
}

void lit_objects_free(lit_objects *all) {
    for (size_t i = 0; i < all->calls.count; i++) {
        roles_destroy(all->calls.items[i].found);
        call_of_draw_destroy(all->calls.items[i].made);
    }
    for (size_t i = 0; i < all->baked.count; i++)
        image_destroy(all->baked.items[i]);
    free((void *)all->draws);
    free(all->parts.items);
    free(all->calls.items);
    free((void *)all->baked.items);
    known_maps_free(&all->maps);
    arena_free(&all->pool);
    *all = (lit_objects){0};
}
