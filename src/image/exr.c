/* EXR through OpenEXR's C core: the first part of a file, as scan lines or as the top level of its tiles. */
#include <assert.h>
#include <openexr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/memory.h"
#include "image/codec.h"

typedef struct {
    encoded_image file;
    codec_fault *fault;
    const char *names[4]; /* the file's channel behind each of the image's */
    int channel_count;
    image *picture;
} reading;

static int64_t take_bytes(exr_const_context_t exr, void *context, void *to, uint64_t count, uint64_t offset,
                          exr_stream_error_func_ptr_t report) {
    (void)exr;
    (void)report;
    encoded_image file = ((const reading *)context)->file;
    if (offset >= file.size)
        return 0;
    count = count < file.size - offset ? count : file.size - offset;
    memcpy(to, file.bytes + offset, count);
    return (int64_t)count;
}

static int64_t count_bytes(exr_const_context_t exr, void *context) {
    (void)exr;
    return (int64_t)((const reading *)context)->file.size;
}

/* Without a handler the library prints. Its return codes say enough. */
static void stay_silent(exr_const_context_t exr, exr_result_t code, const char *message) {
    (void)exr;
    (void)code;
    (void)message;
}

static bool succeeded(exr_result_t code, codec_fault *fault) {
    if (code != EXR_ERR_SUCCESS)
        codec_report_damage(fault, exr_get_default_error_message(code));
    return code == EXR_ERR_SUCCESS;
}

static bool refuse(codec_fault *fault, const char *reason) {
    snprintf(fault->text, sizeof fault->text, "%s", reason);
    return false;
}

/* The channel whose name is the first `length` characters of `layer`, then `letter`; NULL if there is none. */
static const char *find_channel(const exr_attr_chlist_t *list, const char *layer, size_t length, char letter) {
    for (int i = 0; i < list->num_channels; i++) {
        const exr_attr_chlist_entry_t *entry = &list->entries[i];
        if (entry->x_sampling == 1 && entry->y_sampling == 1 && !strncmp(entry->name.str, layer, length) &&
            !strcasecmp(entry->name.str + length, (char[]){letter, '\0'}))
            return entry->name.str;
    }
    return NULL;
}

/* A renderer's file may hold many layers: one named for normals is taken first, then the unnamed one, then any. */
static int rank_layer(const char *name, size_t length) {
    bool normals = strcasestr(name, "normal") || (length == 2 && (name[0] == 'N' || name[0] == 'n'));
    return normals ? 3 : length ? 1 : 2;
}

static bool choose_channels(const exr_attr_chlist_t *list, reading *job) {
    int best = 0;
    for (int i = 0; i < list->num_channels; i++) {
        const char *name = list->entries[i].name.str, *dot = strrchr(name, '.');
        size_t length = dot ? (size_t)(dot + 1 - name) : 0;
        const char *letters = find_channel(list, name, length, 'R') ? "RGBA" : "XYZA", *found[4];
        for (int c = 0; c < 4; c++)
            found[c] = find_channel(list, name, length, letters[c]);
        if (found[0] && found[1] && found[2] && rank_layer(name, length) > best) {
            best = rank_layer(name, length);
            found[3] = found[3] ? found[3] : find_channel(list, "", 0, 'A');
            memcpy(job->names, found, sizeof found);
            job->channel_count = found[3] ? 4 : 3;
        }
    }
    if (best)
        return true;
    job->names[0] = list->num_channels == 1 ? list->entries[0].name.str : find_channel(list, "", 0, 'Y');
    job->names[1] = list->num_channels == 1 ? NULL : find_channel(list, "", 0, 'A');
    job->channel_count = job->names[1] ? 2 : 1;
    return job->names[0] || refuse(job->fault, "has no channels named R, G, B or X, Y, Z; save it with those");
}

/* Every channel is unpacked to a plane of its own: the library's interleaving routines assume one order of channels
 * and that none is skipped. */
