#include "geometry/sdf/kernels/double_evaluator.h"

#include <array>
#include <limits>
#include <map>
#include <tuple>
#include <vector>

#include "geometry/sdf/kernels/machine.h"
#include "glsl/kernels/double_interpreter.h"
#include "simd/double.h"

namespace octaray::sdf {
namespace {

DoubleDual to_doubles(const Dual& x) { return {x.value, cast<Double>(x.gradient)}; }

}  // namespace

struct DoubleEvaluator::Workspace {
  template <class F>
  struct Stacks {
    std::vector<std::array<Vec3<F>, batch_packets>> points;
    std::vector<std::array<F, batch_packets>> values;

    explicit Stacks(std::size_t depth) : points(depth), values(depth) {}
  };
  struct Entry {
    Float value;
    Float least_norm_squared;
    Double3 local_point;
  };

  explicit Workspace(std::size_t depth) : stacks(depth, depth) {}

  /// Where the caller puts the points.
  template <class F>
  Vec3<F>* first_points() {
    return std::get<Stacks<F>>(stacks).points.front().data();
  }

  /// Returns the values. `after(node, machine)` follows each instruction.
  template <class F>
  const F* run(std::span<const Node> nodes, const Program& program, const Float* seam_rooms, int packets,
               auto after) {
    auto& [points, values] = std::get<Stacks<F>>(stacks);
    Machine<F> machine{points.data(), values.data(), seam_rooms, packets, false};
    for (const std::uint32_t number : program.code) {
      execute(nodes[number], machine);
      after(nodes[number], machine);
    }
    return values.front().data();
  }

  template <class F>
  [[gnu::noinline]] void execute(const Node& node, Machine<F>& machine) {
    std::visit(
        [&]<class K>(const K& kernel) {
          if constexpr (std::is_same_v<K, Slab<float>>) {
            machine.execute(node.doubles->slab, node);
          } else if constexpr (std::is_same_v<K, GlslField>) {
            execute_glsl(kernel, node, machine);
          } else if constexpr (Fractal<K> && std::is_same_v<F, Double>) {
            execute_fractal(kernel, node, machine);
          } else {
            machine.execute(kernel, node);
          }
        },
        node.kernel);
  }

  /// Nearly all of a zoom's time is spent here.
  OCTARAY_INLINE_ALL void execute_fractal(const Fractal auto& fractal, const Node& node,
                                          Machine<Double>& machine) {
    Double least = vast;
    run_orbits(fractal, node, machine.points->data(), (machine.free_values++)->data(), machine.packets,
               [&](const Orbit<Double>& orbit) { least = min(least, orbit.norm_squared); });
    least_norm_squared = Float(least);
  }

  template <class F>
  void execute_glsl(const GlslField& field, const Node& node, Machine<F>& machine) {
    std::array<Vec3<F>, batch_packets> local;
    for (int i = 0; i < machine.packets; ++i) local[i] = node.doubles->to_local.point((*machine.points)[i]);
    F* const values = (machine.free_values++)->data();
    distances(field, local.data(), values, machine.packets);
    for (int i = 0; i < machine.packets; ++i) values[i] = values[i] * node.doubles->gain;
  }

  void function_values(const GlslField& field, const Double3* points, Double* values, int packets) {
    interpreter_of(field.functions->distance).run(&points->x, values, packets);
    for (int i = 0; i < packets; ++i) values[i] = field.functions->reading.as_number(values[i]);
  }

  void fenced_values(const GlslField& field, const Double3* points, Double* values, int packets) {
    function_values(field, points, values, packets);
    const auto measure = [&](const auto& places, auto& found) {
      this->function_values(field, places.data(), found.data(), places.size());
    };
    for (int i = 0; i < packets; ++i)
      values[i] = fenced(field, values[i], points[i], field.fence.distance(points[i]), measure);
  }

