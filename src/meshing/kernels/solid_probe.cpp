#include "meshing/solid_probe.h"

#include "geometry/sdf/kernels/evaluator.h"
#include "geometry/sdf/kernels/pruner.h"
#include "geometry/sdf/kernels/surface_mixer.h"
#include "materials/kernels/evaluate_material.h"
#include "simd/lists.h"
#include "simd/queue.h"

namespace octaray::meshing {
namespace {

using sdf::batch_packets;

/// They leave a 512th of a cell.
constexpr int bisections = 9;
/// GLSL takes differences over this share of a cell.
constexpr float glsl_step = 0.05F;

class FieldProbe final : public SolidProbe {
 public:
  FieldProbe(const SolidField& solid, float cell)
      : solid_(solid),
        nodes_(solid.field.nodes),
        cell_(cell),
        pruner_(solid.field.depth),
        distances_(solid.field.depth),
        gradients_(solid.field.depth),
        mixer_(solid.field.depth) {
    std::fill_n(distances_.seam_rooms(), batch_packets, seam_room());
    std::fill_n(gradients_.seam_rooms(), batch_packets, seam_room());
  }

  std::array<Survey, 8> survey(const Code& code, const Vec3<float>& center, float side,
                               float radius) override {
    program_.code = code;
    std::array<Survey, 8> surveys{};
    std::array<sdf::Program, lanes> pruned;
    for (std::uint32_t first = 0; first < 8; first += lanes) {
      const Float3 centers =
          each(
              Vec3{0, 1, 2},
              [&](int bit) { return (to_float((lane_numbers() + first) >> bit & 1U) - 0.5F) * (side / 2); }) +
          center;
      const Float to_box = beyond_box(centers);
      const Mask near = pruner_.survey(nodes_, program_, centers, radius, 2 * seam_room());
      const Mask in_box = first_lanes(8) & (to_box < radius);
      const Mask inside = in_box & pruner_.solid() & (to_box < -radius);
      const Mask mixed = in_box & (near | pruner_.solid()) & ~inside;
      pruner_.prune_for_each(mixed, pruned);
      for_each_lane(inside, [&](int at) { surveys[first + at].region = Region::inside; });
      for_each_lane(mixed,
                    [&](int at) { surveys[first + at] = {Region::mixed, std::move(pruned[at].code)}; });
    }
    return surveys;
  }

  void use(const Code& code) override {
    program_.code = code;
    program_.summarize(nodes_);
  }

  [[nodiscard]] bool is_estimate() const override { return program_.has_estimates; }

  void find_signs(const Vec3<float>& corner, float spacing, std::span<std::uint16_t, 256> rows) override {
    std::ranges::fill(rows, 0);
    for (std::uint32_t first = 0; first < 4096; first += batch_packets * lanes) {
      for (std::uint32_t i = 0; i < batch_packets; ++i) {
        const Word number = lane_numbers() + (first + i * lanes);
        distances_.points()[i] =
            each(Vec3{0, 4, 8}, [&](int shift) { return to_float(number >> shift & 15U) * spacing; }) +
            corner;
      }
      const Float* const values = run(distances_, batch_packets);
      for (std::uint32_t i = 0; i < batch_packets; ++i) {
        const std::uint32_t number = first + i * lanes;
        rows[number / 16] |= bits(values[i] < solid_.level) << number % 16;
      }
    }
  }

  void measure(std::span<const Vec3<float>> points, std::span<float> values) override {
    in_batches(points.size(), [&](std::size_t first, int packets) {
      for (int i = 0; i < packets; ++i) distances_.points()[i] = packet_from(points, start_of(first, i));
      const Float* const own = run(distances_, packets);
      for (int i = 0; i < packets; ++i) store_lanes(own[i], values, start_of(first, i));
    });
  }

  void close_in(std::span<const Vec3<float>> inner, std::span<Vec3<float>> outer) override {
    in_batches(inner.size(), [&](std::size_t first, int packets) {
      std::array<Float3, batch_packets> ends;
      std::array<Float3, batch_packets> steps;
      for (int i = 0; i < packets; ++i) {
        ends[i] = packet_from(outer, start_of(first, i));
        steps[i] = packet_from(inner, start_of(first, i)) - ends[i];
      }
      for (int turn = 0; turn < bisections; ++turn) {
        for (int i = 0; i < packets; ++i) distances_.points()[i] = ends[i] + (steps[i] = steps[i] * 0.5F);
        const Float* const values = run(distances_, packets);
        for (int i = 0; i < packets; ++i)
          ends[i] = select(values[i] < solid_.level, ends[i], distances_.points()[i]);
      }
      for (int i = 0; i < packets; ++i) store_lanes(ends[i], outer, start_of(first, i));
    });
  }

