/* EXR through OpenEXR's C++ library: the C core of 3.1 reads neither DWA nor long names, and misreads B44. An image is
 * the file's display window, and is zero where the data window does not reach. */
#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfTiledOutputPart.h>
#include <cstring>
#include <map>
#include <memory>
#include <vector>

extern "C" {
#include "base/limits.h"
#include "geometry/image/codec.h"
#include "geometry/image/exr_layer.h"
}

namespace {

struct image_deleter {
    void operator()(image *picture) const { image_destroy(picture); }
};
using owned_image = std::unique_ptr<image, image_deleter>;

struct byte_source : Imf::IStream {
    encoded_image file;
    uint64_t position = 0;

    explicit byte_source(encoded_image from) : Imf::IStream("EXR"), file(from) {}
    uint64_t tellg() override { return position; }
    void seekg(uint64_t to) override { position = to; }
    bool read(char *to, int count) override {
        if (count < 0 || position > file.size || static_cast<size_t>(count) > file.size - position)
            throw Iex::InputExc("it ends early");
        std::memcpy(to, file.bytes + position, static_cast<size_t>(count));
        position += static_cast<size_t>(count);
        return position < file.size;
    }
};

struct byte_sink : Imf::OStream {
    text *file;
    uint64_t position = 0;

    explicit byte_sink(text *to) : Imf::OStream("EXR"), file(to) {}
    uint64_t tellp() override { return position; }
    void seekp(uint64_t to) override { position = to; }
    void write(const char *bytes, int count) override {
        codec_write_at(file, position, bytes, static_cast<size_t>(count));
        position += static_cast<size_t>(count);
    }
};

struct layer {
    int part = 0;
    std::vector<const char *> names; /* the file's channel behind each of the image's */
};

bool is_deep(const Imf::Header &header) { return header.hasType() && Imf::isDeepData(header.type()); }
int64_t width_of(const Imath::Box2i &box) { return int64_t{box.max.x} - box.min.x + 1; }
int64_t height_of(const Imath::Box2i &box) { return int64_t{box.max.y} - box.min.y + 1; }

layer choose_layer(const Imf::MultiPartInputFile &file) {
    std::vector<exr_channel> channels;
    for (int part = 0; part < file.parts(); part++) {
        const Imf::Header &header = file.header(part);
        for (auto at = header.channels().begin(); !is_deep(header) && at != header.channels().end(); ++at)
            if (at.channel().xSampling == 1 && at.channel().ySampling == 1)
                channels.push_back({part, header.hasName() ? header.name().c_str() : "", at.name()});
    }
    size_t chosen[4];
    layer found;
    for (int c = 0, count = exr_choose_layer(channels.data(), channels.size(), chosen); c < count; c++) {
        found.part = channels[chosen[c]].part;
        found.names.push_back(channels[chosen[c]].name);
    }
    return found;
}

owned_image image_for(const Imath::Box2i &window, size_t channels) {
    return owned_image(image_create(static_cast<int>(width_of(window)), static_cast<int>(height_of(window)),
                                    static_cast<int>(channels), IMAGE_F32));
}

Imf::FrameBuffer frame_of(const image *picture, const std::vector<const char *> &names, const Imath::Box2i &window) {
    Imf::FrameBuffer frame;
    for (size_t c = 0; c < names.size(); c++)
        frame.insert(names[c], Imf::Slice::Make(Imf::FLOAT, static_cast<float *>(picture->data) + c, window,
                                                names.size() * sizeof(float), codec_row_bytes(picture)));
    return frame;
}

float *pixel_of(const image *picture, const Imath::Box2i &window, int x, int y) {
    return static_cast<float *>(picture->data) +
           (int64_t{y - window.min.y} * picture->width + x - window.min.x) * picture->channels;
}

void copy_overlap(const image *from, const Imath::Box2i &from_window, image *to, const Imath::Box2i &to_window) {
    int left = std::max(from_window.min.x, to_window.min.x), right = std::min(from_window.max.x, to_window.max.x);
    int top = std::max(from_window.min.y, to_window.min.y), bottom = std::min(from_window.max.y, to_window.max.y);
    for (int y = top; left <= right && y <= bottom; y++)
        std::memcpy(pixel_of(to, to_window, left, y), pixel_of(from, from_window, left, y),
                    static_cast<size_t>(right - left + 1) * static_cast<size_t>(to->channels) * sizeof(float));
}

void read_part(Imf::MultiPartInputFile &file, int index, const Imf::FrameBuffer &frame) {
    Imf::InputPart part(file, index);
    part.setFrameBuffer(frame);
    part.readPixels(part.header().dataWindow().min.y, part.header().dataWindow().max.y);
}

owned_image read_data_window(Imf::MultiPartInputFile &file, const layer &chosen) {
    const Imath::Box2i &window = file.header(chosen.part).dataWindow();
    owned_image picture = image_for(window, chosen.names.size());
    read_part(file, chosen.part, frame_of(picture.get(), chosen.names, window));
    return picture;
}

image *decode(Imf::MultiPartInputFile &file, codec_fault *fault) {
    layer chosen = choose_layer(file);
    const Imf::Header &header = file.header(chosen.part);
    if (chosen.names.empty()) {
        codec_refuse(fault, is_deep(header) ? "holds deep data; save a flat image"
                                            : "has no channels named R, G, B or X, Y, Z; save it with those");
        return nullptr;
    }
    const Imath::Box2i &data = header.dataWindow(), &display = header.displayWindow();
    if (!codec_check_size(width_of(data), height_of(data), fault) ||
        !codec_check_size(width_of(display), height_of(display), fault))
        return nullptr;
    owned_image stored = read_data_window(file, chosen);
    if (data == display)
        return stored.release();
    owned_image shown = image_for(display, chosen.names.size());
    copy_overlap(stored.get(), data, shown.get(), display);
    return shown.release();
}

void encode_anew(const image *picture, byte_sink &sink) {
    std::vector<const char *> names = {picture->channels < 3 ? "Y" : "R", picture->channels < 3 ? "A" : "G", "B", "A"};
    names.resize(static_cast<size_t>(picture->channels));
    Imf::Header header(picture->width, picture->height);
    for (const char *name : names)
        header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    Imf::OutputFile file(sink, header, 0);
    file.setFrameBuffer(frame_of(picture, names, header.dataWindow()));
    file.writePixels(picture->height);
}

using channel_planes = std::map<std::string, std::vector<uint32_t>>;

/* Every channel in its own type, four bytes apart. */
Imf::FrameBuffer frame_of_planes(const Imf::Header &header, channel_planes &planes) {
    const Imath::Box2i &window = header.dataWindow();
    size_t width = static_cast<size_t>(width_of(window));
    Imf::FrameBuffer frame;
    for (auto at = header.channels().begin(); at != header.channels().end(); ++at) {
        std::vector<uint32_t> &plane = planes[at.name()];
        plane.resize(width * static_cast<size_t>(height_of(window)));
        frame.insert(at.name(),
                     Imf::Slice::Make(at.channel().type, plane.data(), window, sizeof(uint32_t),
                                      width * sizeof(uint32_t), at.channel().xSampling, at.channel().ySampling));
    }
    return frame;
}

void store_in_plane(const image *picture, size_t channel, Imf::PixelType type, std::vector<uint32_t> &plane) {
    for (size_t i = 0; i < plane.size(); i++) {
        float value = static_cast<const float *>(picture->data)[i * static_cast<size_t>(picture->channels) + channel];
        uint16_t bits = half(value).bits();
        if (type == Imf::HALF)
            std::memcpy(&plane[i], &bits, sizeof bits);
        else if (type == Imf::FLOAT)
            std::memcpy(&plane[i], &value, sizeof value);
    }
}

void write_part(Imf::MultiPartOutputFile &file, int index, const Imf::FrameBuffer &frame) {
    if (Imf::isTiled(file.header(index).type())) {
        Imf::TiledOutputPart part(file, index);
        part.setFrameBuffer(frame);
        part.writeTiles(0, part.numXTiles() - 1, 0, part.numYTiles() - 1);
    } else {
        Imf::OutputPart part(file, index);
        part.setFrameBuffer(frame);
        part.writePixels(static_cast<int>(height_of(part.header().dataWindow())));
    }
}

bool encode_like(const image *picture, Imf::MultiPartInputFile &like, byte_sink &sink, codec_fault *fault) {
    std::vector<Imf::Header> headers;
    for (int part = 0; part < like.parts(); part++) {
        Imf::Header header = like.header(part);
        if (is_deep(header) || (header.hasTileDescription() && header.tileDescription().mode != Imf::ONE_LEVEL))
            return codec_refuse(fault, "has mipmaps or deep data, which norma cannot write back");
        if (!codec_check_size(width_of(header.dataWindow()), height_of(header.dataWindow()), fault))
            return false;
        if (header.compression() >= Imf::PXR24_COMPRESSION)
            header.compression() = Imf::ZIP_COMPRESSION;
        header.erase("chunkCount");
        headers.push_back(header);
    }
    layer chosen = choose_layer(like);
    const Imf::Header &changed = like.header(chosen.part);
    owned_image stored = read_data_window(like, chosen);
    copy_overlap(picture, changed.displayWindow(), stored.get(), changed.dataWindow());
    Imf::MultiPartOutputFile file(sink, headers.data(), like.parts(), false, 0);
    for (int part = 0; part < like.parts(); part++) {
        channel_planes planes;
        Imf::FrameBuffer frame = frame_of_planes(like.header(part), planes);
        read_part(like, part, frame);
        for (size_t c = 0; part == chosen.part && c < chosen.names.size(); c++)
            store_in_plane(stored.get(), c, changed.channels()[chosen.names[c]].type, planes[chosen.names[c]]);
        write_part(file, part, frame);
    }
    return true;
}

/* The library sizes its tables by the header before norma sees it. The room left over the limit gives a file that is
 * merely too large norma's own message. */
bool limit_headers() {
    Imf::Header::setMaxImageSize(8 * LIMIT_IMAGE_SIDE, 8 * LIMIT_IMAGE_SIDE);
    Imf::Header::setMaxTileSize(LIMIT_IMAGE_SIDE, LIMIT_IMAGE_SIDE);
    return true;
}

} // namespace

image *codec_decode_exr(encoded_image file, codec_fault *fault) {
    try {
        [[maybe_unused]] static const bool limited = limit_headers();
        byte_source source(file);
        Imf::MultiPartInputFile parts(source, 0);
        return decode(parts, fault);
    } catch (const std::exception &failure) {
        codec_report_damage(fault, failure.what());
        return nullptr;
    }
}

bool codec_encode_exr(const image *picture, encoded_image like, text *out, codec_fault *fault) {
    try {
        byte_sink sink(out);
        if (!like.size) {
            encode_anew(picture, sink);
            return true;
        }
        byte_source source(like);
        Imf::MultiPartInputFile parts(source, 0);
        return encode_like(picture, parts, sink, fault);
    } catch (const std::exception &) {
        return codec_refuse(fault, "cannot be written as EXR");
    }
}
