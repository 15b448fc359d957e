/* The user's values for uniforms and attributes, matched with what their shaders declare. */
#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"
#include "draw/binder.h"
#include "input/assemble/private.h"
#include "input/scene/hills_image.h"

static const module *module_of(const assembly *a, size_t stage) {
    return a->stages[stage] ? a->stages[stage]->module : NULL;
}

static bool is_named(const shader_variable *variable, const char *name) {
    size_t length = strlen(variable->name);
    if (variable->spelled && !strcmp(variable->spelled, name))
        return true;
    return !strncmp(variable->name, name, length) &&
           (!name[length] || (name[length] == '[' && variable->kind == SCALAR_SAMPLER && variable->elements));
}

static const shader_variable *find_declared(const assembly *a, variable_storage storage, const char *name) {
    for (size_t stage = 0; stage < (storage == STORAGE_INPUT ? 1 : PROGRAM_COUNT); stage++) {
        const module *m = module_of(a, stage);
        for (size_t i = 0; m && i < m->variables.count; i++)
            if (m->variables.items[i].storage == storage && is_named(&m->variables.items[i], name))
                return &m->variables.items[i];
    }
    return NULL;
}

bool assembly_declares(const assembly *a, const char *uniform_name) {
    return find_declared(a, STORAGE_UNIFORM, uniform_name);
}

void assembly_list_uniforms(const assembly *a, string_list *names) {
    for (size_t stage = 0; stage < PROGRAM_COUNT; stage++) {
        const module *m = module_of(a, stage);
        for (size_t i = 0; m && i < m->variables.count; i++) {
            const shader_variable *v = &m->variables.items[i];
            if (v->storage == STORAGE_UNIFORM && assembly_builtin(a, v) == BUILTIN_NONE &&
                !string_starts_with(v->name, "norma"))
                LIST_ADD(*names, v->name);
        }
    }
}

image *assembly_read_image(assembly *a, const char *path, location at, error *err) {
    image *picture = strcmp(path, HILLS_NAME) != 0 ? image_read(path, at, err) : hills_create();
    LIST_ADD(a->images, picture);
    return picture;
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

static bool add_value(assembly *a, const named_value *value, const shader_variable *variable, error *err) {
    builtin which = assembly_builtin(a, variable);
    if (which != BUILTIN_NONE && !builtin_accepts_user_value(which))
        return error_at(err, value->at,
                        "norma supplies '%s' from the scene; set the shape, transform or camera instead", value->name);
    if (variable->kind == SCALAR_OTHER)
        return error_at(err, value->at, "norma cannot set '%s'; it knows 32-bit numbers and sampler2D", value->name);
    if (variable->kind == SCALAR_SAMPLER) {
        if (!value->image)
            return error_at(err, value->at, "'%s' is a sampler; give it {image: FILE}", value->name);
        const image *picture = assembly_read_image(a, value->image, value->at, err);
        if (picture && value->layers && picture->height % value->layers)
            return error_at(err, value->at, "an image %d pixels high cannot be cut into %d layers", picture->height,
                            value->layers);
        uniforms_add(&a->draw.values, (uniform){.name = value->name,
                                                .image = picture,
                                                .wrap = {value->wrap, value->wrap},
                                                .nearest = value->nearest,
                                                .layers = value->layers});
        return picture;
    }
    if (!check_numbers(value, variable, err))
        return false;
    double *numbers = ARENA_NEW(&a->pool, double, value->count);
    for (size_t i = 0; i < value->count; i++)
        numbers[i] = named_value_at(value, variable->rows, variable->columns, i);
    uniforms_add(&a->draw.values, (uniform){.name = variable->name, .numbers = numbers, .count = value->count});
    return true;
}

static bool report_undeclared(assembly *a, const named_value *value, variable_storage storage, messages *warnings,
                              error *err) {
    const char *kind = storage == STORAGE_INPUT ? "attribute" : "uniform";
    string_list unset = {0};
    for (size_t stage = 0; stage < PROGRAM_COUNT; stage++) {
        const module *m = module_of(a, stage);
        for (size_t i = 0; m && i < m->variables.count; i++) {
            const shader_variable *variable = &m->variables.items[i];
            if (variable->storage == storage && !uniforms_find(&a->draw.values, variable->name))
                LIST_ADD(unset, variable->name);
        }
    }
    const char *meant = suggest_nearest(value->name, unset.items, unset.count);
    free(unset.items);
    if (meant)
        return error_at(err, value->at, "the GLSL declares no %s '%s'; did you mean '%s'?", kind, value->name, meant);
    messages_add(warnings, "%s:%d: the GLSL of '%s' declares no %s '%s', so its value is not used", value->at.file,
                 value->at.line, a->spec->name, kind, value->name);
    return true;
}

static bool add_values(assembly *a, const named_values *values, variable_storage storage, messages *warnings,
                       error *err) {
    bool ok = true;
    for (const named_value *value = values->items; ok && value < values->items + values->count; value++)
        if (find_declared(a, storage, value->name))
            ok = add_value(a, value, find_declared(a, storage, value->name), err);
    for (const named_value *value = values->items; ok && value < values->items + values->count; value++)
        if (!find_declared(a, storage, value->name) && !value->optional)
            ok = report_undeclared(a, value, storage, warnings, err);
    return ok;
}

/* Objects may share a program, which would then remember the other's value. So initialisers are set like the rest. */
static void add_initialisers(assembly *a, const module *m) {
    tape *t = tape_create();
    ref *memory = trace_initial_memory(m, t);
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        if (v->storage != STORAGE_UNIFORM || !v->initialised || uniforms_find(&a->draw.values, v->name))
            continue;
        double *numbers = ARENA_NEW(&a->pool, double, v->count);
        for (size_t i = 0; i < v->count; i++)
            numbers[i] = binder_number(t, v, memory[v->offset + i]);
        uniforms_add(&a->draw.values, (uniform){.name = v->name, .numbers = numbers, .count = v->count});
    }
    free(memory);
    tape_destroy(t);
}

bool assembly_resolve_values(assembly *a, messages *warnings, error *err) {
    if (!add_values(a, &a->spec->uniforms, STORAGE_UNIFORM, warnings, err) ||
        !add_values(a, &a->spec->shader.attributes, STORAGE_INPUT, warnings, err))
        return false;
    for (size_t stage = 0; stage < PROGRAM_COUNT; stage++)
        if (module_of(a, stage))
            add_initialisers(a, module_of(a, stage));
    return true;
}
