#include "support/probe.h"

#include "camera/kernels/camera_rays.h"
#include "geometry/sdf/kernels/cell_tree.h"
#include "geometry/sdf/kernels/field_tracer.h"
#include "glsl/kernels/double_interpreter.h"
#include "lights/kernels/lights.h"
#include "materials/kernels/bsdf.h"
#include "materials/kernels/evaluate_material.h"
#include "media/kernels/boundary.h"
#include "media/kernels/phase_function.h"
#include "world/kernels/world_tracer.h"

namespace octaray::test {
namespace {

constinit const std::atomic<bool> never = false;

/// Calls `compute` on packets of the inputs, given as a function from a member to its packet, and collects
/// what the function that it returns makes of each lane.
template <class Input>
auto map_packets(const std::vector<Input>& inputs, auto compute) {
  const auto packet_from = [&](std::size_t first) {
    return [&inputs, first](auto member) {
      Float packet = 0.0F;
      for (int i = 0; i < lanes; ++i)
        set_lane(packet, i, member(inputs[std::min(first + i, inputs.size() - 1)]));
      return packet;
    };
  };
  std::vector<decltype(compute(packet_from(0))(0))> outputs;
  for (std::size_t first = 0; first < inputs.size(); first += lanes) {
    const auto lane_result = compute(packet_from(first));
    for (int i = 0; i < lanes && outputs.size() < inputs.size(); ++i) outputs.push_back(lane_result(i));
  }
  return outputs;
}

Vec2<Float> pairs(auto load) {
  return {load([](const auto& v) { return v.x; }), load([](const auto& v) { return v.y; })};
}
Float3 triples(auto load) {
  return {pairs(load).x, pairs(load).y, load([](const auto& v) { return v.z; })};
}

std::vector<Arithmetic> calculate(const std::vector<Vec2<float>>& inputs) {
  return map_packets(inputs, [](auto load) {
    return [in = pairs(load)](int i) {
      static constexpr std::array<float, 4> table{10, 11, 12, 13};
      const auto [a, b] = in;
      const auto at = [i](auto packet) { return lane(packet, i); };
      return Arithmetic{at(min(a, b)),
                        at(max(a, b)),
                        at(-a),
                        at(floor(a)),
                        at(round(a)),
                        at(exp(a)),
                        at(log(abs(a))),
                        at(atan2(a, b)),
                        at(unit_circle(a).x),
                        at(unit_circle(a).y),
                        at(to_float(to_word(a))),
                        at(select(((a < b) & ~(a < 0.0F)) | equal(a, b), a, b)),
                        at(gather(table.data(), to_word(a) & 3U)),
                        at(hash(as_word(a))),
                        at(select(is_below(as_word(a), as_word(b)), as_word(a), as_word(b)))};
    };
  });
}

std::vector<DoubleArithmetic> calculate_doubles(const std::vector<Vec2<double>>& inputs) {
  std::vector<DoubleArithmetic> results;
  Double a = 0.0;
  Double b = 0.0;
  for (const Vec2<double>& pair : inputs) {
    // The other lanes keep earlier pairs.
    const auto own = static_cast<int>(results.size() % lanes);
    set_lane(a, own, pair.x);
    set_lane(b, own, pair.y);
    const auto at = [own](const auto& packet) { return double{lane(packet, own)}; };
    results.push_back(
        {at(min(a, b)), at(max(a, b)), at(-a), at(floor(a)), at(round(a)), at(times_sign(sqrt(abs(a)), b)),
         at(select(((a < b) & (a >= 0.0)) | equal(a, b), a, b)), at(to_float(to_word(a))), at(Float(a)),
         at(Double(Float(b))), at(exp(a)), at(log(abs(a))), at(exp2(a)), at(log2(abs(a))),
         at(pow(abs(a), b * 0.1)), at(atan2(a, b)), at(unit_circle(a).x), at(unit_circle(a).y)});
  }
  return results;
}

std::vector<double> interpret(const glsl::Routine& routine, const std::vector<Vector>& points) {
  std::vector<Double3> packets((points.size() + lanes - 1) / lanes, cast<Double>(points.front()));
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis)
      set_lane(component(packets[i / lanes], axis), static_cast<int>(i % lanes), component(points[i], axis));
  }
  std::vector<Double> outputs(packets.size());
  glsl::DoubleInterpreter(routine).run(&packets.front().x, outputs.data(), static_cast<int>(packets.size()));
  std::vector<double> values(points.size());
  std::memcpy(values.data(), outputs.data(), values.size() * sizeof(double));
  return values;
}

