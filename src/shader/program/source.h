/* Shader text put together from users' files and norma's own, remembering where every line came from. glslang and the
 * driver get this same text, so their line numbers lead back to the user's file without #line. */
#pragma once

#include "base/memory.h"
#include "base/text.h"
#include "shader/program/token.h"

/* `at.column` is where the line's first character stands in the user's file, and the rest follow it one for one. It is
 * 0 in text that norma added, and where columns are not known. One line of a file may be several lines here. */
typedef struct {
    location at;
    const char *problem;  /* why this line became an #error, which only counts if the preprocessor reaches it */
    bool is_translated;   /* from another language, so that the line at `at` reads otherwise */
    const char *original; /* that line, if it came with the shader; otherwise NULL */
} glsl_line;

/* Start it zeroed. File names in locations are borrowed. */
typedef struct {
    text code;
    LIST(glsl_line) lines;
    int version;            /* the highest #version met, or 0; that directive and #extension are taken out of `code` */
    bool es;                /* a #version named GLSL ES */
    text extensions;        /* as directives */
    text vulkan_extensions; /* those that count only if this is Vulkan's GLSL */
} glsl_source;

static inline text_span source_span(const glsl_source *source) { return span_of(text_string(&source->code)); }

/* Adds norma's own text, which has no comments; any error in it is reported at `blame`. A last line is ended if it is
 * not. */
void source_add(glsl_source *source, const char *code, location blame);
void source_add_line(glsl_source *source, text_span code, glsl_line line);
void source_append(glsl_source *source, const glsl_source *more);

/* Gives `source` the lines of `with`, which is freed. It keeps its own version and extensions. */
void source_replace_lines(glsl_source *source, glsl_source *with);

/* Text to stand in place of `replaced`, a stretch of one line of a source's code, which may be empty. */
typedef struct {
    text_span replaced;
    const char *with;
} source_edit;
typedef LIST(source_edit) source_edits;

/* Appends `more` with its edits, which are in order and outside directives. Each gets lines of its own, so that the
 * user's text round it keeps its columns. */
void source_append_edited(glsl_source *source, const glsl_source *more, const source_edits *edits);

/* A new source in which the edits are made within their lines, so that lines keep their numbers but not their columns.
 * The edits are in order, and point into `code`, which has the same lines as `source`. */
glsl_source source_edited_in_line(const glsl_source *source, const char *code, const source_edits *edits);

/* Adds a file of program/shaders, without its comments. */
void source_add_own(glsl_source *source, const char *name, location blame);

/* A file of program/shaders that is a whole shader. */
glsl_source source_of_own_shader(const char *name);

/* Starts an empty source with the #version and #extension lines that `user` needs on a core context. */
void source_begin(glsl_source *source, const glsl_source *user);

/* `line` counts from 1. */
glsl_line source_line(const glsl_source *source, long line);

/* Where `word` first stands on `line`, or the line alone when that is not known. */
location source_locate_word(const glsl_source *source, long line, const char *word);

/* Whether a #define, reached or not, names `word`. */
bool source_defines(const glsl_source *source, const char *word);

/* Whether `word` occurs as a whole name, or any name that starts with `prefix`. */
bool source_mentions(const glsl_source *source, const char *word);
bool source_mentions_prefix(const glsl_source *source, const char *prefix);
void source_free(glsl_source *source);
