#include "geometry/sdf/freeform/winding.h"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <ranges>

namespace octaray::sdf {
namespace {

struct HalfEdge {
  std::uint64_t ends;  ///< The lower number first.
  std::uint32_t corner;
  bool rises;
};

struct Neighbour {
  static constexpr std::uint32_t none = 0xffffffffU;
  std::uint32_t face = none;
  bool agrees = true;
};

auto by_edge(const std::vector<HalfEdge>& halves) {
  return halves | std::views::chunk_by([](const HalfEdge& a, const HalfEdge& b) { return a.ends == b.ends; });
}

/// `neighbours` has three for each face.
std::vector<bool> faces_to_turn(const std::vector<Neighbour>& neighbours,
                                std::vector<std::vector<std::uint32_t>>& pieces) {
  std::vector<bool> is_seen(neighbours.size() / 3);
  std::vector<bool> turns(is_seen.size());
  for (std::uint32_t start = 0; start < is_seen.size(); ++start) {
    if (is_seen[start]) continue;
    is_seen[start] = true;
    std::vector<std::uint32_t>& piece = pieces.emplace_back(1, start);
    for (std::size_t i = 0; i < piece.size(); ++i) {
      for (const auto& [face, agrees] : std::span(&neighbours[std::size_t{3} * piece[i]], 3)) {
        if (face == Neighbour::none || is_seen[face]) continue;
        is_seen[face] = true;
        turns[face] = turns[piece[i]] == agrees;
        piece.push_back(face);
      }
    }
    if (2 * std::ranges::count_if(piece, [&](std::uint32_t face) -> bool { return turns[face]; }) <=
        std::ssize(piece))
      continue;
    for (const std::uint32_t face : piece) turns[face].flip();
  }
  return turns;
}

}  // namespace

Winding wind_alike(std::vector<Face>& faces) {
  std::vector<HalfEdge> halves(3 * faces.size());
  for (std::uint32_t corner = 0; corner < halves.size(); ++corner) {
    const std::uint64_t from = faces[corner / 3][corner % 3];
    const std::uint64_t to = faces[corner / 3][(corner + 1) % 3];
    halves[corner] = {std::min(from, to) << 32 | std::max(from, to), corner, from < to};
  }
  tbb::parallel_sort(halves, [](const HalfEdge& a, const HalfEdge& b) { return a.ends < b.ends; });
  std::vector<Neighbour> neighbours(halves.size());
  for (const auto edge : by_edge(halves)) {
    for (int i = 0; edge.size() == 2 && i < 2; ++i)
      neighbours[edge[i].corner] = {edge[1 - i].corner / 3, edge[0].rises != edge[1].rises};
  }
  Winding winding;
  const std::vector<bool> turns = faces_to_turn(neighbours, winding.pieces);
  for (std::size_t face = 0; face < faces.size(); ++face) {
    if (turns[face]) std::swap(faces[face][1], faces[face][2]);
  }
  winding.is_closed = std::ranges::all_of(by_edge(halves), [&](const auto& edge) {
    return 2 * std::ranges::count_if(
                   edge, [&](const HalfEdge& half) { return half.rises != turns[half.corner / 3]; }) ==
           std::ssize(edge);
  });
  return winding;
}

}  // namespace octaray::sdf
