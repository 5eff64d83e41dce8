#include "support/meshes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace octaray::test {
namespace {

using Corners = std::array<Vec3<long double>, 3>;

long double orientation(const auto& a, const auto& b, const auto& c, const auto& d) {
  return dot(cross(b - a, c - a), d - a);
}

bool has_edge_through(const Corners& own, const Corners& other) {
  const auto& [a, b, c] = other;
  for (std::size_t i = 0; i < 3; ++i) {
    const auto& p = own[i];
    const auto& q = own[(i + 1) % 3];
    if (std::ranges::contains(other, p) || std::ranges::contains(other, q) ||
        orientation(a, b, c, p) * orientation(a, b, c, q) >= 0)
      continue;
    const std::array turns{orientation(p, q, a, b), orientation(p, q, b, c), orientation(p, q, c, a)};
    if (std::ranges::min(turns) > 0 || std::ranges::max(turns) < 0) return true;
  }
  return false;
}

std::string flaw_in_topology(const Triangles& mesh) {
  std::vector<std::map<std::uint32_t, std::uint32_t>> fans(mesh.positions.size());
  for (const Face& face : mesh.faces) {
    for (std::size_t i = 0; i < 3; ++i) {
      if (!fans[face[i]].emplace(face[(i + 1) % 3], face[(i + 2) % 3]).second)
        return "an edge has two faces on one side";
    }
  }
  for (auto& fan : fans) {
    if (fan.size() < 3) return "a vertex has fewer than three faces";
    const std::uint32_t first = fan.begin()->first;
    std::uint32_t last = first;
    while (const auto link = fan.extract(last)) last = link.mapped();
    if (last != first || !fan.empty()) return "the faces at a vertex are not one closed fan";
  }
  std::set<std::array<float, 3>> places;
  for (const auto& [x, y, z] : mesh.positions) places.insert({x, y, z});
  return places.size() < mesh.positions.size() ? "two vertices are in one place" : "";
}

}  // namespace

std::string box_as_obj(const Vector& size) {
  std::string text;
  for (int i = 0; i < 8; ++i)
    text += fmt::format("v {} {} {}\n", size.x * (i % 2 - 0.5), size.y * ((i >> 1 & 1) - 0.5),
                        size.z * ((i >> 2) - 0.5));
  return text + "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 1 5 7 3\nf 2 4 8 6\nf 3 7 8 4\n";
}

std::string ball_as_obj(int rings) {
  std::string text;
  const int around = 2 * rings;
  for (int i = 0; i < (rings + 1) * around; ++i) {
    const int ring = i / around;
    const double down = std::numbers::pi * ring / rings;
    const double turn = std::numbers::pi * (i % around) / rings;
    text += fmt::format("v {:.7f} {:.7f} {:.7f}\n", std::sin(down) * std::cos(turn), std::cos(down),
                        std::sin(down) * std::sin(turn));
  }
  for (int i = 0; i < rings * around; ++i) {
    const int next = i - i % around + (i + 1) % around;
    text += fmt::format("f {} {} {} {}\n", i + 1, next + 1, next + around + 1, i + around + 1);
  }
  return text;
}

double volume_of(const Triangles& mesh) {
  const auto at = [&](std::uint32_t vertex) { return cast<long double>(mesh.positions[vertex]); };
  long double total = 0;
  for (const auto [a, b, c] : mesh.faces) total += orientation(at(0), at(a), at(b), at(c)) / 6;
  return static_cast<double>(total);
}

std::string flaw_of(const Triangles& mesh) {
  if (std::string flaw = flaw_in_topology(mesh); !flaw.empty()) return flaw;
  struct Placed {
    Vec3<float> low, high;
    Corners corners;
  };
  std::vector<Placed> all;
  for (const Face& face : mesh.faces) {
    const auto [a, b, c] = each(Vec3{0, 1, 2}, [&](int i) { return mesh.positions[face[i]]; });
    if (cross(cast<double>(b - a), cast<double>(c - a)) == Vector{}) return "a face has no area";
    all.push_back({min(a, min(b, c)),
                   max(a, max(b, c)),
                   {cast<long double>(a), cast<long double>(b), cast<long double>(c)}});
  }
  std::ranges::sort(all, {}, [](const Placed& own) { return own.low.x; });
  for (const Placed* one = all.data(); one != all.data() + all.size(); ++one) {
    for (const Placed* other = one + 1; other != all.data() + all.size() && other->low.x <= one->high.x;
         ++other) {
      if (other->low.y > one->high.y || one->low.y > other->high.y || other->low.z > one->high.z ||
          one->low.z > other->high.z)
        continue;
      if (has_edge_through(one->corners, other->corners) || has_edge_through(other->corners, one->corners))
        return fmt::format("two faces cross near {}, {}, {}", one->low.x, one->low.y, one->low.z);
    }
  }
  return "";
}

}  // namespace octaray::test
