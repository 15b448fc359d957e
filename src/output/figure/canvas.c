#include "output/figure/canvas.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "output/figure/font.h"

#define POINTS_PER_UNIT 0.75

const char *const canvas_extensions[CANVAS_FORMAT_COUNT] = {"png", "svg", "pdf"};

const canvas_theme *canvas_theme_for(figure_background background) {
    /* The page behind a transparent figure may be white or black, so its inks are mid-tones. */
    static const canvas_theme themes[] = {
        [FIGURE_LIGHT] = {0xffffffff, 0xf1f2f5ff, 0xd5d9e0ff, 0x1c2128ff, 0x626b78ff, 0x1a7f4bff, 0x9a6700ff,
                          0xc4302bff, 0x6b7c9326, 0x0b62c4ff, 0x9aa3afff},
        [FIGURE_DARK] = {0x0f1217ff, 0x191d25ff, 0x363c48ff, 0xeceff4ff, 0x9aa4b2ff, 0x56c98aff, 0xe3b341ff, 0xff8178ff,
                         0x9db0cc26, 0x5cb3ffff, 0x7a8494ff},
        [FIGURE_TRANSPARENT] = {0, 0, 0x80889460, 0x727b88ff, 0x7b8491ff, 0x23915aff, 0xb07d12ff, 0xdc4a43ff,
                                0x80889430, 0x2b83e0ff, 0x9aa3afff},
    };
    return &themes[background];
}

bool canvas_load_font(error *err) { return font_load(err); }

void canvas_set_color(cairo_t *cr, canvas_color color) {
    cairo_set_source_rgba(cr, (color >> 24) / 255.0, (color >> 16 & 255) / 255.0, (color >> 8 & 255) / 255.0,
                          (color & 255) / 255.0);
}

static bool is_raster(cairo_t *cr) { return cairo_surface_get_type(cairo_get_target(cr)) == CAIRO_SURFACE_TYPE_IMAGE; }

/* In a PNG, moves a box onto whole pixels: its edges stay sharp, and a picture is copied instead of resampled. */
static void snap(cairo_t *cr, double *x, double *y, double *width, double *height) {
    if (!is_raster(cr))
        return;
    cairo_user_to_device(cr, x, y);
    cairo_user_to_device_distance(cr, width, height);
    *x = round(*x);
    *y = round(*y);
    *width = fmax(round(*width), 1);
    *height = fmax(round(*height), 1);
    cairo_device_to_user(cr, x, y);
    cairo_device_to_user_distance(cr, width, height);
}

void canvas_box(cairo_t *cr, double x, double y, double width, double height, canvas_color color) {
    snap(cr, &x, &y, &width, &height);
    canvas_set_color(cr, color);
    cairo_rectangle(cr, x, y, width, height);
    cairo_fill(cr);
}

void canvas_line(cairo_t *cr, double x0, double y0, double x1, double y1, double thickness, canvas_color color) {
    canvas_set_color(cr, color);
    cairo_set_line_width(cr, thickness);
    cairo_move_to(cr, x0, y0);
    cairo_line_to(cr, x1, y1);
    cairo_stroke(cr);
}

static cairo_surface_t *surface_from(const image *picture) {
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, picture->width, picture->height);
    uint32_t *to = (uint32_t *)(void *)cairo_image_surface_get_data(surface);
    const uint8_t *from = picture->data;
    for (size_t i = 0; to && i < (size_t)picture->width * (size_t)picture->height; i++, from += 4) {
        uint32_t alpha = from[3];
        if (alpha == 255)
            to[i] = 0xff000000 | (uint32_t)from[0] << 16 | (uint32_t)from[1] << 8 | from[2];
        else if (alpha)
            to[i] = alpha << 24 | (from[0] * alpha + 127) / 255 << 16 | (from[1] * alpha + 127) / 255 << 8 |
                    (from[2] * alpha + 127) / 255;
    }
    cairo_surface_mark_dirty(surface);
    return surface;
}

