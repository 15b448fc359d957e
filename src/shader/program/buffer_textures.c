/* `mesh.corners[i].normal` becomes `vertexBuffer0Load1(0 + 16 + 32 * int(i) + 12)`: each step of the access adds to an
 * offset in bytes, and a function for the type that it ends at fetches that type's scalars from there. */
#include "shader/program/buffer_textures.h"

#include <stdlib.h>

/* Of one value that is loaded whole. */
enum { MOST_LOADED_SCALARS = 4096 };

typedef struct {
    token_editor *glsl;
    const translated_block *block;
    buffer_texture texture;
    LIST(const buffer_type *) loaded;
    text functions;
    location at;
    error *err;
} buffer_rewriter;

static void write_type(text *out, const buffer_type *type) {
    const buffer_type *inner = type;
    while (inner->element)
        inner = inner->element;
    const numbers_layout *n = &inner->numbers;
    if (inner->members)
        text_add(out, inner->name);
    else if (n->columns > 1)
        text_format(out, "mat%ux%u", n->columns, n->rows);
    else if (n->rows > 1)
        text_format(out, "%svec%u", n->kind == SCALAR_FLOAT ? "" : n->kind == SCALAR_INT ? "i" : "u", n->rows);
    else
        text_add(out, n->kind == SCALAR_FLOAT ? "float" : n->kind == SCALAR_INT ? "int" : "uint");
    for (; type->element; type = type->element)
        text_format(out, "[%u]", type->length);
}

static void write_scalar(text *out, const char *texture, const numbers_layout *n, size_t offset) {
    const bool is_whole = n->scalar_bytes == sizeof(uint32_t);
    char *bits = is_whole ? string_format("%sWord(at + %zu)", texture, offset)
                          : string_format("%sWord(at + %zu) >> (8 * ((at + %zu) & 3))", texture, offset, offset);
    const char *type = n->kind == SCALAR_INT ? "int" : "uint";
    if (n->kind == SCALAR_FLOAT)
        text_format(out, is_whole ? "uintBitsToFloat(%s)" : "unpackHalf2x16(%s).x", bits);
    else if (is_whole)
        text_format(out, "%s(%s)", type, bits);
    else
        text_format(out, "bitfieldExtract(%s(%s), 0, %u)", type, bits, 8 * n->scalar_bytes);
    free(bits);
}

/* False if it holds what GL's shaders cannot, such as a double. */
static bool write_value(text *out, const char *texture, const buffer_type *type, size_t offset) {
    const numbers_layout *n = &type->numbers;
    const size_t parts = type->element ? type->length : type->members ? type->member_count : n->rows * n->columns;
    bool ok = type->element || type->members || n->kind != SCALAR_OTHER;
    write_type(out, type);
    for (size_t i = 0; ok && i < parts; i++) {
        text_add(out, i ? ", " : "(");
        if (type->element)
            ok = write_value(out, texture, type->element, offset + i * type->stride);
        else if (type->members)
            ok = write_value(out, texture, type->members[i].type, offset + type->members[i].offset);
        else
            write_scalar(out, texture, n, offset + i / n->rows * n->column_step + i % n->rows * n->row_step);
    }
    text_add(out, ")");
    return ok;
}

/* NULL on failure. */
static const char *loader_of(buffer_rewriter *r, const buffer_type *type) {
    size_t number = 0;
    while (number < r->loaded.count && r->loaded.items[number] != type)
        number++;
    const char *name = arena_format(&r->glsl->pool, "%sLoad%zu", r->texture.name, number);
    if (number < r->loaded.count)
        return name;
    LIST_ADD(r->loaded, type);
    write_type(&r->functions, type);
    text_format(&r->functions, " %s(int at) { return ", name);
    const bool ok = type->scalar_count <= MOST_LOADED_SCALARS && write_value(&r->functions, r->texture.name, type, 0);
    text_add(&r->functions, "; }\n");
    if (!ok)
        error_write_at(r->err, r->at, "it reads a whole array, or numbers of 64 bits, from the storage buffer '%s'",
                       r->block->block);
    return ok ? name : NULL;
}

static const buffer_member *member_named(const buffer_type *type, text_span name) {
    for (size_t i = 0; i < type->member_count; i++)
        if (span_is(name, type->members[i].name))
            return &type->members[i];
    return NULL;
}

static bool is_token(const token_editor *glsl, size_t i, const char *among) {
    return span_is_among(token_editor_at(glsl, i), among);
}

/* Takes the step that starts at the token `*at`, and returns the type that it leads to, or NULL if there is none. */
static const buffer_type *take_step(token_editor *glsl, const buffer_type *type, size_t *at) {
    const buffer_member *member = is_token(glsl, *at, ".") ? member_named(type, token_editor_at(glsl, *at + 1)) : NULL;
    if (member) {
        glsl->in_place[(*at)++] = " + ";
        glsl->in_place[(*at)++] = arena_format(&glsl->pool, "%u", member->offset);
        return member->type;
    }
    if (!type->element || !is_token(glsl, *at, "[") || glsl->partner[*at] == glsl->count)
        return NULL;
    glsl->in_place[*at] = arena_format(&glsl->pool, " + %u * int(", type->stride);
    glsl->in_place[glsl->partner[*at]] = ")";
    *at = glsl->partner[*at] + 1;
    return type->element;
}

