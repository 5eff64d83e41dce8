#include "import/model/polygons.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "math/vector.h"
#include "octaray/error.h"

namespace octaray {
namespace {

/// Cuts off one corner after another, where that leaves the rest a simple polygon.
class EarClipper {
 public:
  EarClipper(std::span<const std::uint32_t> vertices, const Triangles& part) {
    const auto count = static_cast<std::uint32_t>(vertices.size());
    const Vector first = cast<double>(part.positions[vertices.front()]);
    for (std::uint32_t i = 0; i < count; ++i)
      corners_.push_back({cast<double>(part.positions[vertices[i]]) - first, vertices[i],
                          (i + count - 1) % count, (i + 1) % count});
    for (const Corner& corner : corners_)
      normal_ = normal_ + cross(corner.place, corners_[corner.next].place);
    for (std::uint32_t i = 0; i < count; ++i) {
      if (!is_convex(corners_[i])) reflex_.push_back(i);
    }
  }

  void clip(std::vector<Face>& faces) {
    std::uint32_t at = 1;
    // A polygon that crosses itself may have no ear. After a whole round, any corner will do.
    bool takes_any = false;
    for (std::size_t left = corners_.size(), failures = 0; left >= 3; at = corners_[at].next) {
      Corner& corner = corners_[at];
      takes_any = takes_any || failures > left;
      if (!takes_any && left > 3 && !is_ear(corner)) {
        ++failures;
        continue;
      }
      faces.push_back({corners_[corner.last].vertex, corner.vertex, corners_[corner.next].vertex});
      corners_[corner.last].next = corner.next;
      corners_[corner.next].last = corner.last;
      corner.is_cut = true;
      failures = 0;
      --left;
      // Passing over the next one makes triangles of even size, and not a fan of slivers.
      at = corner.next;
    }
  }

 private:
  struct Corner {
    Vector place;
    std::uint32_t vertex;
    std::uint32_t last;
    std::uint32_t next;
    bool is_cut = false;
  };

  [[nodiscard]] double turn(const Vector& a, const Vector& b, const Vector& c) const {
    return dot(cross(b - a, c - a), normal_);
  }
  [[nodiscard]] bool is_convex(const Corner& corner) const {
    return turn(corners_[corner.last].place, corner.place, corners_[corner.next].place) > 0;
  }

  [[nodiscard]] bool is_ear(const Corner& corner) const {
    const Vector& a = corners_[corner.last].place;
    const Vector& b = corner.place;
    const Vector& c = corners_[corner.next].place;
    // The bridge to a hole passes the same places twice.
    if (a == b || b == c) return true;
    return is_convex(corner) && std::ranges::none_of(reflex_, [&](std::uint32_t number) {
             const Vector& p = corners_[number].place;
             return !corners_[number].is_cut && turn(c, a, p) >= 0 && turn(a, b, p) >= 0 &&
                    turn(b, c, p) >= 0 && p != a && p != b && p != c;
           });
  }

  std::vector<Corner> corners_;
  std::vector<std::uint32_t> reflex_;
  Vector normal_{};
};

}  // namespace

void add_polygon(std::span<const std::uint32_t> vertices, Triangles& part) {
  if (vertices.size() > limits::polygon_corners)
    throw Error(fmt::format("a polygon has {} corners, and the limit is {}", vertices.size(),
                            limits::polygon_corners));
  if (vertices.size() == 3) part.faces.push_back({vertices[0], vertices[1], vertices[2]});
  if (vertices.size() > 3) EarClipper(vertices, part).clip(part.faces);
}

void add_strip(std::span<const std::uint32_t> vertices, Triangles& part) {
  for (std::size_t i = 2; i < vertices.size(); ++i)
    part.faces.push_back({vertices[i - 2 + i % 2], vertices[i - 1 - i % 2], vertices[i]});
}

}  // namespace octaray
