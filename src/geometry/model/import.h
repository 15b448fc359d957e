/* A model file as one mesh, ready to draw. */
#pragma once

#include "base/messages.h"
#include "geometry/mesh/mesh.h"
#include "geometry/model/model.h"

/* Left false, the last four give the model as a viewer shows it. */
typedef struct mesh_request {
    const char *path;
    location named_at;
    model_pose pose;
    bool need_normal_maps; /* one that cannot be read is an error, not a warning */

    /* Adds the streams uv, uv1... exactly as stored; color, color1...; skinIndex, skinWeight, skinIndex1...; and a
     * custom _NAME as name. Parts that lack one have (0, 0, 0, 1) there, or white for a colour. */
    bool with_streams;

    /* Leaves skinned parts in their bind pose, and fills in `joints`: all skins in turn, with skinIndex offset to
     * match. Parts with no skin follow one more joint, the identity. A model with no skin has no joints. */
    bool shader_skins;

    /* Leaves morph targets out of the vertices, as offsets in the streams morphTarget0..., morphNormal0... and
     * morphTangent0..., where the file has them, and fills in `morph_weights`. */
    bool shader_morphs;

    /* Where every mesh is drawn at the same two or more places, keeps it once and fills in `instances`. Otherwise they
     * are in the vertices as usual. Custom attributes of instances are streams either way. */
    bool shader_instances;
} mesh_request;

/* Node transforms are applied to the vertices, and a mirrored node has its winding and handedness turned to match.
 * Missing normals are made from the faces, and missing tangents by the MikkTSpace method. Every vertex is used by a
 * triangle. A texture that cannot be read adds to `warnings`, which may be NULL. */
mesh *mesh_load(const mesh_request *request, messages *warnings, error *err);