  void distances(const GlslField& field, const Double3* points, Double* values, int packets) {
    fenced_values(field, points, values, packets);
    fill_insides(field, points, values, packets);
  }

  void distances(const GlslField& field, const Vec3<DoubleDual>* points, DoubleDual* values, int packets) {
    // Over fewer doubles, the differences would be rough.
    constexpr double least_relative_step = 24 * std::numeric_limits<double>::epsilon();
    for (int i = 0; i < packets; ++i) {
      const Double reach = largest(abs(each(points[i], [](const DoubleDual& x) { return x.value; })));
      values[i] =
          by_differences(field, points[i], least_relative_step * reach, [&](const auto& places, auto& found) {
            this->fenced_values(field, places.data(), found.data(), places.size());
          });
    }
  }

  glsl::DoubleInterpreter& interpreter_of(const glsl::Routine& routine) {
    return interpreters.try_emplace(&routine, routine).first->second;
  }

  std::tuple<Stacks<Double>, Stacks<DoubleDual>> stacks;
  std::map<const glsl::Routine*, glsl::DoubleInterpreter> interpreters;
  Float least_norm_squared = 0.0F;  ///< Of the last fractal, if it had only one packet.
  std::vector<Entry> entries;
};

DoubleEvaluator::DoubleEvaluator(std::size_t depth) : depth_(depth) {}
DoubleEvaluator::~DoubleEvaluator() = default;

DoubleEvaluator::Workspace& DoubleEvaluator::workspace() {
  if (!workspace_) workspace_ = std::make_unique<Workspace>(depth_);
  return *workspace_;
}

void DoubleEvaluator::run(std::span<const Node> nodes, const Program& program, const Float3* points,
                          const Float* seam_rooms, Float* values, int packets) {
  Double3* const wide_points = workspace().first_points<Double>();
  for (int i = 0; i < packets; ++i) wide_points[i] = cast<Double>(points[i]);
  const auto* const results =
      workspace_->run<Double>(nodes, program, seam_rooms, packets, [](const auto&...) {});
  for (int i = 0; i < packets; ++i) values[i] = Float(results[i]);
}

void DoubleEvaluator::run(std::span<const Node> nodes, const Program& program, const Vec3<Dual>* points,
                          const Float* seam_rooms, Dual* values, int packets) {
  Vec3<DoubleDual>* const wide_points = workspace().first_points<DoubleDual>();
  for (int i = 0; i < packets; ++i) wide_points[i] = each(points[i], to_doubles);
  const auto* const results =
      workspace_->run<DoubleDual>(nodes, program, seam_rooms, packets, [](const auto&...) {});
  for (int i = 0; i < packets; ++i) values[i] = {Float(results[i].value), cast<Float>(results[i].gradient)};
}

void DoubleEvaluator::record(std::span<const Node> nodes, const Program& program, const Float3& points,
                             Float seam_room) {
  Workspace& own = workspace();
  own.entries.clear();
  *own.first_points<Double>() = cast<Double>(points);
  own.run<Double>(nodes, program, &seam_room, 1, [&](const Node& node, const Machine<Double>& machine) {
    own.entries.push_back({node.role == Role::enter ? 0.0F : Float(machine.free_values[-1][0]),
                           own.least_norm_squared, node.doubles->to_local.point(machine.points->front())});
  });
}

Float DoubleEvaluator::value(std::size_t position) const { return workspace_->entries[position].value; }

Float DoubleEvaluator::least_norm_squared(std::size_t position) const {
  return workspace_->entries[position].least_norm_squared;
}

void DoubleEvaluator::run_at(std::size_t position, const glsl::Routine& routine, Float* results) {
  std::array<Double, 3> outputs;
  workspace_->interpreter_of(routine).run(&workspace_->entries[position].local_point.x, outputs.data(), 1);
  for (std::size_t i = 0; i < routine.code().outputs.size(); ++i) results[i] = Float(outputs[i]);
}

}  // namespace octaray::sdf
