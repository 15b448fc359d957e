#include "geometry/model/draco.h"

#include <cstdio>
#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

struct draco_geometry {
    std::unique_ptr<draco::PointCloud> cloud;
    const draco::Mesh *mesh; /* the same object, if it has faces */
};

draco_size draco_peek(const uint8_t *bytes, size_t size) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    draco::DracoHeader header;
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() || header.version_major != 2 ||
        header.version_minor < 2)
        return {0, 0};
    draco::GeometryMetadata metadata;
    if (header.flags & METADATA_FLAG_MASK && !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))
        return {0, 0};
    uint32_t points = 0, triangles = 0;
    uint8_t traversal;
    if (header.encoder_type == draco::POINT_CLOUD)
        buffer.Decode(&points);
    else if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING && draco::DecodeVarint(&triangles, &buffer))
        draco::DecodeVarint(&points, &buffer);
    else if (buffer.Decode(&traversal) && draco::DecodeVarint(&points, &buffer))
        draco::DecodeVarint(&triangles, &buffer);
    return {points, triangles};
}

static draco::Status decode_into(draco_geometry *geometry, const uint8_t *bytes, size_t size) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!decoded.ok())
        return decoded.status();
    geometry->cloud = std::move(decoded).value();
    geometry->mesh = dynamic_cast<const draco::Mesh *>(geometry->cloud.get());
    return draco::OkStatus();
}

draco_geometry *draco_decode(const uint8_t *bytes, size_t size, char *fault, size_t fault_size) {
    try {
        auto geometry = std::make_unique<draco_geometry>();
        draco::Status status = decode_into(geometry.get(), bytes, size);
        if (status.ok())
            return geometry.release();
        std::snprintf(fault, fault_size, "%s", status.error_msg());
    } catch (const std::exception &failure) {
        std::snprintf(fault, fault_size, "%s", failure.what());
    }
    return nullptr;
}

void draco_destroy(draco_geometry *geometry) { delete geometry; }

draco_size draco_size_of(const draco_geometry *geometry) {
    return {geometry->cloud->num_points(), geometry->mesh ? geometry->mesh->num_faces() : 0};
}

void draco_copy_indices(const draco_geometry *geometry, uint32_t *out) {
    for (draco::FaceIndex face(0); geometry->mesh && face < geometry->mesh->num_faces(); ++face)
        for (draco::PointIndex corner : geometry->mesh->face(face))
            *out++ = corner.value();
}

bool draco_copy_attribute(const draco_geometry *geometry, size_t id, size_t components, bool normalized, float *out) {
    int place = id <= INT32_MAX ? geometry->cloud->GetAttributeIdByUniqueId(static_cast<uint32_t>(id)) : -1;
    draco::PointAttribute *attribute = place < 0 ? nullptr : geometry->cloud->attribute(place);
    if (!attribute || static_cast<size_t>(attribute->num_components()) < components)
        return false;
    attribute->set_normalized(normalized);
    for (draco::PointIndex point(0); point < geometry->cloud->num_points(); ++point, out += components) {
        draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size())
            return false;
        if (attribute->data_type() == draco::DT_FLOAT32)
            std::memcpy(out, attribute->GetAddress(value), components * sizeof(float));
        else if (!attribute->ConvertValue(value, static_cast<int8_t>(components), out))
            return false;
    }
    return true;
}
