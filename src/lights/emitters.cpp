#include "lights/emitters.h"

#include <algorithm>
#include <bit>
#include <map>

#include "geometry/limits.h"
#include "math/digest.h"
#include "parallel/parallel.h"

namespace octaray {
namespace {

using OutlineShape = Outline::Shape;

/// All emitters together are cut into no more than the first, and one into no more than the second. With
/// fewer than the third to spare, it is left in its own box.
constexpr std::size_t most_pieces_in_all = 8192;
constexpr std::size_t most_pieces_of_one = 128;
constexpr std::size_t fewest_pieces = 4;
/// What seems dark may glow between the samples, so it is given this share of their mean.
constexpr float least_glow_share = 0.1F;

bool wants_pieces(const Surface& surface, const MaterialData& material) {
  const bool is_simple = surface.outline.shape != OutlineShape::other && material.emits_evenly();
  return material.emits() && surface.sample && surface.outline.bounds.finite() && !is_simple;
}

/// Looks at each corner of each sample from just above it.
void measure_glow(std::span<SurfaceSample> samples, const Surface& surface, const MaterialData& material,
                  const LightTable::Setting& setting) {
  const Vec3<float> middle = cast<float>(surface.outline.bounds.center() - setting.eye);
  std::vector<Sightline> lines;
  for (const SurfaceSample& sample : samples) {
    const Vec3<float> position = middle + sample.position;
    const Vec3<float> normal = normalize(sample.area_vector());
    const float height = length(sample.u) + 2 * setting.geometry_error.at(largest(abs(position)));
    for (const Vec3<float>& corner :
         {sample.u + sample.v, sample.u - sample.v, sample.v - sample.u, -sample.u - sample.v})
      lines.push_back({position + corner + normal * height, -normal, 3 * height});
  }
  setting.look(lines);
  double total = 0;
  for (const Sightline& line : lines) total += max(line.emission, 0.0F);
  // If all seem dark, one is taken to glow.
  const float full = mean(material.usual_emission());
  const auto least =
      static_cast<float>(least_glow_share * (total > 0 ? total : full) / static_cast<double>(lines.size()));
  for (auto line = lines.begin(); SurfaceSample& sample : samples) {
    float brightest = least;
    for (int corner = 0; corner < 4; ++corner) brightest = max(brightest, line++->emission);
    sample.glow = brightest / full;
  }
}

/// `cached` is set to what the next world may use again.
std::shared_ptr<const EmitterPieces> cut_up(const Surface& surface, const MaterialData& material,
                                            std::size_t pieces, const LightTable::Setting& setting,
                                            std::shared_ptr<const void>& cached) {
  using Samples = std::vector<SurfaceSample>;
  const std::uint64_t key = Digest().add(surface.digest, pieces).value();
  const auto sample = [&] { return surface.sample(2 * pieces * EmitterPieces::samples_per_piece); };
  if (material.emits_evenly()) {
    auto cut = setting.cache.get<EmitterPieces>(
        key, [&] { return std::make_shared<EmitterPieces>(sample(), pieces); });
    cached = cut;
    return cut;
  }
  // The glow rounds differently from each eye, and a frame must not depend on the one before.
  const auto kept = setting.cache.get<Samples>(key, [&] { return std::make_shared<Samples>(sample()); });
  cached = kept;
  Samples samples = *kept;
  measure_glow(samples, surface, material, setting);
  return std::make_shared<EmitterPieces>(std::move(samples), pieces);
}

class EmitterBuilder {
 public:
  EmitterBuilder(const LightTable::Setting& setting, LightTable& table) : setting_(setting), table_(table) {}

  float motion_of(const Surface& surface) {
    if (!surface.trajectory) return 0;
    const auto [entry, is_new] = motions_.try_emplace(surface.trajectory.get(), table_.motions.size() + 1);
    if (is_new) table_.motions.push_back(surface.trajectory->to_rest(setting_.eye));
    return static_cast<float>(entry->second);
  }

  /// For the lights from `first` on, which are those of a surface or of one part of it.
  void finish(std::size_t first, const Surface& surface, std::optional<std::uint32_t> part) {
    const bool has_velocity = surface.velocity_of_part && part;
    for (LightData<float>& light : std::span(table_.lights).subspan(first)) {
      light.motion = table_.motion_of_surface.back();
      if ((surface.layer() & setting_.layers) == 0) light.strength = {};
      if (has_velocity) light.velocity = cast<float>(surface.velocity_of_part(*part));
      table_.has_moving_emitters = table_.has_moving_emitters || has_velocity || light.motion > 0;
    }
  }

  /// Returns the root of its splits.
  PieceSplit add_whole(const Outline& outline, const MaterialData& material) {
    if (!outline.bounds.finite()) return {.next = LightTable::no_light};
    const auto side = [&](const Vector& unit) { return cast<float>(outline.frame.vector(unit)); };
    const Vec3<float> u = side({1, 0, 0});
    const Vec3<float> v = side({0, 0, 1});
    const bool is_flat = outline.shape == OutlineShape::disk || outline.shape == OutlineShape::rectangle;
    const Vec3<float> normal = normalize(cross(v, u));
    const float face = 4 * length(cross(u, v));
    LightData<float> light = light_at(outline.frame.offset, material, outline.tint);
    if (!material.emits_evenly() || (outline.shape != OutlineShape::sphere && !is_flat)) {
      const Vec3<float> w = is_flat ? normal * (tie_share * length(u + v)) : side({0, 1, 0});
      return add_box(light,
                     {{}, u, v, w, 2 * (face + 4 * length(cross(u, w)) + 4 * length(cross(v, w))), {}});
    }
    if (outline.shape == OutlineShape::sphere) {
      light.kind = code_of(LightKind::ball);
      light.radius = length(u);
      return add(light, 4 * pi * square(light.radius));
    }
    light.kind = code_of(outline.shape == OutlineShape::disk ? LightKind::disk : LightKind::rectangle);
    light.radius = max(length(u + v), length(u - v));
    light.axis = normal;
    light.u = u;
    light.v = v;
    return add(light, 2 * face);
  }

