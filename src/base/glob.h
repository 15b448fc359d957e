/* The patterns of --exclude and --require. */
#pragma once

#include "base/memory.h"

/* As in .gitignore, a pattern may match from any folder on, and one that matches a folder covers all below it. */
bool glob_matches_path(const char *pattern, const char *path);
bool glob_any_matches_path(const string_list *patterns, const char *path);

/* The same for a captured draw's name, which also matches without its marks: "sea/rock.3fa2c1" is a "sea/rock". */
bool glob_matches_draw(const char *pattern, const char *name);