std::vector<float> keep_positive(const std::vector<float>& values) {
  PacketQueue<Float> queue;
  for (std::size_t first = 0; first + lanes <= values.size(); first += lanes) {
    queue.append(Float::load(&values[first]), Float::load(&values[first]) > 0.0F);
  }
  std::vector<float> kept(queue.size());
  std::memcpy(kept.data(), queue.packets().data(), kept.size() * sizeof(float));
  return kept;
}

std::vector<RayHit> trace(const World& world, const std::vector<Ray>& rays, bool together, bool as_shadows) {
  RayCounts counts;
  WorldTracer tracer(world, never, counts);
  std::vector<RayPacket> packets((rays.size() + lanes - 1) / lanes);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    set_lane(packets[i / lanes].origin, static_cast<int>(i % lanes), rays[i].origin);
    set_lane(packets[i / lanes].direction, static_cast<int>(i % lanes), rays[i].direction);
    set_lane(packets[i / lanes].far, static_cast<int>(i % lanes), rays[i].far);
  }
  std::vector<SurfacePoint> hits(packets.size());
  const RayKind kind = together ? RayKind::coherent : RayKind::scattered;
  const auto passed = as_shadows ? tracer.transmittance(packets, kind, 0) : std::span<const Float3>();
  if (!as_shadows) tracer.find_points(packets, hits, kind, 0);
  std::vector<RayHit> results;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const auto at = [i](const auto& packet) { return lane(packet, static_cast<int>(i % lanes)); };
    const SurfacePoint& hit = hits[i / lanes];
    const bool found = as_shadows ? at(passed[i / lanes].x) == 0 : at(hit.surface) != no_surface;
    const float t = at(found ? distance_to_surface(packets[i / lanes], hit) : packets[i / lanes].far);
    results.push_back({found,
                       t,
                       at(hit.normal),
                       at(hit.clearance),
                       at(hit.surface),
                       {at(hit.texture.uv.x), at(hit.texture.uv.y)},
                       at(hit.texture.tangent),
                       at(packets[i / lanes].far)});
  }
  return results;
}

std::vector<FieldValue> evaluate(const sdf::FieldCode& field, const std::vector<Point>& points) {
  sdf::Evaluator<Float> distances(field.depth);
  sdf::Evaluator<Dual> gradients(field.depth);
  const float unit = field.whole.has_glsl ? 2e-4F : 1;
  return map_packets(points, [&](auto load) {
    gradients.points()[0] = as_variable(distances.points()[0] = triples(load), unit);
    return [unit, distance = *distances.run(field.nodes, field.whole, 1),
            dual = *gradients.run(field.nodes, field.whole, 1)](int i) {
      return FieldValue{lane(distance, i), lane(dual.gradient, i) / unit};
    };
  });
}

std::pair<std::size_t, std::size_t> tree_size(sdf::UnitedField field) {
  const std::size_t budget = sdf::CellTree::instruction_budget(field.whole.code.size());
  return {sdf::CellTree(std::move(field), {{1e-5F, 1e-4F}, true, true}).instructions(), budget};
}

std::vector<Vec2<float>> sobol(std::uint32_t pixel, std::uint32_t dimension, std::uint32_t count) {
  std::vector<Vec2<float>> points;
  for (std::uint32_t index = 0; index < count; ++index) {
    const auto [x, y] = Sampler{Sampler::key_of(pixel, 0U, 0), reverse_bits(index)}.pair(dimension);
    points.push_back({lane(x, 0), lane(y, 0)});
  }
  return points;
}

std::vector<Vec2<float>> filter(Filter kind, const std::vector<Vec2<float>>& u) {
  return map_packets(u, [&](auto load) {
    return [offset = filter_offset(kind, pairs(load))](int i) {
      return Vec2{lane(offset.x, i), lane(offset.y, i)};
    };
  });
}

auto lanes_of(const Float3& direction, const Float3& weight, Float pdf) {
  return [=](int i) { return Direction{lane(direction, i), lane(weight, i), lane(pdf, i)}; };
}

