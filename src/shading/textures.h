#pragma once

#include "ray/ray.h"
#include "shading/material_table.h"

namespace octaray {

/// Bilinear. (0, 0) is the top left corner; `u` wraps, and `v` wraps or stops at the edge.
Float3 read_bitmap(const Bitmap& bitmap, Float u, Float v, bool wraps_v);

/// Where a direction falls on a latitude-longitude image whose centre is along -Z, seen from inside.
Vec2<Float> latitude_longitude(const Float3& direction);

Float3 evaluate_texture(const TextureBinding& binding, const TextureFrame& frame, const Float3& position,
                        const HitPacket& hit);

}  // namespace octaray
