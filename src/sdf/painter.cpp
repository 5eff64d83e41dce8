#include "sdf/painter.h"

#include <array>

#include "simd/queue.h"

namespace octaray::sdf {
namespace {

/// The three greatest shares so far, greatest first.
class Palette {
 public:
  struct Entry {
    Word surface;
    Float share;
  };

  void add(std::uint32_t surface, Float share) {
    Mask placed(false);
    for (Entry& entry : entries_) {
      const Mask same = ~placed & equal(entry.surface, surface);
      entry.share = entry.share + select(same, share, 0.0F);
      placed = placed | same;
    }
    copy_lanes(~placed & (share > entries_[2].share), Entry{surface, share}, entries_[2]);
    for (const std::size_t upper : {1U, 0U}) {
      const Entry old = entries_[upper];
      const Mask rises = entries_[upper + 1].share > old.share;
      copy_lanes(rises, entries_[upper + 1], entries_[upper]);
      copy_lanes(rises, old, entries_[upper + 1]);
    }
  }

  void write(HitPacket& hit) const {
    const Float total = max(entries_[0].share + entries_[1].share + entries_[2].share, tiny);
    hit.surface = entries_[0].surface;
    hit.paint.surfaces = {entries_[1].surface, entries_[2].surface};
    hit.paint.weights = {entries_[1].share / total, entries_[2].share / total};
  }

  explicit Palette(std::uint32_t any_surface) { entries_.fill({any_surface, 0.0F}); }

 private:
  std::array<Entry, 3> entries_;
};

}  // namespace

/// Each combiner divides its share between its operands, from the result back to the leaves.
void Painter::paint(std::span<const Node> nodes, const Program& program, const Float3& points,
                    HitPacket& hit) {
  tape_.record(nodes, program, points, 0.0F);
  Palette palette(program.surface);
  Float trap = 0.0F;
  Float trap_share = 0.0F;
  std::size_t pending = 1;
  shares_[0] = 1.0F;
  for (std::size_t position = program.code.size(); position-- > 0;) {
    const Node& node = nodes[program.code[position]];
    if (node.role == Role::primitive) {
      const Float share = shares_[--pending];
      if (none(share > 0.0F)) continue;
      palette.add(node.surface, share);
      if (!node.has_orbit) continue;
      trap = trap + share * min(tape_.orbit_trap(position), unlimited);
      trap_share = trap_share + share;
    } else if (node.role == Role::combiner) {
      const Float a = tape_.range(tape_.first_operand(position)).low;
      const Float b = tape_.range(position - 1).low;
      const auto* join = std::get_if<Join>(&node.kernel);
      const Float second =
          join != nullptr ? join->share_of_second(a, b) : std::get<Morph>(node.kernel).amount;
      const Float share = shares_[pending - 1];
      shares_[pending - 1] = share * (1.0F - second);
      shares_[pending++] = share * second;
    }
  }
  palette.write(hit);
  hit.paint.orbit = trap / max(trap_share, tiny);
}

}  // namespace octaray::sdf