  PieceSplit add_pieces(const Surface& surface, const MaterialData& material, const EmitterPieces& cut) {
    const LightData<float> light = light_at(surface.outline.bounds.center(), material, splat(1.0F));
    const bool shines_inwards = surface.is_open || surface.outline.bounds.contains(setting_.camera.offset);
    const auto first_split = static_cast<std::uint32_t>(table_.splits.size());
    for (PieceSplit split : cut.splits) {
      if (split.axis == PieceSplit::is_leaf) {
        EmitterPieces::Piece piece = cut.pieces[split.next];
        if (shines_inwards) piece.mean_normal = {};
        split = add_box(light, piece);
      } else {
        split = {split.axis, split.offset + component(light.position, static_cast<int>(split.axis)),
                 first_split + split.next};
      }
      table_.splits.push_back(split);
    }
    return table_.splits[first_split];
  }

 private:
  [[nodiscard]] LightData<float> light_at(const Vector& place, const MaterialData& material,
                                          const Vec3<float>& tint) const {
    LightData<float> light{};
    light.position = cast<float>(place - setting_.eye);
    light.strength = material.usual_emission() * tint;
    light.light_group = material.constants.light_group;
    return light;
  }

  PieceSplit add_box(LightData<float> light, const EmitterPieces::Piece& piece) {
    light.kind = code_of(LightKind::piece);
    light.position = light.position + piece.center;
    // Rays land a little before a field.
    const float margin = setting_.geometry_error.at(largest(abs(light.position)));
    const auto grown = [margin](const Vec3<float>& side) {
      return side * (1 + margin / max(length(side), tiny));
    };
    light.u = grown(piece.u);
    light.v = grown(piece.v);
    light.w = grown(piece.w);
    light.radius = max(length(light.u + light.v), length(light.u - light.v));
    light.radius = length(light.radius, length(light.w));
    light.axis = piece.mean_normal;
    return add(light, piece.area * piece.glow);
  }

  PieceSplit add(LightData<float> light, float area) {
    // On average, a quarter of a convex surface faces any one way.
    light.power = mean(light.strength) * area / 4;
    if (!(light.power > 0)) return {.next = LightTable::no_light};
    light.number = static_cast<float>(table_.lights.size());
    table_.lights.push_back(light);
    return {.next = static_cast<std::uint32_t>(table_.lights.size() - 1)};
  }

  const LightTable::Setting& setting_;
  LightTable& table_;
  std::map<const Trajectory*, std::size_t> motions_;
};

}  // namespace

void add_emitters(const std::vector<Surface>& surfaces, const MaterialTable& materials,
                  const LightTable::Setting& setting, LightTable& table) {
  std::vector<std::uint32_t> to_cut;
  std::size_t emitters = 0;
  for (std::uint32_t number = 0; number < surfaces.size(); ++number) {
    const Surface& surface = surfaces[number];
    if (wants_pieces(surface, *materials[number].data)) to_cut.push_back(number);
    const bool is_divided =
        materials[number].data->emits() && emitters + surface.parts <= LightTable::most_emitting_parts;
    table.first_emitters.push_back(static_cast<float>(emitters));
    emitters += is_divided && surface.parts > 0 ? surface.parts : 1;
  }
  table.first_emitters.push_back(static_cast<float>(emitters));

  std::vector<std::shared_ptr<const EmitterPieces>> cuts(surfaces.size());
  table.cached.resize(to_cut.size());
  const std::size_t pieces =
      std::min(most_pieces_of_one, std::bit_floor(most_pieces_in_all / (to_cut.size() + 1)));
  parallel_for(pieces < fewest_pieces ? 0 : to_cut.size(), [&](std::size_t i) {
    cuts[to_cut[i]] =
        cut_up(surfaces[to_cut[i]], *materials[to_cut[i]].data, pieces, setting, table.cached[i]);
  });

  table.splits.resize(emitters, {.next = LightTable::no_light});
  table.lights.reserve(table.lights.size() + emitters);
  EmitterBuilder builder(setting, table);
  for (std::uint32_t number = 0; number < surfaces.size(); ++number) {
    const Surface& surface = surfaces[number];
    const MaterialData& material = *materials[number].data;
    const auto first = static_cast<std::uint32_t>(table.first_emitters[number]);
    const auto count = static_cast<std::uint32_t>(table.first_emitters[number + 1]) - first;
    const auto& cut = cuts[number];
    const bool shines = material.emits();
    table.motion_of_surface.push_back(shines ? builder.motion_of(surface) : 0);
    for (std::uint32_t part = 0; part < count && shines; ++part) {
      const std::size_t first_light = table.lights.size();
      const PieceSplit root =
          cut && !cut->pieces.empty()
              ? builder.add_pieces(surface, material, *cut)
              : builder.add_whole(count == surface.parts ? surface.outline_of_part(part) : surface.outline,
                                  material);
      table.splits[first + part] = root;
      builder.finish(first_light, surface, count == surface.parts ? std::optional(part) : std::nullopt);
    }
  }
}

}  // namespace octaray
