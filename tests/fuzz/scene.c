/* The input is a scene file. */
#include "input/scene/scene.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    arena pool = {0};
    error err = {0};
    const scene *read = scene_parse((const char *)bytes, size, "scene.yaml", &(scene_overrides){0}, &pool, &err);
    require_outcome(read, &err);
    for (size_t i = 0; read && i < read->variant_count; i++)
        assert(read->variants[i].setting->object_count && read->variants[i].tolerance >= 0);
    for (size_t i = 0; read && i < read->figure.column_count; i++)
        assert(read->figure.columns[i] < read->variant_count);
    arena_free(&pool);
    return 0;
}
