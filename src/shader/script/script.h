/* Shaders kept in JavaScript, TypeScript and HTML. Nothing is run: strings are followed through constants, imports,
 * `+`, `join` and `${}`, and what would take running is marked as a problem. */
#pragma once

#include "base/memory.h"
#include "base/text.h"

/* Text, and where each of its lines starts in the user's file. A column is 0 where the rest of the line does not follow
 * one for one. */
typedef struct {
    text code;
    LIST(location) lines;
} located_text;

/* A line of this directive stands for what could not be followed; the rest of it says why. */
#define SCRIPT_PROBLEM "norma_problem"

typedef struct {
    const char *label; /* its variable's name or its tag's id */
    located_text text;
    size_t token; /* where it stands among the script's tokens */
} script_string;

typedef struct script script;

bool script_is_script(const char *path);

/* File names in locations are borrowed from `path` and `pool`, and outlive the script. */
script *script_read(const char *path, location named_at, arena *pool, error *err);
script *script_parse(const char *bytes, const char *path, arena *pool, error *err);
void script_destroy(script *s);

/* The file's shader tags, and its strings that are no part of a longer one, in order. Short ones are left out. */
const script_string *script_strings(const script *s, size_t *count);

enum { SCRIPT_MOST_NUMBERS = 64 };

typedef struct {
    double numbers[SCRIPT_MOST_NUMBERS];
    size_t count;  /* 0 when the script states none */
    bool assigned; /* the script also assigns to it, or states another value, so this is only one of its values */
    bool may_be_assigned; /* it picks uniforms by a computed key, as in `uniforms[key].value = x` */
} stated_value;

/* What a `uniforms` object gives for `name`: of several, the nearest to `shader`. */
stated_value script_uniform(const script *s, const script_string *shader, const char *name);

/* Adds NAME=VALUE for each member of the `defines` object in the same material as `shader`. */
void script_defines(const script *s, const script_string *shader, string_list *defines, arena *pool);
