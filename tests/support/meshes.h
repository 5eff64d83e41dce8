#pragma once

#include "math/vector.h"
#include "octaray/meshing.h"

/// Meshes to test with, and a judge of meshes that shares no code with the mesher.
namespace octaray::test {

/// The vertices of a box about the origin, and its six faces as quads, for an OBJ file that has no others.
std::string box_as_obj(const Vector& size);
/// Of radius 1, by latitude and longitude, with no normals.
std::string ball_as_obj(int rings);

double volume_of(const Triangles& mesh);
/// The first way in which it is not closed and manifold, or has faces that cross; or nothing.
std::string flaw_of(const Triangles& mesh);

}  // namespace octaray::test
