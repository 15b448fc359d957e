/* Each attribute is quantised on the very grid that it was stored on, so values that were not edited come back as they
 * were, and a mesh still meets its neighbours. */
#include "geometry/model/draco_edit.h"

#include <draco/attributes/attribute_octahedron_transform.h>
#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/decode.h>
#include <draco/compression/expert_encode.h>

namespace {

constexpr int SPEED = 3;       /* that of Draco's own tools */
constexpr int ADDED_BITS = 12; /* for an attribute that the mesh lacked: 0.03° */

/* Null if it is damaged. Attributes that stay quantised carry their grids. */
std::unique_ptr<draco::Mesh> decode(const void *bytes, size_t size, bool stays_quantised) {
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(bytes), size);
    draco::Decoder decoder;
    for (int type = 0; stays_quantised && type < draco::GeometryAttribute::NAMED_ATTRIBUTES_COUNT; type++)
        decoder.SetSkipAttributeTransform(static_cast<draco::GeometryAttribute::Type>(type));
    auto decoded = decoder.DecodeMeshFromBuffer(&buffer);
    return decoded.ok() ? std::move(decoded).value() : nullptr;
}

std::unique_ptr<draco::PointAttribute> carried(const draco::PointAttribute &stored, const draco_edit &edit) {
    auto attribute = std::make_unique<draco::PointAttribute>();
    attribute->CopyFrom(stored);
    attribute->SetExplicitMapping(edit.counts.points);
    for (draco::PointIndex point(0); point < static_cast<uint32_t>(edit.counts.points); ++point)
        attribute->SetPointMapEntry(point, stored.mapped_index(draco::PointIndex(edit.source[point.value()])));
    return attribute;
}

std::unique_ptr<draco::PointAttribute> replaced(const draco_replacement &with, size_t points) {
    auto attribute = std::make_unique<draco::PointAttribute>();
    attribute->Init(with.components == 3 ? draco::GeometryAttribute::NORMAL : draco::GeometryAttribute::GENERIC,
                    static_cast<int8_t>(with.components), draco::DT_FLOAT32, false, points);
    attribute->buffer()->Write(0, with.values, points * with.components * sizeof(float));
    attribute->DeduplicateValues(*attribute);
    return attribute;
}

const draco_replacement *replacement_of(const draco_edit &edit, uint32_t id) {
    for (const draco_replacement &each : edit.replacements)
        if (each.values && each.id == id)
            return &each;
    return nullptr;
}

void add_attribute(draco::Mesh &mesh, std::unique_ptr<draco::PointAttribute> attribute, size_t id) {
    mesh.attribute(mesh.AddAttribute(std::move(attribute)))->set_unique_id(static_cast<uint32_t>(id));
}

void build(draco::Mesh &mesh, const draco::Mesh &stored, const draco_edit &edit) {
    mesh.set_num_points(static_cast<uint32_t>(edit.counts.points));
    for (const uint32_t *corners = edit.indices; corners < edit.indices + 3 * edit.counts.triangles; corners += 3)
        mesh.AddFace({draco::PointIndex(corners[0]), draco::PointIndex(corners[1]), draco::PointIndex(corners[2])});
    for (int i = 0; i < stored.num_attributes(); i++) {
        const draco::PointAttribute &attribute = *stored.attribute(i);
        const draco_replacement *with = replacement_of(edit, attribute.unique_id());
        add_attribute(mesh, with ? replaced(*with, edit.counts.points) : carried(attribute, edit),
                      attribute.unique_id());
    }
    for (const draco_replacement &each : edit.replacements)
        if (each.values && !stored.GetAttributeByUniqueId(static_cast<uint32_t>(each.id)))
            add_attribute(mesh, replaced(each, edit.counts.points), each.id);
    if (stored.GetMetadata())
        mesh.AddMetadata(std::make_unique<draco::GeometryMetadata>(*stored.GetMetadata()));
}

/* The encoder's own setter for a grid keeps only six decimals. */
void set_grid(draco::ExpertEncoder &encoder, int attribute, const std::vector<float> &origin, float range) {
    draco::Options options = *encoder.options().FindAttributeOptions(attribute);
    std::string words;
    char word[32];
    for (float value : origin) {
        std::snprintf(word, sizeof word, "%.9g ", static_cast<double>(value));
        words += word;
    }
    options.SetString("quantization_origin", words);
    std::snprintf(word, sizeof word, "%.9g", static_cast<double>(range));
    options.SetString("quantization_range", word);
    encoder.options().SetAttributeOptions(attribute, options);
}

/* `stored` is null for an attribute that is new. */
void keep_precision(draco::ExpertEncoder &encoder, int attribute, const draco::PointAttribute *stored,
                    const draco_replacement *with) {
    draco::AttributeQuantizationTransform grid;
    draco::AttributeOctahedronTransform octahedron;
    const bool has_grid = stored && grid.InitFromAttribute(*stored);
    const bool is_octahedral = stored && octahedron.InitFromAttribute(*stored);
    const bool is_exact = stored && (!with || stored->data_type() == draco::DT_FLOAT32);
    if (!has_grid && !is_octahedral && is_exact)
        return;
    encoder.SetAttributeQuantization(attribute, has_grid        ? grid.quantization_bits()
                                                : is_octahedral ? octahedron.quantization_bits()
                                                                : ADDED_BITS);
    if (with && with->components == 4)
        set_grid(encoder, attribute, {-1, -1, -1, -1}, 2);
    else if (has_grid && !with)
        set_grid(encoder, attribute, grid.min_values(), grid.range());
}

bool encode(const draco_edit &edit, draco::EncoderBuffer &out) {
    const auto stored = decode(edit.bytes, edit.size, false), quantised = decode(edit.bytes, edit.size, true);
    if (!stored || !quantised)
        return false;
    draco::Mesh mesh;
    build(mesh, *stored, edit);
    draco::ExpertEncoder encoder(mesh);
    encoder.SetSpeedOptions(SPEED, SPEED);
    encoder.SetEncodingMethod(edit.keeps_order ? draco::MESH_SEQUENTIAL_ENCODING : draco::MESH_EDGEBREAKER_ENCODING);
    for (int i = 0; i < mesh.num_attributes(); i++)
        keep_precision(encoder, i, i < quantised->num_attributes() ? quantised->attribute(i) : nullptr,
                       replacement_of(edit, mesh.attribute(i)->unique_id()));
    return encoder.EncodeToBuffer(&out).ok();
}

} // namespace

uint8_t *draco_encode_edited(const draco_edit *edit, size_t *size, draco_size *decoded) {
    try {
        draco::EncoderBuffer out;
        const auto again = encode(*edit, out) ? decode(out.data(), out.size(), true) : nullptr;
        void *bytes = again ? std::malloc(out.size()) : nullptr;
        if (!bytes)
            return nullptr;
        *size = out.size();
        *decoded = {again->num_points(), again->num_faces()};
        return static_cast<uint8_t *>(std::memcpy(bytes, out.data(), out.size()));
    } catch (const std::exception &) {
        return nullptr;
    }
}
