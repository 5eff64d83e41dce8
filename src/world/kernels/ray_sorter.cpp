#include "world/kernels/ray_sorter.h"

#include <array>

namespace octaray {
namespace {

constexpr float neighbourhood_pixels = 32;
/// What is left after this many groups is too scattered to gain from more.
constexpr int most_groups = 12;
constexpr std::uint32_t no_original = 0xffffffffU;

}  // namespace

RaySorter::RaySorter(const Viewpoint& view) {
  const float size = neighbourhood_pixels * static_cast<float>(view.pixel_size);
  (view.projection == Projection::orthographic ? neighbourhood_.base : neighbourhood_.rate) = size;
}

void RaySorter::end_block() {
  while (const auto filled = static_cast<int>(sorted_.size() % block_rays)) {
    const Mask padding = first_lanes(block_rays - filled);
    sorted_.append({}, padding);
    originals_.append(no_original, padding);
  }
}

std::span<RayPacket> RaySorter::sort(std::span<const RayPacket> rays) {
  sorted_.clear();
  originals_.clear();
  for (std::size_t first = 0; first < rays.size(); first += sheaf_packets) {
    const std::span sheaf = rays.subspan(first, std::min(sheaf_packets, rays.size() - first));
    std::array<Mask, sheaf_packets> left;
    for (std::size_t i = 0; i < sheaf.size(); ++i) left[i] = sheaf[i].far > 0.0F;
    int groups = 0;
    for (std::size_t leader = 0; leader < sheaf.size(); ++leader) {
      while (any(left[leader])) {
        const Vec3<float> place = lane(sheaf[leader].origin, first_lane(left[leader]));
        const float reach_squared = square(neighbourhood_.at(length(place)));
        const Mask takes_all(++groups > most_groups);
        for (std::size_t i = leader; i < sheaf.size(); ++i) {
          const Mask near =
              left[i] & (takes_all | ~(length_squared(sheaf[i].origin - place) > reach_squared));
          sorted_.append(sheaf[i], near);
          originals_.append(lane_numbers() + static_cast<std::uint32_t>((first + i) * lanes), near);
          left[i] = left[i] & ~near;
        }
        end_block();
      }
    }
  }
  return sorted_.packets();
}

void RaySorter::mark_blocked(std::span<RayPacket> rays) {
  for (std::size_t i = 0; const Word originals : originals_.packets()) {
    for_each_lane(equal(sorted_.packets()[i++].far, 0.0F) & ~equal(originals, no_original), [&](int from) {
      const std::uint32_t ray = lane(originals, from);
      set_lane(rays[ray / lanes].far, static_cast<int>(ray % lanes), 0);
    });
  }
}

}  // namespace octaray
