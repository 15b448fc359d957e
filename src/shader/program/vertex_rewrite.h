/* Changes to a whole vertex shader that let a captured draw run apart from the program that made it. */
#pragma once

#include "shader/program/value_sites.h"

/* Each is NULL to leave that part of the shader alone. The strings are names to declare. */
typedef struct {
    const char *vertex_id_attribute; /* an int that is read in the place of gl_VertexID, if the shader uses that */
    const char *first_instance;      /* a uniform int that is added to gl_InstanceID, if the shader uses that */
    const char *position_divisor;    /* a uniform vec4; gl_Position ends up divided by its dot product with that */
    const value_site_edits *sites;   /* for a translation that has temporaries */
} vertex_rewrites;

/* The user's lines stay as they are, so messages and patches still match their file. */
void vertex_rewrite_apply(glsl_source *code, vertex_rewrites wanted);