static exr_result_t decode_chunk(exr_context_t exr, const exr_chunk_info_t *chunk, int left, int top, reading *job) {
    image *picture = job->picture;
    if (chunk->width < 1 || chunk->height < 1 || chunk->width > picture->width - left ||
        chunk->height > picture->height - top)
        return EXR_ERR_BAD_CHUNK_LEADER;
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t code = exr_decoding_initialize(exr, 0, chunk, &decoder);
    size_t width = (size_t)chunk->width, area = width * (size_t)chunk->height, stride = (size_t)picture->channels;
    float *planes = memory_new(area * (size_t)decoder.channel_count, sizeof(float));
    for (int i = 0; i < decoder.channel_count; i++) {
        exr_coding_channel_info_t *channel = &decoder.channels[i];
        channel->decode_to_ptr = (uint8_t *)(planes + (size_t)i * area);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(float);
        channel->user_line_stride = (int32_t)(width * sizeof(float));
    }
    code = code ? code : exr_decoding_choose_default_routines(exr, 0, &decoder);
    code = code ? code : exr_decoding_run(exr, 0, &decoder);
    for (int i = 0; !code && i < decoder.channel_count; i++) {
        for (size_t c = 0; c < stride; c++) {
            if (strcmp(decoder.channels[i].channel_name, job->names[c]) != 0)
                continue;
            for (size_t y = 0; y < (size_t)chunk->height; y++) {
                float *row =
                    (float *)picture->data + (((size_t)top + y) * (size_t)picture->width + (size_t)left) * stride;
                for (size_t x = 0; x < width; x++)
                    row[x * stride + c] = planes[(size_t)i * area + y * width + x];
            }
        }
    }
    free(planes);
    exr_decoding_destroy(exr, &decoder);
    return code;
}

static exr_result_t decode_chunks(exr_context_t exr, bool tiled, int first_line, reading *job) {
    int32_t width = job->picture->width, height = 0;
    exr_result_t code =
        tiled ? exr_get_tile_sizes(exr, 0, 0, 0, &width, &height) : exr_get_scanlines_per_chunk(exr, 0, &height);
    if (!code && (width < 1 || height < 1))
        return EXR_ERR_INVALID_ATTR;
    for (int top = 0; !code && top < job->picture->height; top += height) {
        for (int left = 0; !code && left < job->picture->width; left += width) {
            exr_chunk_info_t chunk;
            code = tiled ? exr_read_tile_chunk_info(exr, 0, left / width, top / height, 0, 0, &chunk)
                         : exr_read_scanline_chunk_info(exr, 0, first_line + top, &chunk);
            code = code ? code : decode_chunk(exr, &chunk, left, top, job);
        }
    }
    return code;
}

static bool read_part(exr_context_t exr, reading *job) {
    exr_storage_t storage;
    exr_compression_t compression;
    exr_attr_box2i_t window;
    const exr_attr_chlist_t *channels;
    if (!succeeded(exr_get_storage(exr, 0, &storage), job->fault) ||
        !succeeded(exr_get_compression(exr, 0, &compression), job->fault) ||
        !succeeded(exr_get_data_window(exr, 0, &window), job->fault) ||
        !succeeded(exr_get_channels(exr, 0, &channels), job->fault))
        return false;
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return refuse(job->fault, "holds deep data; save a flat image");
    /* The C core of OpenEXR 3.1 has no DWA decoder, and its B44 one returns zeros for float channels. */
    if (compression >= EXR_COMPRESSION_B44)
        return refuse(job->fault, "has lossy DWA or B44 compression, which cannot be read; save it with ZIP or PIZ");
    int64_t width = (int64_t)window.max.x - window.min.x + 1, height = (int64_t)window.max.y - window.min.y + 1;
    if (!codec_check_size(width, height, job->fault) || !choose_channels(channels, job))
        return false;
    job->picture = image_create((int)width, (int)height, job->channel_count, IMAGE_F32);
    return succeeded(decode_chunks(exr, storage == EXR_STORAGE_TILED, window.min.y, job), job->fault);
}

