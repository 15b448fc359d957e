#include "output/report/markup.h"

#include <stdlib.h>
#include <string.h>

#include "output/report/escape.h"

void markup_text(text *out, const char *before, const char *string, const char *after) {
    text_add(out, before);
    escape_markup(out, string);
    text_add(out, after);
}

void markup_url(text *out, const char *before, const char *path, const char *after) {
    text_add(out, before);
    escape_url(out, path);
    text_add(out, after);
}

void markup_prose(text *out, const char *before, const char *sentence, const char *after) {
    if (!*sentence)
        return;
    text_add(out, before);
    escape_prose(out, sentence, escape_markup, "<code>", "</code>");
    text_add(out, after);
}

void markup_badge(text *out, const char *kind, const char *word) {
    markup_text(out, "<span class=\"badge ", kind, "\">");
    markup_text(out, "", word, "</span>");
}

void markup_figure(text *out, const char *path, const char *description, bool captioned) {
    if (!*path)
        return;
    markup_url(out, "<figure class=\"picture\"><a href=\"", path, "\">");
    markup_url(out, "<img loading=\"lazy\" src=\"", path, "\"");
    markup_text(out, " alt=\"", description, "\"></a>");
    if (captioned)
        markup_text(out, "<figcaption>", description, "</figcaption>");
    text_add(out, "</figure>\n");
}

void markup_remarks(text *out, remark_list remarks) {
    text_add(out, remarks.count ? "<dl>" : "");
    for (size_t i = 0; i < remarks.count; i++) {
        remark each = remarks.items[i];
        text_format(out, "<dt class=\"%s\">%s</dt><dd>", each.label, each.label);
        if (wording_is_verbatim(each))
            markup_text(out, "<code class=\"command\">", each.text, "</code>");
        else
            markup_prose(out, "", each.text, "");
        text_add(out, "</dd>");
    }
    text_add(out, remarks.count ? "</dl>\n" : "");
    free(remarks.items);
}

const char *markup_anchor(arena *pool, const json_t *report, const json_t *result) {
    const char *name = json_get_text(result, "name"), *key = json_get_text(json_object_get(report, "sweep"), "key");
    const char *number = strrchr(name, '/');
    if (!*key || !number)
        return name;
    size_t repeats = 0;
    EACH (earlier, report, "results") {
        if (earlier == result)
            break;
        repeats += !strcmp(wording_swept_value(earlier), wording_swept_value(result));
    }
    const char *anchor = arena_format(pool, "%.*s/%s=%s", (int)(number - name), name, key, wording_swept_value(result));
    return repeats ? arena_format(pool, "%s/%zu", anchor, repeats + 1) : anchor;
}

const char *markup_title(arena *pool, const json_t *report, const json_t *result) {
    const char *label = json_get_text(json_object_get(report, "sweep"), "label");
    return *label ? arena_format(pool, "%s = %s", label, wording_swept_value(result)) : json_get_text(result, "name");
}
