#include "output/figure/font.h"

#include <cairo-ft.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/text.h"

/* Where fonts-dejavu-core puts them. Elsewhere, build with CPPFLAGS='-DNORMA_FONT_FOLDER=\"...\"'. */
#ifndef NORMA_FONT_FOLDER
#define NORMA_FONT_FOLDER "/usr/share/fonts/truetype/dejavu"
#endif

/* Text is laid out once at this size, unhinted, and scaled: a line is then as wide in PNG as in PDF. */
#define LAYOUT_SIZE 256.0

typedef struct {
    const char *path;
    FT_Face file;
    cairo_scaled_font_t *scaled;
} weight;

/* They last as long as the process, since cairo's own caches keep pointing into them. */
static FT_Library library;
static weight weights[2] = {{.path = NORMA_FONT_FOLDER "/DejaVuSans.ttf"},
                            {.path = NORMA_FONT_FOLDER "/DejaVuSans-Bold.ttf"}};
static pthread_once_t weights_once = PTHREAD_ONCE_INIT;

static void open_weights(void) {
    if (FT_Init_FreeType(&library))
        return;
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_matrix_t size, identity;
    cairo_matrix_init_scale(&size, LAYOUT_SIZE, LAYOUT_SIZE);
    cairo_matrix_init_identity(&identity);
    for (weight *each = weights; each < weights + 2; each++) {
        if (FT_New_Face(library, each->path, 0, &each->file))
            continue;
        cairo_font_face_t *face = cairo_ft_font_face_create_for_ft_face(each->file, FT_LOAD_NO_HINTING);
        each->scaled = cairo_scaled_font_create(face, &size, &identity, options);
        cairo_font_face_destroy(face);
    }
    cairo_font_options_destroy(options);
}

bool font_load(error *err) {
    pthread_once(&weights_once, open_weights);
    for (const weight *each = weights; each < weights + 2; each++)
        if (!each->scaled || cairo_scaled_font_status(each->scaled))
            return error_set(err, ERR_MACHINE,
                             "cannot open the font %s; install fonts-dejavu-core, or leave figures out with --images",
                             each->path);
    return true;
}

typedef struct {
    cairo_glyph_t *glyphs; /* for cairo_glyph_free */
    int count;
    double width;
} glyph_run;

/* From the origin, at LAYOUT_SIZE. cairo does not kern, so that is added here. */
static glyph_run lay_out(const char *string, const weight *font) {
    char *clean = string_to_valid_utf8(string);
    for (char *at = clean; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 127)
            *at = ' ';
    glyph_run run = {0};
    if (cairo_scaled_font_text_to_glyphs(font->scaled, 0, 0, clean, -1, &run.glyphs, &run.count, NULL, NULL, NULL))
        run = (glyph_run){0};
    free(clean);

    double kerning = 0;
    for (int i = 1; i < run.count; i++) {
        FT_Vector pair = {0};
        FT_Get_Kerning(font->file, (FT_UInt)run.glyphs[i - 1].index, (FT_UInt)run.glyphs[i].index, FT_KERNING_UNSCALED,
                       &pair);
        kerning += (double)pair.x * LAYOUT_SIZE / font->file->units_per_EM;
        run.glyphs[i].x += kerning;
    }
    cairo_text_extents_t extents;
    cairo_scaled_font_glyph_extents(font->scaled, run.glyphs, run.count, &extents);
    run.width = extents.x_advance;
    return run;
}

double font_width(const char *string, double size, bool bold) {
    glyph_run run = lay_out(string, &weights[bold]);
    cairo_glyph_free(run.glyphs);
    return run.width * size / LAYOUT_SIZE;
}

void font_draw(cairo_t *cr, const char *string, double x, double y, double size, bool bold) {
    glyph_run run = lay_out(string, &weights[bold]);
    for (int i = 0; i < run.count; i++) {
        run.glyphs[i].x = x + run.glyphs[i].x * size / LAYOUT_SIZE;
        run.glyphs[i].y = y;
    }
    cairo_set_scaled_font(cr, weights[bold].scaled);
    cairo_set_font_size(cr, size);
    if (cairo_surface_get_type(cairo_get_target(cr)) == CAIRO_SURFACE_TYPE_IMAGE) {
        /* cairo 1.16 snaps shown glyphs to whole pixels, which spaces them unevenly; outlines stay where they are. */
        cairo_new_path(cr);
        cairo_glyph_path(cr, run.glyphs, run.count);
        cairo_fill(cr);
    } else {
        cairo_show_glyphs(cr, run.glyphs, run.count);
    }
    cairo_glyph_free(run.glyphs);
}
