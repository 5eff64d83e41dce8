#include "meshing/cube_cases.h"

#include <algorithm>
#include <bit>
#include <map>

namespace octaray::meshing {
namespace {

using CubeTriangles = std::vector<std::array<CubeEdge, 3>>;

CubeEdge edge_between(unsigned one, unsigned other) {
  return static_cast<CubeEdge>(3 * (one & other) + std::countr_zero(one ^ other));
}

bool share_a_face(CubeEdge a, CubeEdge b) { return ((a / 3 ^ b / 3) | 1 << a % 3 | 1 << b % 3) != 7; }

/// On each face, from where its rim goes into the solid to where it comes out again.
std::map<CubeEdge, CubeEdge> segments_of(unsigned inside) {
  std::map<CubeEdge, CubeEdge> next;
  for (unsigned face = 0; face < 6; ++face) {
    const unsigned base = face / 3 << face % 3;
    const unsigned u = 1U << (face + 1) % 3;
    const unsigned v = 1U << (face + 2) % 3;
    // Anticlockwise from outside the cube.
    const std::array rim = face < 3 ? std::array{base, base | v, base | u | v, base | u}
                                    : std::array{base, base | u, base | u | v, base | v};
    const auto is_inside = [&](unsigned place) { return (inside >> rim[place % 4] & 1U) != 0; };
    for (unsigned start = 0; start < 4; ++start) {
      if (is_inside(start) || !is_inside(start + 1)) continue;
      unsigned last = start + 1;
      while (is_inside(last + 1)) ++last;
      next[edge_between(rim[start], rim[(start + 1) % 4])] = edge_between(rim[last % 4], rim[(last + 1) % 4]);
    }
  }
  return next;
}

CubeTriangles triangulate_cube(unsigned inside) {
  CubeTriangles triangles;
  for (std::map<CubeEdge, CubeEdge> next = segments_of(inside); !next.empty();) {
    std::vector<CubeEdge> loop;
    for (auto link = next.extract(next.begin()); link; link = next.extract(link.mapped()))
      loop.push_back(link.key());
    while (std::any_of(loop.begin() + 2, loop.end() - 1,
                       [&](CubeEdge far) { return share_a_face(loop[0], far); }))
      std::ranges::rotate(loop, loop.begin() + 1);
    for (std::size_t i = 2; i < loop.size(); ++i) triangles.push_back({loop[0], loop[i - 1], loop[i]});
  }
  return triangles;
}

}  // namespace

const CubeTriangles& triangles_of_cube(unsigned inside) {
  static const std::array<CubeTriangles, 256> all = [] {
    std::array<CubeTriangles, 256> cases;
    for (unsigned number = 0; number < cases.size(); ++number) cases[number] = triangulate_cube(number);
    return cases;
  }();
  return all[inside];
}

}  // namespace octaray::meshing
