/* The tags in which a page keeps shaders, such as <script type="x-shader/x-vertex" id="sea">. */
#pragma once

#include "shader/script/script.h"

/* How many of script_strings, from the first on, are tags. A tag with a main is left empty if the script joins it to
 * other text, since that longer string stands for it. */
size_t script_tag_count(const script *s);
