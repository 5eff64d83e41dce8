#pragma once

#ifdef __clang__
// Boost 1.74 counts past the ends of these, which Clang allows only if they have a fixed type.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define int_float_mixture_enum \
  int_float_mixture_enum:      \
  int
#define sign_mixture_enum \
  sign_mixture_enum:      \
  int
#define udt_builtin_mixture_enum \
  udt_builtin_mixture_enum:      \
  int
// NOLINTEND(bugprone-macro-parentheses)
#include <boost/numeric/conversion/int_float_mixture_enum.hpp>
#include <boost/numeric/conversion/sign_mixture_enum.hpp>
#include <boost/numeric/conversion/udt_builtin_mixture_enum.hpp>
#undef int_float_mixture_enum
#undef sign_mixture_enum
#undef udt_builtin_mixture_enum
#endif

#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>

#include <filesystem>

#include "math/affine.h"

/// OpenVDB's headers take long to compile, so only this folder includes them.
namespace octaray {

enum class GridKind { density, level_set };

/// An empty name stands for `density`, or for the only grid that may be of the kind. Throws `Error`.
openvdb::FloatGrid::Ptr read_grid(const std::filesystem::path& file, const std::string& name, GridKind kind);

Vector as_vector(const auto& v) { return {1.0 * v.x(), 1.0 * v.y(), 1.0 * v.z()}; }

Transform to_voxels(const openvdb::FloatGrid& grid);

}  // namespace octaray