  void differentiate(std::span<const Vec3<float>> points, std::span<FieldSample> samples) override {
    const float unit = program_.has_glsl ? glsl_step * cell_ : 1;
    in_batches(points.size(), [&](std::size_t first, int packets) {
      for (int i = 0; i < packets; ++i)
        gradients_.points()[i] = as_variable(packet_from(points, start_of(first, i)), unit);
      const Dual* const own = run(gradients_, packets);
      for (int i = 0; i < packets * lanes && first + i < points.size(); ++i)
        samples[first + i] = {lane(own[i / lanes].value, i % lanes),
                              lane(own[i / lanes].gradient, i % lanes) / unit};
    });
  }

  void look(std::span<const Vec3<float>> points, std::span<const Vec3<float>> normals,
            std::span<Look> looks) override {
    for (std::size_t first = 0; first < points.size(); first += lanes) {
      const RayPacket at{packet_from(points, first), -packet_from(normals, first), 0.0F, 0.0F};
      point_.normal = point_.around.smooth_normal = -at.direction;
      point_.clearance = solid_.level;
      point_.surface = program_.surface;
      point_.mix = SurfaceMix::plain();
      if (program_.mixes_surfaces) mixer_.mix(nodes_, program_, at.origin, seam_room(), point_);
      for_each_distinct(point_.surface, Mask(!solid_.materials.is_textured().empty()),
                        [&](std::uint32_t surface, Mask same) {
                          copy_lanes(same,
                                     point_in_object(solid_.field.part_with(surface).to_texture, at, point_),
                                     point_.texture);
                        });
      point_.texture.width = point_.texture.width * cell_;
      point_.around.altitude = at.origin.y + static_cast<float>(solid_.anchor_height);
      point_.mix.tint = point_.mix.tint * gather(solid_.tints.data(), point_.surface);
      evaluate_blended_material(solid_.materials, Mask(true), point_, material_);
      const Float3 color = mix(mix(material_.color, material_.subsurface_color, material_.subsurface),
                               material_.transmission_color, material_.transmission);
      for (int i = 0; i < lanes && first + i < points.size(); ++i)
        looks[first + i] = {lane(point_.surface, i), lane(color, i)};
    }
  }

 private:
  [[nodiscard]] float seam_room() const { return 2 * solid_.level; }

  template <class F>
  [[nodiscard]] F beyond_box(const Vec3<F>& p) const {
    return largest(max(solid_.box.low - p, p - solid_.box.high));
  }

  static std::size_t start_of(std::size_t first, int packet) {
    return first + static_cast<std::size_t>(packet) * lanes;
  }

  static void in_batches(std::size_t count, auto run_batch) {
    for (std::size_t first = 0; first < count; first += std::size_t{batch_packets} * lanes)
      run_batch(first,
                static_cast<int>(std::min<std::size_t>(batch_packets, (count - first + lanes - 1) / lanes)));
  }

  /// On the evaluator's points. The result lasts until the next run.
  template <class F>
  const F* run(sdf::Evaluator<F>& evaluator, int packets) {
    const FlushDenormals flush;
    auto& results = std::get<std::array<F, batch_packets>>(results_);
    const F* const values = program_.code.empty() ? nullptr : evaluator.run(nodes_, program_, packets);
    for (int i = 0; i < packets; ++i) {
      const F to_box = beyond_box(evaluator.points()[i]);
      results[i] =
          values == nullptr ? to_box : select(value_of(values[i]) < value_of(to_box), to_box, values[i]);
    }
    return results.data();
  }

  const SolidField& solid_;
  std::span<const sdf::Node> nodes_;
  float cell_;
  sdf::Program program_;
  sdf::Pruner pruner_;
  sdf::Evaluator<Float> distances_;
  sdf::Evaluator<Dual> gradients_;
  sdf::SurfaceMixer mixer_;
  std::tuple<std::array<Float, batch_packets>, std::array<Dual, batch_packets>> results_{};
  SurfacePoint point_{};
  MaterialValues<Float> material_{};
};

}  // namespace

std::unique_ptr<SolidProbe> new_solid_probe(const SolidField& solid, float cell) {
  return std::make_unique<FieldProbe>(solid, cell);
}

}  // namespace octaray::meshing