template <bool samples>
std::vector<Direction> scatter(const World& world, const Point& out, bool inside,
                               const std::vector<Point>& inputs) {
  const AlbedoTables& tables = *world.albedos;
  MaterialValues<Float> material{};
  SurfacePoint point{};
  point.texture.normal.z = 1.0F;
  evaluate_material(world.materials, 0U, Mask(true), point, material);
  Sides sides;
  if (world.materials.has().glass) {
    Occupant solid = Occupant::air();
    if (none(material.is_thin > 0.0F)) solid.surface = 0U;
    inside = inside && none(material.is_thin > 0.0F);
    point.normal.z = inside ? -1.0F : 1.0F;
    const Medium here = inside ? Medium::of(material) : Medium::air();
    const RayPacket ray{{}, cast<Float>(-out), 1.0F, 0.0F};
    sides = Boundary(world.materials, ray, point, here, inside ? Occupant::air() : solid, material).sides;
  }
  const auto run = [&](const auto& bsdf) {
    return map_packets(inputs, [&](auto load) {
      const Float3 in = triples(load);
      const ScatterSample result =
          samples ? bsdf.sample(ShadingFrame::around({0.6F, 0.48F, 0.64F}), {in.x, in.y}, in.z)
                  : ScatterSample{in, bsdf.evaluate(in)};
      return lanes_of(result.direction, result.weight.value, result.weight.pdf);
    });
  };
  if (world.materials.has().members == diffuse_members)
    return run(Lambert(material, tables, cast<Float>(out), sides));
  return run(Principled(material, tables, cast<Float>(out), sides));
}

std::vector<Direction> sample_phase(float anisotropy, const Point& ahead, const std::vector<Point>& inputs) {
  return map_packets(inputs, [&](auto load) {
    return lanes_of(PhaseFunction(anisotropy).sample(cast<Float>(ahead), pairs(load)), splat<Float>(1.0F),
                    0.0F);
  });
}

std::vector<Direction> sample_lights(const World& world, const std::vector<Point>& inputs) {
  LightData<Float> light{};
  return map_packets(inputs, [&](auto load) {
    const Float3 u = triples(load);
    const Float pmf =
        sample_light_source(world.lights, {}, 0.0F, Receiver::matte({}), u.z, Mask(true), light);
    const LightSample sample = sample_light(world.lights, light, {}, {u.x, u.y}, Strategy::combined);
    return lanes_of(sample.direction, sample.weight / pmf, sample.pdf * pmf);
  });
}

std::vector<float> light_pdf(const World& world, const std::vector<Point>& directions) {
  RayCounts counts;
  WorldTracer tracer(world, never, counts);
  const LightTable& table = world.lights;
  LightData<Float> light{};
  return map_packets(directions, [&](auto load) {
    RayPacket ray{{}, triples(load), unlimited, 0.0F};
    SurfacePoint hit{};
    tracer.find_points({&ray, 1}, {&hit, 1}, RayKind::scattered, 0);
    Float pdf = 0.0F;
    if (any(hit.found())) {
      load_lights(table, light_at(table, ray, hit, hit.found()), 0.0F, hit.found(), light);
      const Float pmf = light_pmf(table, {}, Receiver::matte({}), light.cluster, light.trail, hit.found());
      pdf = select(hit.found(), pmf * emitter_pdf(light, {}, ray.direction, ray.far), 0.0F);
    }
    for (const std::uint32_t number : table.sky_lights) {
      const LightData<float>& sky = table.lights[number];
      const SkyLight met = meet_sky_light(table, sky, ray.direction);
      pdf = pdf +
            select(sum(met.radiance) > 0.0F,
                   met.pdf * light_pmf(table, {}, Receiver::matte({}), sky.cluster, sky.trail, Mask(true)),
                   0.0F);
    }
    return [pdf](int i) { return lane(pdf, i); };
  });
}

}  // namespace

extern "C" constinit const Probe OCTARAY_ENTRY{
    lanes,         world_kernels,  calculate,    calculate_doubles, interpret, keep_positive,
    trace,         evaluate,       sdf::sample,  tree_size,         sobol,     filter,
    scatter<true>, scatter<false>, sample_phase, sample_lights,     light_pdf};

}  // namespace octaray::test