void canvas_image(cairo_t *cr, const image *picture, double x, double y, double width, double height) {
    snap(cr, &x, &y, &width, &height);
    cairo_surface_t *surface = surface_from(picture);
    cairo_save(cr);
    cairo_translate(cr, x, y);
    cairo_scale(cr, width / picture->width, height / picture->height);
    double across = 1, down = 0;
    cairo_user_to_device_distance(cr, &across, &down);
    bool blocky = width > 1.9 * picture->width || (is_raster(cr) && fabs(across - round(across)) < 1e-6);
    cairo_set_source_surface(cr, surface, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), blocky ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_GOOD);
    cairo_rectangle(cr, 0, 0, picture->width, picture->height);
    cairo_fill(cr);
    cairo_restore(cr);
    cairo_surface_destroy(surface);
}

double canvas_text_width(const char *string, canvas_style style) { return font_width(string, style.size, style.bold); }

/* More bytes than fit on any line; it bounds the work on a title of any length. */
enum { LINE_BYTES = 1000 };

static bool continues_character(char byte) { return ((unsigned char)byte & 0xc0) == 0x80; }

static bool fits(const char *string, size_t length, const char *ending, canvas_style style) {
    char *line = string_format("%.*s%s", (int)length, string, ending);
    bool result = canvas_text_width(line, style) <= style.width;
    free(line);
    return result;
}

/* The most bytes of whole characters that fit before `ending`; at least one character, so that wrapping ends. */
static size_t longest_fit(const char *string, const char *ending, canvas_style style) {
    size_t ends[LINE_BYTES] = {1}, count = 0;
    for (size_t i = 1; i <= LINE_BYTES && string[i - 1]; i++)
        if (!continues_character(string[i]))
            ends[count++] = i;
    size_t low = 0, high = count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(fits(string, ends[middle], ending, style) ? &low : &high) = middle;
    }
    return ends[low];
}

/* Takes the next line off `*rest`, to free(). */
static char *take_line(const char **rest, bool last, canvas_style style) {
    const char *start = *rest;
    size_t length = strlen(start);
    if (style.width <= 0 || (length <= LINE_BYTES && fits(start, length, "", style))) {
        *rest += length;
        return memory_copy_string(start);
    }
    const char *ending = last ? "…" : "";
    length = longest_fit(start, ending, style);
    /* A name such as wrong-space is broken only if it fills a line. */
    const char *space = memrchr(start, ' ', length + 1);
    size_t word_end = space ? (size_t)(space - start) : length;
    while (!space && word_end > 0 && !strchr("-/_", start[word_end - 1]))
        word_end--;
    if (!last && word_end > 0)
        length = word_end;
    *rest += length + strspn(start + length, " ");
    return string_format("%.*s%s", (int)length, start, ending);
}

int canvas_text(cairo_t *cr, const char *string, double x, double y, canvas_style style) {
    int most = style.lines > 1 ? style.lines : 1, count = 0;
    for (; *string && count < most; count++) {
        char *line = take_line(&string, count + 1 == most, style);
        if (cr) {
            double share = style.align == ALIGN_LEFT ? 0 : style.align == ALIGN_CENTER ? 0.5 : 1;
            canvas_set_color(cr, style.color);
            font_draw(cr, line, x - share * canvas_text_width(line, style), y + count * CANVAS_LEADING * style.size,
                      style.size, style.bold);
        }
        free(line);
    }
    return count;
}

typedef struct {
    const canvas_page *page;
    void (*draw)(cairo_t *cr, const void *context);
    const void *context;
} painter;

