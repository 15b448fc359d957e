/* Pieces of index.html. Only `before` and `after` are markup; all other strings are escaped here. */
#pragma once

#include "base/text.h"
#include "output/report/outcome.h"

void markup_text(text *out, const char *before, const char *string, const char *after);
void markup_url(text *out, const char *before, const char *path, const char *after);

/* A sentence with code between backticks. Nothing at all for "". */
void markup_prose(text *out, const char *before, const char *sentence, const char *after);

/* The word, coloured as `kind`: an outcome's word, a severity, or "neutral". */
void markup_badge(text *out, const char *kind, const char *word);

/* A picture that links to itself. Nothing if `path` is "". */
void markup_figure(text *out, const char *path, const char *description, bool captioned);

/* A description list. It frees the remarks. */
void markup_remarks(text *out, remark_list remarks);

/* What a link to the result has after its #: its name, or in a sweep "NAME/KEY=VALUE", with "/2", "/3"... after a
 * value that is given again. */
const char *markup_anchor(arena *pool, const json_t *report, const json_t *result);

/* What the page calls it: its name, or in a sweep "time = 1.5". */
const char *markup_title(arena *pool, const json_t *report, const json_t *result);
