/* Users' GLSL as they save it, made fit to compile: no BOM, CR or comments, and every #include expanded. */
#pragma once

#include "shader/program/source.h"
#include "shader/script/script.h"

typedef struct {
    const string_list *folders; /* searched after the including file's own */
    arena *pool;                /* keeps the names and messages that the source borrows */
} include_opts;

/* Appends the file at `path`, which the user named at `named_at`. */
bool include_file(glsl_source *source, const char *path, location named_at, const include_opts *opts, error *err);

/* Appends code that starts at `at` in a scene. */
bool include_code(glsl_source *source, const char *code, location at, const include_opts *opts, error *err);

/* Appends a string of a script, which is not empty. */
bool include_located(glsl_source *source, const located_text *located, const include_opts *opts, error *err);
