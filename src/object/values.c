#include "object/values.h"

#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"
#include "object/builtin.h"
#include "tape/trace.h"

enum { UNIT_COUNT = 4 };

static const module *unit_module(const object *o, size_t index) {
    const program *unit = (const program *[UNIT_COUNT]){o->vertex, o->fragment, o->relief, o->paint}[index];
    return unit ? unit->module : NULL;
}

static bool is_named(const shader_variable *variable, const char *name) {
    size_t length = strlen(variable->name);
    return !strncmp(variable->name, name, length) &&
           (!name[length] || (name[length] == '[' && variable->kind == SCALAR_SAMPLER && variable->elements));
}

static const shader_variable *find_declared(const object *o, variable_storage storage, const char *name) {
    for (size_t unit = 0; unit < (storage == STORAGE_INPUT ? 1 : UNIT_COUNT); unit++) {
        const module *m = unit_module(o, unit);
        for (size_t i = 0; m && i < m->variables.count; i++)
            if (m->variables.items[i].storage == storage && is_named(&m->variables.items[i], name))
                return &m->variables.items[i];
    }
    return NULL;
}

bool object_declares(const object *o, const char *uniform_name) {
    return find_declared(o, STORAGE_UNIFORM, uniform_name);
}

void object_list_uniforms(const object *o, string_list *names) {
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        const module *m = unit_module(o, unit);
        for (size_t i = 0; m && i < m->variables.count; i++) {
            const shader_variable *v = &m->variables.items[i];
            if (v->storage == STORAGE_UNIFORM && builtin_of(o, v) == BUILTIN_NONE &&
                !string_starts_with(v->name, "norma"))
                LIST_ADD(*names, v->name);
        }
    }
}

image *values_read_image(object *o, const char *path, location at, error *err) {
    image *picture = image_read(path, at, err);
    LIST_ADD(o->images, picture);
    return picture;
}

char *values_sampler_name(const shader_variable *variable, size_t element) {
    return string_format(variable->elements ? "%s[%zu]" : "%s", variable->name, element);
}

char *values_missing_message(const object *o, const shader_variable *variable) {
    const char *name = variable->name;
    if (string_starts_with(name, "gl_"))
        return string_format("%s has no value between vertices, so the surface has no derivative; use position or uv",
                             name);
    if (variable->storage == STORAGE_INPUT && (variable->columns > 1 || variable->rows == 1))
        return string_format("the attribute '%s' has no value; give it a constant under 'attributes', or with --set "
                             "objects.0.shader.attributes.%s=VALUE",
                             name, name);
    if (variable->storage == STORAGE_INPUT)
        return string_format("the attribute '%s' has no value; bind it, as in --bind %s=position, or give it a "
                             "constant under 'attributes'",
                             name, name);
    if (builtin_of(o, variable) == BUILTIN_NORMAL_MAP)
        return string_format("the sampler '%s' has no image; give the object a 'normal_map'", name);
    if (variable->kind == SCALAR_SAMPLER)
        return string_format("the sampler '%s' has no image; give it {image: FILE} under 'uniforms' or with -u", name);
    if (object_has_shader(o) && variable->columns > 2)
        return string_format("the uniform '%s' has no value; bind it, as in --bind %s=modelMatrix, or set it with -u",
                             name, name);
    return string_format("the uniform '%s' has no value; set it under 'uniforms', or with -u %s=VALUE", name, name);
}

static bool check_numbers(const named_value *value, const shader_variable *variable, error *err) {
    size_t each = variable->rows * variable->columns;
    if (value->image || !value->count || value->count > variable->count || value->count % each)
        return error_at(err, value->at, "'%s' takes %zu number%s, as the shader declares it, but is given %zu",
                        value->name, variable->count, variable->count == 1 ? "" : "s", value->count);
    for (size_t i = 0; i < value->count; i++) {
        double number = value->numbers[i], least = variable->kind == SCALAR_INT ? INT32_MIN : 0;
        double most = variable->kind == SCALAR_INT ? INT32_MAX : variable->kind == SCALAR_UINT ? UINT32_MAX : 1;
        if (variable->kind != SCALAR_FLOAT && (number != floor(number) || number < least || number > most))
            return error_at(err, value->at, "'%s' takes whole numbers from %.0f to %.0f, not %g", value->name, least,
                            most, number);
    }
    return true;
}