static bool paint(const painter *job, cairo_surface_t *surface, double scale, const char *path, error *err) {
    cairo_t *cr = cairo_create(surface);
    cairo_scale(cr, scale, scale);
    if (job->page->theme->paper) {
        canvas_set_color(cr, job->page->theme->paper);
        cairo_paint(cr);
    }
    job->draw(cr, job->context);
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    cairo_surface_finish(surface);
    if (!status)
        status = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return !status || error_set(err, ERR_MACHINE, "cannot draw %s: %s", path, cairo_status_to_string(status));
}

/* Turns cairo's premultiplied words into bytes where they lie: RGB if the page is opaque, RGBA if not. */
static void unpack_pixels(image *picture, bool opaque) {
    size_t count = (size_t)picture->width * (size_t)picture->height;
    uint8_t *bytes = picture->data;
    picture->channels = opaque ? 3 : 4;
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, bytes + 4 * i, sizeof word);
        uint32_t alpha = word >> 24, red = word >> 16 & 255, green = word >> 8 & 255, blue = word & 255;
        uint8_t *to = bytes + i * (opaque ? 3 : 4);
        if (!opaque) {
            to[3] = (uint8_t)alpha;
            red = alpha ? (red * 255 + alpha / 2) / alpha : 0;
            green = alpha ? (green * 255 + alpha / 2) / alpha : 0;
            blue = alpha ? (blue * 255 + alpha / 2) / alpha : 0;
        }
        to[0] = (uint8_t)red;
        to[1] = (uint8_t)green;
        to[2] = (uint8_t)blue;
    }
}

static bool write_raster(const painter *job, const char *path, error *err) {
    const canvas_page *page = job->page;
    int width = (int)ceil(page->width * page->density), height = (int)ceil(page->height * page->density);
    image *picture = image_create(width, height, 4, IMAGE_U8);
    bool ok =
        paint(job, cairo_image_surface_create_for_data(picture->data, CAIRO_FORMAT_ARGB32, width, height, 4 * width),
              page->density, path, err);
    unpack_pixels(picture, (page->theme->paper & 255) == 255);
    ok = ok && image_write_png(picture, path, err);
    image_destroy(picture);
    return ok;
}

static cairo_status_t collect_bytes(void *out, const unsigned char *bytes, unsigned count) {
    text_add_bytes(out, (const char *)bytes, count);
    return CAIRO_STATUS_SUCCESS;
}

static bool write_vector(const painter *job, bool pdf, const char *path, error *err) {
    text bytes = {0};
    double width = ceil(job->page->width * POINTS_PER_UNIT), height = ceil(job->page->height * POINTS_PER_UNIT);
    cairo_surface_t *surface = pdf ? cairo_pdf_surface_create_for_stream(collect_bytes, &bytes, width, height)
                                   : cairo_svg_surface_create_for_stream(collect_bytes, &bytes, width, height);
    if (pdf) /* or cairo stamps it with the time */
        cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "");
    else
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
    bool ok = paint(job, surface, POINTS_PER_UNIT, path, err) && file_write(path, bytes.chars, bytes.length, err);
    free(bytes.chars);
    return ok;
}

bool canvas_write(const canvas_page *page, void (*draw)(cairo_t *cr, const void *context), const void *context,
                  const char *path, error *err) {
    if (!font_load(err))
        return false;
    painter job = {page, draw, context};
    bool pdf = strcasecmp(path_extension(path), "pdf") == 0, svg = strcasecmp(path_extension(path), "svg") == 0;
    return pdf || svg ? write_vector(&job, pdf, path, err) : write_raster(&job, path, err);
}

bool canvas_write_formats(const canvas_page *page, void (*draw)(cairo_t *cr, const void *context), const void *context,
                          const char *stem, unsigned formats, error *err) {
    bool ok = true;
    for (int i = 0; ok && i < CANVAS_FORMAT_COUNT; i++) {
        char *path = string_format("%s.%s", stem, canvas_extensions[i]);
        ok = !(formats & 1u << i) || canvas_write(page, draw, context, path, err);
        free(path);
    }
    return ok;
}
