#include "geometry/sdf/freeform/sheets.h"

#include <algorithm>

#include "geometry/sdf/freeform/winding.h"

namespace octaray::sdf {
namespace {

/// The length of a piece's area vector over its area. It is 1 if it is flat, and 0 if it is closed.
constexpr double least_flatness = 0.7;
/// Beside a sheet the winding number is a half, and within a solid 1.
constexpr double least_solid_winding = 0.7;
constexpr std::size_t most_sampled_faces = 32;
constexpr float sampled_height_over_width = 0.05F;
/// A large sheet can make a small piece of a solid seem one too, so sheets go in rounds, by their share of
/// the largest's area.
constexpr std::array least_shares_dropped{0.25, 0.25, 0.25, 0.0};

struct FlatPiece {
  const std::vector<std::uint32_t>* faces;
  double area;
};

std::vector<FlatPiece> sheets_among(const Winding& winding, const std::vector<Vec3<float>>& positions,
                                    const std::vector<Face>& faces, const FieldKernels& kernels) {
  const auto triangle_of = [&](std::uint32_t face) { return Triangle<float>::of(positions, faces[face]); };
  std::vector<FlatPiece> flat;
  for (const std::vector<std::uint32_t>& piece : winding.pieces) {
    Vector total{};
    double area = 0;
    for (const std::uint32_t face : piece) {
      total = total + cast<double>(triangle_of(face).area_vector());
      area += length(triangle_of(face).area_vector());
    }
    if (length(total) > least_flatness * area) flat.push_back({&piece, area});
  }
  if (flat.empty()) return flat;

  const TriangleSoup soup = soup_of(positions, faces);
  std::erase_if(flat, [&](const FlatPiece& piece) {
    double excess = 0;
    for (std::size_t i = 0; i < piece.faces->size(); i += piece.faces->size() / most_sampled_faces + 1) {
      const Triangle<float> own = triangle_of((*piece.faces)[i]);
      const float area = length(own.area_vector());
      const Vec3<float> lift = direction_of(own.area_vector()) * (sampled_height_over_width * sqrt(area));
      std::array<float, 2> windings{};
      kernels.soup_windings(soup, std::array{own.center() + lift, own.center() - lift}, windings);
      excess += area * (max(abs(windings[0]), abs(windings[1])) - least_solid_winding);
    }
    return excess > 0;
  });
  return flat;
}

}  // namespace

TriangleSoup soup_of(const std::vector<Vec3<float>>& positions, const std::vector<Face>& faces) {
  std::vector<Triangle<float>> triangles;
  triangles.reserve(faces.size());
  for (const Face& face : faces) triangles.push_back(Triangle<float>::of(positions, face));
  return TriangleSoup(triangles);
}

bool drop_sheets(const std::vector<Vec3<float>>& positions, std::vector<Face>& faces,
                 const FieldKernels& kernels) {
  Winding winding = wind_alike(faces);
  for (const double least_share : least_shares_dropped) {
    const std::vector<FlatPiece> sheets = sheets_among(winding, positions, faces, kernels);
    if (sheets.empty()) break;
    const double largest_area = std::ranges::max(sheets, {}, &FlatPiece::area).area;
    for (const auto& [piece, area] : sheets) {
      if (area < least_share * largest_area) continue;
      for (const std::uint32_t face : *piece) faces[face] = {};
    }
    std::erase(faces, Face{});
    winding = wind_alike(faces);
  }
  return winding.is_closed;
}

}  // namespace octaray::sdf