image *codec_decode_exr(encoded_image file, codec_fault *fault) {
    reading job = {.file = file, .fault = fault};
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = &job;
    setup.read_fn = take_bytes;
    setup.size_fn = count_bytes;
    setup.error_handler_fn = stay_silent;
    exr_context_t exr = NULL;
    bool ok = succeeded(exr_start_read(&exr, "memory", &setup), fault) && read_part(exr, &job);
    exr_finish(&exr);
    if (!ok)
        image_destroy(job.picture);
    return ok ? job.picture : NULL;
}

typedef LIST(uint8_t) byte_list;

static int64_t give_bytes(exr_const_context_t exr, void *context, const void *bytes, uint64_t count, uint64_t offset,
                          exr_stream_error_func_ptr_t report) {
    (void)exr;
    (void)report;
    byte_list *file = context;
    size_t end = offset + count;
    file->items = memory_make_room(file->items, end, &file->capacity, 1);
    memcpy(file->items + offset, bytes, count);
    file->count = end > file->count ? end : file->count;
    return (int64_t)count;
}

static const char *channel_letters(const image *picture) { return picture->channels < 3 ? "YA" : "RGBA"; }

static exr_result_t write_header(exr_context_t exr, const image *picture) {
    int part;
    exr_result_t code = exr_add_part(exr, NULL, EXR_STORAGE_SCANLINE, &part);
    code =
        code ? code : exr_initialize_required_attr_simple(exr, 0, picture->width, picture->height, EXR_COMPRESSION_ZIP);
    for (int c = 0; !code && c < picture->channels; c++)
        code = exr_add_channel(exr, 0, (char[]){channel_letters(picture)[c], '\0'}, EXR_PIXEL_FLOAT,
                               EXR_PERCEPTUALLY_LINEAR, 1, 1);
    return code ? code : exr_write_header(exr);
}

static exr_result_t encode_chunk(exr_context_t exr, const image *picture, int top) {
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t encoder = EXR_ENCODE_PIPELINE_INITIALIZER;
    exr_result_t code = exr_write_scanline_chunk_info(exr, 0, top, &chunk);
    code = code ? code : exr_encoding_initialize(exr, 0, &chunk, &encoder);
    const char *letters = channel_letters(picture);
    const float *row = (const float *)picture->data + (size_t)top * (size_t)picture->width * (size_t)picture->channels;
    for (int i = 0; i < encoder.channel_count; i++) {
        exr_coding_channel_info_t *channel = &encoder.channels[i];
        channel->encode_from_ptr = (const uint8_t *)(row + strcspn(letters, channel->channel_name));
        channel->user_pixel_stride = picture->channels * (int32_t)sizeof(float);
        channel->user_line_stride = picture->width * channel->user_pixel_stride;
    }
    code = code ? code : exr_encoding_choose_default_routines(exr, 0, &encoder);
    code = code ? code : exr_encoding_run(exr, 0, &encoder);
    exr_encoding_destroy(exr, &encoder);
    return code;
}

bool image_write_exr(const image *picture, const char *path, error *err) {
    assert(picture->type == IMAGE_F32);
    byte_list file = {0};
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = &file;
    setup.write_fn = give_bytes;
    setup.error_handler_fn = stay_silent;
    exr_context_t exr = NULL;
    int32_t lines = 1;
    exr_result_t code = exr_start_write(&exr, "memory", EXR_WRITE_FILE_DIRECTLY, &setup);
    code = code ? code : write_header(exr, picture);
    code = code ? code : exr_get_scanlines_per_chunk(exr, 0, &lines);
    for (int top = 0; !code && top < picture->height; top += lines)
        code = encode_chunk(exr, picture, top);
    exr_result_t finished = exr_finish(&exr);
    code = code ? code : finished;
    bool ok = code ? error_set(err, ERR_MACHINE, "cannot encode '%s': %s", path, exr_get_default_error_message(code))
                   : file_write(path, file.items, file.count, err);
    free(file.items);
    return ok;
}
