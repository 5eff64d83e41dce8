#include "geometry/sdf/kernels/surface_mixer.h"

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

  void write(SurfacePoint& point) const {
    const Float total = max(entries_[0].share + entries_[1].share + entries_[2].share, tiny);
    point.surface = entries_[0].surface;
    point.mix.surfaces = {entries_[1].surface, entries_[2].surface};
    point.mix.weights = {entries_[1].share / total, entries_[2].share / total};
  }

  explicit Palette(std::uint32_t any_surface) { entries_.fill({any_surface, 0.0F}); }

 private:
  std::array<Entry, 3> entries_;
};

/// A mean, weighted by shares.
template <class T>
struct Mean {
  T total;
  Float weight = 0.0F;

  void add(const T& value, Float share) {
    total = total + value * share;
    weight = weight + share;
  }
  [[nodiscard]] T value() const { return total / max(weight, tiny); }
};

/// `run(function, results)` runs one at the points.
void mix_glsl(const GlslField& field, auto run, std::uint32_t own_surface, Float share, Palette& palette,
              Mean<Float3>& tint) {
  const auto& material = field.functions->material;
  const auto& color = field.functions->color;
  if (color) {
    Float3 value;
    run(*color, &value.x);
    tint.add(each(value, [](Float x) { return select(x > 0.0F, min(x, unlimited), 0.0F); }), share);
  }
  Float number = 0.0F;
  if (material) run(*material, &number);
  for (const auto& [listed, surface] : *field.materials) {
    const Mask picks = equal(floor(number + 0.5F), listed);
    if (any(picks)) palette.add(own_surface + surface, select(picks, share, 0.0F));
    share = select(picks, 0.0F, share);
  }
  palette.add(own_surface, share);
}

}  // namespace

/// Whether two parts of a hard union have a face in one place.
Mask SurfaceMixer::is_tied(const Node& node, std::size_t position, const Float3& points) const {
  const auto* join = std::get_if<Join>(&node.kernel);
  if (join == nullptr || join->intersects || join->width > 0) return Mask(false);
  const Float gap = tape_.range(tape_.first_operand(position)).low - tape_.range(position - 1).low;
  return abs(gap) * node.scene_units < 2.0F * node.error_at(points);
}

/// A tie goes to the smaller part, so an inlay is seen.
Float SurfaceMixer::share_of_second(const Node& node, std::size_t position, Mask is_tied) const {
  const auto* join = std::get_if<Join>(&node.kernel);
  if (join == nullptr) return std::get<Morph>(node.kernel).amount;
  const std::size_t first = tape_.first_operand(position);
  const Float share = join->share_of_second(tape_.range(first).low, tape_.range(position - 1).low);
  if (none(is_tied)) return share;
  return select(is_tied, select(sizes_[position - 1] < sizes_[first], 1.0F, 0.0F), share);
}

void SurfaceMixer::find_sizes(std::span<const Node> nodes, const Program& program, const Float3& points) {
  for (std::size_t position = 0; position < program.code.size(); ++position) {
    const Node& node = nodes[program.code[position]];
    Float size =
        node.role == Role::primitive || sizes_.empty() ? node.size * node.scene_units : sizes_.back();
    if (node.role == Role::combiner) {
      size = select(share_of_second(node, position, is_tied(node, position, points)) > 0.5F, size,
                    sizes_[tape_.first_operand(position)]);
    }
    sizes_.push_back(size);
  }
}

/// Each combiner divides its share between its operands, from the result back to the leaves. It calls
/// `take(position, share)` for each primitive that has any.
void SurfaceMixer::divide(std::span<const Node> nodes, const Program& program, const Float3& points,
                          Float seam_room, auto take) {
  tape_.record_points(nodes, program, points, seam_room);
  sizes_.clear();
  std::size_t pending = 1;
  shares_[0] = 1.0F;
  for (std::size_t position = program.code.size(); position-- > 0;) {
    const Node& node = nodes[program.code[position]];
    if (node.role == Role::primitive) {
      if (const Float share = shares_[--pending]; any(share > 0.0F)) take(position, share);
    } else if (node.role == Role::combiner) {
      const Float share = shares_[pending - 1];
      const Mask ties = (share > 0.0F) & is_tied(node, position, points);
      if (any(ties) && sizes_.empty()) find_sizes(nodes, program, points);
      const Float second = share_of_second(node, position, ties);
      shares_[pending - 1] = share * (1.0F - second);
      shares_[pending++] = share * second;
    }
  }
}

std::span<const Float> SurfaceMixer::shares(std::span<const Node> nodes, const Program& program,
                                            const Float3& points) {
  listed_shares_.assign(program.code.size(), 0.0F);
  divide(nodes, program, points, 0.0F,
         [&](std::size_t position, Float share) { listed_shares_[position] = share; });
  return listed_shares_;
}

Float SurfaceMixer::mix(std::span<const Node> nodes, const Program& program, const Float3& points,
                        Float seam_room, SurfacePoint& point) {
  Float error = 0.0F;
  Palette palette(program.surface);
  Mean<Float> trap{0.0F};
  Mean<Float3> tint{splat<Float>(0.0F)};
  divide(nodes, program, points, seam_room, [&](std::size_t position, Float share) {
    const Node& node = nodes[program.code[position]];
    error = max(error, select(share > 0.0F, node.error * node.scene_units, 0.0F));
    const auto run = [&](const glsl::Routine& function, Float* results) {
      tape_.run_at(node, position, function, results);
    };
    if (const auto* field = std::get_if<GlslField>(&node.kernel))
      return mix_glsl(*field, run, node.surface, share, palette, tint);
    palette.add(node.surface, share);
    if (node.varies_surface) trap.add(min(tape_.orbit_trap(position), unlimited), share);
  });
  palette.write(point);
  point.mix.orbit = trap.value();
  point.mix.tint = select(tint.weight > 0.0F, tint.value(), splat<Float>(1.0F));
  return error;
}

}  // namespace octaray::sdf
