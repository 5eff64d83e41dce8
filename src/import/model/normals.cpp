#include "import/model/normals.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "math/triangle.h"
#include "math/weld.h"
#include "parallel/parallel.h"

namespace octaray {
namespace {

constexpr std::size_t places_per_task = 1 << 14;
/// Around the tip of a larger fan, a face is compared only with so many others.
constexpr std::size_t most_compared = 32;
/// The cosine of 40 degrees.
constexpr float least_believed_cosine = 0.766F;

/// The corners that meet at each place. A corner's number is three times its face's, plus 0, 1 or 2.
class CornersByPlace {
 public:
  explicit CornersByPlace(const Triangles& part)
      : starts_(part.positions.size() + 2), corners_(3 * part.faces.size()) {
    const std::vector<std::uint32_t> places = first_equals(part.positions);
    const auto place_of = [&](std::uint32_t corner) { return places[part.faces[corner / 3][corner % 3]]; };
    for (std::uint32_t corner = 0; corner < corners_.size(); ++corner) ++starts_[place_of(corner) + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::uint32_t corner = 0; corner < corners_.size(); ++corner)
      corners_[starts_[place_of(corner) + 1]++] = corner;
  }

  std::span<const std::uint32_t> operator[](std::size_t place) const {
    return std::span(corners_).subspan(starts_[place], starts_[place + 1] - starts_[place]);
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> corners_;
};

/// The faces around one place.
class Fan {
 public:
  Fan(const Triangles& part, double crease_angle)
      : part_(part), least_cosine_(static_cast<float>(std::cos(radians(crease_angle)))) {}

  void gather(std::span<const std::uint32_t> corners) {
    sides_.clear();
    for (const std::uint32_t corner : corners) {
      const Face& face = part_.faces[corner / 3];
      const auto to_corner = [&](std::uint32_t ahead) {
        return cast<double>(part_.positions[face[(corner + ahead) % 3]] - part_.positions[face[corner % 3]]);
      };
      const Vector next = to_corner(1);
      const Vector last = to_corner(2);
      const Vector area = cross(next, last);
      const double size = length(area);
      // By its area, a large face stays flat beside a bevel. By its angle, how a quad is cut matters little.
      const double spread = 1 - dot(next, last) / sqrt(length_squared(next) * length_squared(last));
      sides_.push_back(size > 0 && std::isfinite(size)
                           ? Side{cast<float>(area / size), cast<float>(area * spread)}
                           : Side{});
    }
  }

  [[nodiscard]] const Vec3<float>& face_normal(std::size_t side) const { return sides_[side].normal; }

  /// Whether all the faces are within half of the crease angle of one of them, and so all get one normal.
  [[nodiscard]] bool is_gentle() const {
    return std::ranges::all_of(
        sides_, [&](const Side& side) { return dot(side.normal, sides_[0].normal) >= gentle_cosine_; });
  }

  /// Also tells whether it has left any face out.
  [[nodiscard]] std::pair<Vec3<float>, bool> smooth_normal(std::size_t side) const {
    Vec3<float> total{};
    bool has_crease = false;
    for (std::size_t other = 0; other < sides_.size(); other += sides_.size() / most_compared + 1) {
      const bool is_smooth = dot(sides_[other].normal, sides_[side].normal) >= least_cosine_;
      if (is_smooth) total = total + sides_[other].weighted;
      has_crease = has_crease || (!is_smooth && sides_[other].normal != Vec3<float>{});
    }
    return {direction_of(total), has_crease};
  }

 private:
  struct Side {
    Vec3<float> normal;
    Vec3<float> weighted;
  };

  const Triangles& part_;
  float least_cosine_;
  float gentle_cosine_ = sqrt((1 + least_cosine_) / 2);
  std::vector<Side> sides_;
};

/// A corner whose normal is not that of its vertex.
struct OddCorner {
  std::uint32_t corner;
  Vec3<float> normal;
};

/// Those at one place. The first at each vertex sets its normal.
void shade_corners(std::span<const std::uint32_t> corners, const std::vector<Vec3<float>>& given,
                   StatedNormals stated, Fan& fan, Triangles& part, std::vector<OddCorner>& odd) {
  fan.gather(corners);
  const bool is_gentle = fan.is_gentle();
  Vec3<float> smooth{};
  bool has_crease = false;
  for (std::size_t side = 0; const std::uint32_t corner : corners) {
    const std::uint32_t vertex = part.faces[corner / 3][corner % 3];
    if (side == 0 || !is_gentle) std::tie(smooth, has_crease) = fan.smooth_normal(side);
    const Vec3<float> own = given.empty() ? Vec3<float>{} : given[vertex];
    const bool is_doubted = stated == StatedNormals::replaced_at_creases && has_crease &&
                            abs(dot(own, fan.face_normal(side))) < least_believed_cosine;
    const Vec3<float> normal = own == Vec3<float>{} || is_doubted ? smooth : own;
    if (part.normals[vertex] == Vec3<float>{}) part.normals[vertex] = normal;
    if (part.normals[vertex] != normal) odd.push_back({corner, normal});
    ++side;
  }
}

void split_vertices(Triangles& part, const std::vector<OddCorner>& corners) {
  std::vector<std::uint32_t> originals;
  const std::size_t first_copy = part.positions.size();
  for (const auto& [corner, normal] : corners) {
    std::uint32_t& vertex = part.faces[corner / 3][corner % 3];
    std::size_t copy = originals.size() - std::min(originals.size(), most_compared);
    while (copy < originals.size() &&
           (originals[copy] != vertex || part.normals[first_copy + copy] != normal))
      ++copy;
    if (copy == originals.size()) {
      originals.push_back(vertex);
      part.normals.push_back(normal);
      part.positions.push_back(part.positions[vertex]);
      if (!part.uvs.empty()) part.uvs.push_back(part.uvs[vertex]);
      if (!part.colors.empty()) part.colors.push_back(part.colors[vertex]);
    }
    vertex = static_cast<std::uint32_t>(first_copy + copy);
  }
}

}  // namespace

void complete_normals(Triangles& part, double crease_angle, StatedNormals stated) {
  for (Vec3<float>& normal : part.normals) normal = direction_of(normal);
  const bool is_complete = !part.normals.empty() && !std::ranges::contains(part.normals, Vec3<float>{});
  if (!(crease_angle > 0) || (is_complete && stated == StatedNormals::kept)) return;

  const std::size_t count = part.positions.size();
  const std::vector<Vec3<float>> given = std::exchange(part.normals, std::vector<Vec3<float>>(count));
  const CornersByPlace corners_at(part);
  std::vector<std::vector<OddCorner>> odd(count / places_per_task + 1);
  parallel_chunks(count, places_per_task, [&](std::size_t begin, std::size_t end) {
    Fan fan(part, crease_angle);
    for (std::size_t place = begin; place < end; ++place)
      shade_corners(corners_at[place], given, stated, fan, part, odd[begin / places_per_task]);
  });
  for (const std::vector<OddCorner>& some : odd) split_vertices(part, some);
}

}  // namespace octaray
