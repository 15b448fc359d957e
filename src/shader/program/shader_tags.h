/* A page's shader, with the other tags that give it its functions. */
#pragma once

#include "shader/program/include.h"

/* Appends `shader`, which is one of the strings of `page`. Before it go the tags that define the functions which it
 * calls and lacks. It is an error if two tags define such a function. */
bool shader_tags_include(glsl_source *source, const script *page, const script_string *shader, const include_opts *opts,
                         error *err);