static bool is_written(const token_editor *glsl, size_t first, size_t after) {
    while (is_token(glsl, after, ". ["))
        after = is_token(glsl, after, ".") ? after + 2 : glsl->partner[after] + 1;
    return is_token(glsl, after, "= += -= *= /= %= &= |= ^= <<= >>= ++ --") ||
           (is_token(glsl, first - 1, "(") && token_find_prefix(token_editor_at(glsl, first - 2), span_of("atomic")));
}

/* `first` is the token of the block's instance. */
static bool rewrite_access(buffer_rewriter *r, size_t first) {
    enum { LENGTH_TOKENS = 4 }; /* .length() */
    token_editor *glsl = r->glsl;
    const buffer_type *type = r->block->type;
    size_t at = first + 1;
    for (const buffer_type *inner; (inner = take_step(glsl, type, &at));)
        type = inner;
    if (type->element && is_token(glsl, at, ".") && is_token(glsl, at + 1, "length") &&
        at + LENGTH_TOKENS < glsl->count) {
        glsl->in_place[first] = arena_format(&glsl->pool, "((%s - (0", r->texture.size_name);
        for (size_t i = 1; i < LENGTH_TOKENS; i++)
            glsl->in_place[at + i] = "";
        glsl->in_place[at] = arena_format(&glsl->pool, ")) / %u)", type->stride);
        return true;
    }
    if (is_written(glsl, first, at))
        return error_at(r->err, r->at, "it writes to the storage buffer '%s', and norma follows only reads",
                        r->block->block);
    const char *loader = loader_of(r, type);
    glsl->in_place[first] = arena_format(&glsl->pool, "%s(0", loader ? loader : "");
    glsl->in_place[at - 1] = arena_format(&glsl->pool, "%s)", glsl->in_place[at - 1]);
    return loader;
}

/* A block may not be empty, so each large member leaves an int behind. Returns the token after the declaration. */
static size_t rewrite_declaration(const buffer_rewriter *r) {
    token_editor *glsl = r->glsl;
    size_t at = 0;
    while (at < glsl->count && !(is_token(glsl, at, "buffer") && span_is(glsl->items[at + 1], r->block->block)))
        at++;
    at += 3;
    for (size_t i = 0; i < r->block->type->member_count && at < glsl->count; i++) {
        const size_t end = token_editor_find(glsl, at, ";");
        for (size_t k = at; k < end && buffer_member_is_large(r->block, &r->block->type->members[i]); k++)
            glsl->in_place[k] = k == at ? arena_format(&glsl->pool, "int norma%sMember%zu", r->texture.name, i) : "";
        at = end + 1;
    }
    const size_t end = token_editor_find(glsl, at + 1, ";");
    return end < glsl->count ? end + 1 : end;
}

bool buffer_textures_add(token_editor *glsl, const translated_block *block, const char *prefix, shader_resources *into,
                         arena *pool, location at, error *err) {
    bool has_large = false, ok = true;
    for (size_t i = 0; i < block->type->member_count; i++)
        has_large |= buffer_member_is_large(block, &block->type->members[i]);
    if (!has_large)
        return true;
    const char *name = arena_format(pool, "%sBuffer%zu", prefix, into->buffers.count);
    buffer_rewriter r = {glsl, block, {name, arena_format(pool, "%sSize", name), block->at}, .at = at, .err = err};
    LIST_ADD(into->buffers, r.texture);
    text_format(&r.functions,
                "uniform usampler2D %s;\nuniform int %s;\n"
                "uint %sWord(int at) { return texelFetch(%s, ivec2(at / 4 %% %d, at / 4 / %d), 0).x; }\n",
                name, r.texture.size_name, name, name, BUFFER_TEXTURE_WIDTH, BUFFER_TEXTURE_WIDTH);
    const size_t after_declaration = rewrite_declaration(&r);
    for (size_t i = after_declaration; ok && i < glsl->count; i++) {
        const bool is_access =
            span_is(glsl->items[i], block->instance) && !is_token(glsl, i - 1, ".") && is_token(glsl, i + 1, ".");
        const buffer_member *member = is_access ? member_named(block->type, token_editor_at(glsl, i + 2)) : NULL;
        if (member && buffer_member_is_large(block, member))
            ok = rewrite_access(&r, i);
    }
    /* A directive may stand before the next token, and would give the functions a line of the user's. */
    if (after_declaration < glsl->count)
        glsl->in_place[after_declaration - 1] = arena_format(&glsl->pool, ";\n%s", r.functions.chars);
    free(r.functions.chars);
    free(r.loaded.items);
    return ok;
}
