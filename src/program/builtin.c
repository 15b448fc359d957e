#include "program/builtin.h"

#include <string.h>

#define BUILTIN_NAME(id, name, type) name,
#define BUILTIN_TYPE(id, name, type) type,
const char *const builtin_names[BUILTIN_NONE] = {BUILTINS(BUILTIN_NAME)};
const char *const builtin_types[BUILTIN_NONE] = {BUILTINS(BUILTIN_TYPE)};

static builtin find(const char *name) {
    builtin which = 0;
    while (which < BUILTIN_NONE && strcmp(name, builtin_names[which]) != 0)
        which++;
    return which;
}

bool builtin_is_bound_as(const char *name, const char *bound) {
    const char *dot = strrchr(name, '.');
    return !strcmp(name, bound) || (dot && !strcmp(dot + 1, bound));
}

builtin builtin_named(named_texts binds, const char *name) {
    for (size_t i = 0; i < binds.count; i++)
        if (builtin_is_bound_as(name, binds.items[i].name))
            return find(binds.items[i].value);
    return find(name);
}
