/* Writing JPEG, through libjpeg. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "geometry/image/codec.h"

typedef struct {
    struct jpeg_error_mgr errors; /* first, so that a pointer to it is one to the whole */
    jmp_buf escape;
    struct jpeg_compress_struct encoder;
    unsigned char *bytes;
    unsigned long size;
} jpeg_writing;

static void on_error(j_common_ptr codec) { longjmp(((jpeg_writing *)codec->err)->escape, 1); }

/* Exif, XMP, colour profiles and comments. Segments 0 and 14 describe the old encoding. */
static void copy_metadata(j_compress_ptr encoder, encoded_image like) {
    enum { START_OF_SCAN = 0xda };
    for (size_t at = 2; at + 4 <= like.size && like.bytes[at] == 0xff && like.bytes[at + 1] != START_OF_SCAN;) {
        int marker = like.bytes[at + 1];
        unsigned length = (unsigned)like.bytes[at + 2] << 8 | like.bytes[at + 3];
        if (length >= 2 && at + 2 + length <= like.size &&
            (marker == JPEG_COM || (marker > JPEG_APP0 && marker < JPEG_APP0 + 14)))
            jpeg_write_marker(encoder, marker, like.bytes + at + 4, length - 2);
        at += 2 + length;
    }
}

static bool write_pixels(jpeg_writing *job, const image *picture, encoded_image like) {
    if (setjmp(job->escape))
        return false;
    j_compress_ptr encoder = &job->encoder;
    jpeg_create_compress(encoder);
    jpeg_mem_dest(encoder, &job->bytes, &job->size);
    encoder->image_width = (JDIMENSION)picture->width;
    encoder->image_height = (JDIMENSION)picture->height;
    encoder->input_components = picture->channels;
    encoder->in_color_space = picture->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(encoder);
    jpeg_set_quality(encoder, 100, TRUE);
    /* A normal's x and y lie in the chroma, which is halved by default. */
    encoder->comp_info[0].h_samp_factor = encoder->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(encoder, TRUE);
    copy_metadata(encoder, like);
    while (encoder->next_scanline < encoder->image_height)
        jpeg_write_scanlines(
            encoder, &(JSAMPROW){(JSAMPROW)picture->data + encoder->next_scanline * codec_row_bytes(picture)}, 1);
    jpeg_finish_compress(encoder);
    return true;
}

bool codec_encode_jpeg(const image *picture, encoded_image like, text *out, codec_fault *fault) {
    jpeg_writing job = {0};
    job.encoder.err = jpeg_std_error(&job.errors);
    job.errors.error_exit = on_error;
    bool ok = write_pixels(&job, picture, like) || codec_refuse(fault, "cannot be written as JPEG");
    if (ok)
        text_add_bytes(out, (const char *)job.bytes, job.size);
    jpeg_destroy_compress(&job.encoder);
    free(job.bytes);
    return ok;
}
