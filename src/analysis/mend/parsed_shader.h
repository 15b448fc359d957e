/* The places in a shader's text that an edit can change. A site is an expression that gives a float, a vector or a
 * matrix. A full expression is the outermost site of a statement: in `y = a * b;` the sites are `a`, `b` and `a *
 * b`, and the last is the full expression. */
#pragma once

#include "analysis/mend/expression.h"
#include "shader/program/compile.h"

/* A scope is a list of these, innermost first. */
typedef struct scoped_name {
    text_span name;
    int dimensions; /* as an expression's */
    text_span type;
    int rank; /* its array dimensions, whatever its type */
    bool integer_sampler;
    const struct scoped_name *outer;
} scoped_name;

enum { MOST_NAMES_IN_SCOPE = 64 };

/* The whole of a value that is assigned, returned or passed in a statement. */
typedef struct {
    expression_node *value;
    text_span target;     /* what it is assigned to; may be empty */
    bool adds;            /* with += or -= */
    bool is_constant;     /* it stands in a `const` or a macro */
    const char *function; /* the start of the function that holds it, or NULL */
    const scoped_name *scope;
    size_t first_site, last_site; /* the last is `value` */
} full_expression;

typedef struct {
    const expression_node *node;
    size_t full_expression;
} edit_site;

/* A call as it would be with another of the shader's functions, which takes and gives the same types. */
typedef struct {
    size_t site;
    text_span glsl;
} other_call;

typedef struct {
    const glsl_source *source;
    char *code; /* the source's, with the lines that the preprocessor leaves out blanked */
    LIST(full_expression) full_expressions;
    LIST(edit_site) sites; /* each after those within it */
    LIST(other_call) other_calls;
    LIST(text_span) consts;   /* the keyword, where it qualifies floats */
    LIST(size_t) line_starts; /* offsets into `code` */
    arena pool;
} parsed_shader;

/* Borrows `source`, which must compile. */
parsed_shader *parsed_shader_create(const glsl_source *source, shader_stage stage);
void parsed_shader_destroy(parsed_shader *parsed);

/* The index among the source's lines of the one that holds `at`, which points into `code`. */
size_t parsed_shader_line_index(const parsed_shader *parsed, const char *at);

/* The floats, vectors and matrices that a full expression could name: variables, those that it does name first, then
 * its other calls, and then members, elements and calls that stand near it. */
size_t parsed_shader_names_in_scope(const parsed_shader *parsed, const full_expression *at,
                                    text_span names[MOST_NAMES_IN_SCOPE]);

/* normaColor is, and normal is not. */
bool name_is_normas(text_span name);
