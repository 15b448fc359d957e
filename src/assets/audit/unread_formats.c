#include "assets/audit/unread_formats.h"

#include <strings.h>

#include "base/file.h"
#include "base/memory.h"
#include "geometry/image/image.h"

static const struct {
    const char *extension, *name;
} formats[] = {
    /* Models. */
    {"usd", "USD"},
    {"usda", "USD"},
    {"usdc", "USD"},
    {"usdz", "USD"},
    {"blend", "Blender"},
    {"max", "3ds Max"},
    {"3ds", "3DS"},
    {"ma", "Maya"},
    {"mb", "Maya"},
    {"c4d", "Cinema 4D"},
    {"lwo", "LightWave"},
    {"skp", "SketchUp"},
    {"3dm", "Rhino"},
    {"abc", "Alembic"},
    {"x3d", "X3D"},
    {"x3dv", "X3D"},
    {"wrl", "VRML"},
    {"vrm", "VRM"},
    {"3mf", "3MF"},
    {"amf", "AMF"},
    {"off", "OFF"},
    {"drc", "bare Draco"},
    {"step", "STEP"},
    {"stp", "STEP"},
    {"ifc", "IFC"},
    {"b3dm", "3D Tiles"},
    {"babylon", "Babylon"},
    {"uasset", "Unreal"},
    {"mesh", "an engine's mesh"},
    {"mdl", "an engine's mesh"},
    {"sdkmesh", "SDKMESH"},
    {"md2", "Quake"},
    {"md3", "Quake"},
    {"md5mesh", "Quake"},
    {"iqm", "IQM"},
    {"m3d", "M3D"},
    {"pmx", "PMX"},
    {"vox", "MagicaVoxel"},
    /* Textures. */
    {"basis", "Basis"},
    {"ktx", "KTX 1"},
    {"astc", "ASTC"},
    {"pvr", "PVR"},
    {"pkm", "ETC1"},
    {"crn", "Crunch"},
    {"vtf", "VTF"},
    {"avif", "AVIF"},
    {"jxl", "JPEG XL"},
    {"psd", "Photoshop"},
    {"hdr", "Radiance HDR"},
};

const char *unread_format_by_name(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (!strcasecmp(path_extension(path), formats[i].extension))
            return formats[i].name;
    return NULL;
}

const char *unread_format_of(const char *path) {
    if (!image_accepts(path))
        return unread_format_by_name(path);
    char start[IMAGE_SIGNATURE_BYTES];
    return image_unsupported_kind(start, file_read_start(path, start, sizeof start));
}