static bool add_value(object *o, const named_value *value, const shader_variable *variable, error *err) {
    builtin which = builtin_of(o, variable);
    if (which != BUILTIN_NONE && which != BUILTIN_NORMAL_MAP)
        return error_at(err, value->at,
                        "norma supplies '%s' from the scene; set the shape, transform or camera instead", value->name);
    if (variable->kind == SCALAR_OTHER)
        return error_at(err, value->at, "norma cannot set '%s'; it knows 32-bit numbers and sampler2D", value->name);
    if (variable->kind == SCALAR_SAMPLER) {
        if (!value->image)
            return error_at(err, value->at, "'%s' is a sampler; give it {image: FILE}", value->name);
        const image *picture = values_read_image(o, value->image, value->at, err);
        uniforms_add_image(&o->values, value->name, picture, (const image_wrap[]){value->wrap, value->wrap});
        return picture;
    }
    if (!check_numbers(value, variable, err))
        return false;
    /* A matrix written as a list of lists is in rows, like a transform's. */
    size_t rows = variable->rows, columns = variable->columns, each = rows * columns;
    double *numbers = ARENA_NEW(&o->pool, double, value->count);
    for (size_t i = 0; i < value->count; i++)
        numbers[i] = value->numbers[value->nested ? i / each * each + i % rows * columns + i % each / rows : i];
    uniforms_add(&o->values, (uniform){.name = value->name, .numbers = numbers, .count = value->count});
    return true;
}

static bool report_undeclared(object *o, const named_value *value, variable_storage storage, json_t *warnings,
                              error *err) {
    const char *kind = storage == STORAGE_INPUT ? "attribute" : "uniform";
    string_list unset = {0};
    for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
        const module *m = unit_module(o, unit);
        for (size_t i = 0; m && i < m->variables.count; i++) {
            const shader_variable *variable = &m->variables.items[i];
            if (variable->storage == storage && !uniforms_find(&o->values, variable->name))
                LIST_ADD(unset, variable->name);
        }
    }
    const char *meant = suggest_nearest(value->name, unset.items, unset.count);
    free(unset.items);
    if (meant)
        return error_at(err, value->at, "the GLSL declares no %s '%s'; did you mean '%s'?", kind, value->name, meant);
    json_array_append_new(warnings, json_format("%s:%d: the GLSL of '%s' declares no %s '%s', so its value is not used",
                                                value->at.file, value->at.line, o->spec->name, kind, value->name));
    return true;
}

static bool add_values(object *o, const named_values *values, variable_storage storage, json_t *warnings, error *err) {
    bool ok = true;
    for (const named_value *value = values->items; ok && value < values->items + values->count; value++)
        if (find_declared(o, storage, value->name))
            ok = add_value(o, value, find_declared(o, storage, value->name), err);
    for (const named_value *value = values->items; ok && value < values->items + values->count; value++)
        if (!find_declared(o, storage, value->name) && !value->optional)
            ok = report_undeclared(o, value, storage, warnings, err);
    return ok;
}

/* Objects may share a program, which would then remember the other's value. So initialisers are set like the rest. */
static void add_initialisers(object *o, const module *m) {
    tape *t = tape_create();
    ref *memory = trace_initial_memory(m, t);
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        if (v->storage != STORAGE_UNIFORM || !v->initialised || uniforms_find(&o->values, v->name))
            continue;
        double *numbers = ARENA_NEW(&o->pool, double, v->count);
        for (size_t i = 0; i < v->count; i++) {
            word bits = {.u = tape_at(t, memory[v->offset + i])->detail};
            numbers[i] = v->kind == SCALAR_FLOAT ? (double)bits.f : v->kind == SCALAR_INT ? (double)bits.i : bits.u;
        }
        uniforms_add(&o->values, (uniform){.name = v->name, .numbers = numbers, .count = v->count});
    }
    free(memory);
    tape_destroy(t);
}

bool values_resolve(object *o, json_t *warnings, error *err) {
    if (!add_values(o, &o->spec->uniforms, STORAGE_UNIFORM, warnings, err) ||
        !add_values(o, &o->spec->shader.attributes, STORAGE_INPUT, warnings, err))
        return false;
    for (size_t unit = 0; unit < UNIT_COUNT; unit++)
        if (unit_module(o, unit))
            add_initialisers(o, unit_module(o, unit));
    return true;
}
