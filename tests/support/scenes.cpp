#include "support/scenes.h"

#include <algorithm>

#include "geometry/limits.h"

namespace octaray::test {

#define ISA(name) extern "C" const Probe octaray_probe_##name;
OCTARAY_BUILT_ISAS
#undef ISA

const Probe& OnEachIsa::probe() {
#define ISA(name) {Isa::name, &octaray_probe_##name},
  static const std::map<Isa, const Probe*> probes{OCTARAY_BUILT_ISAS};
#undef ISA
  return *probes.at(GetParam());
}

Picture OnEachIsa::draw(const std::string& yaml, const std::vector<Override>& overrides) {
  return render_to_memory(parse_scene(yaml, "scene.yaml", overrides), {.isa = GetParam()});
}

std::vector<RayHit> OnEachIsa::trace(const std::string& yaml, const std::vector<Ray>& rays, bool together,
                                     bool as_shadows) {
  const Scene scene = scene_at_origin(yaml);
  const BuiltScene built(scene, probe());
  return probe().trace(built.world, rays, together, as_shadows);
}

sdf::FieldObject first_object(const Scene& scene, const Probe& probe) {
  BuildCache cache;
  SceneDigests digests(scene);
  const PlanContext context{scene, probe.kernels.geometry, cache, digests};
  sdf::Compilation compilation{context};
  return {
      std::make_shared<sdf::CompiledField>(sdf::compile(place_objects(scene.objects).front(), compilation)),
      0};
}

sdf::UnitedField first_field(const Scene& scene, const Probe& probe) {
  const sdf::FieldObject object = first_object(scene, probe);
  return {{&object, 1}, {}};
}

Picture draw(const std::string& yaml, const std::vector<Override>& overrides) {
  return render_to_memory(parse_scene(yaml, "scene.yaml", overrides));
}

Scene scene_at_origin(const std::string& yaml) {
  return parse_scene(yaml, "scene.yaml", {{"camera.position", "[0, 0, 0]"}});
}

std::string error_from(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

int channel_number(const Picture& picture, const std::string& name) {
  const auto& names = picture.frame.channels;
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw std::out_of_range("no channel " + name);
  return static_cast<int>(found - names.begin());
}

Vector color_at(const Picture& picture, int x, int y, int first_channel) {
  return each(Vec3{0, 1, 2}, [&](int channel) { return double{picture.at(x, y, first_channel + channel)}; });
}

void for_each_pixel(const Rect& window, const std::function<void(int, int)>& visit) {
  for (int y = window.y; y < window.bottom(); ++y) {
    for (int x = window.x; x < window.right() && !testing::Test::HasFatalFailure(); ++x) visit(x, y);
  }
}

Vector mean_color(const Picture& picture) {
  const Rect& window = picture.frame.window;
  Vector total{};
  for_each_pixel(window, [&](int x, int y) { total = total + color_at(picture, x, y); });
  return total / (1.0 * window.width * window.height);
}

double share_differing(const Picture& a, const Picture& b, double tolerance) {
  const Rect& window = a.frame.window;
  double differing = 0;
  for_each_pixel(window, [&](int x, int y) {
    differing += largest(abs(color_at(a, x, y) - color_at(b, x, y))) <= tolerance ? 0 : 1;
  });
  return differing / window.width / window.height;
}

Vector pixel_direction(const Picture& picture, double x, double y, double fov) {
  const auto [width, height] = picture.frame.size;
  return normalize(Vector{x - width / 2.0, height / 2.0 - y, -height / 2.0 / std::tan(radians(fov / 2))});
}

std::string text(const Vector& v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }

Vector Random::direction() {
  std::normal_distribution<double> normal;
  return normalize(Vector{normal(engine_), normal(engine_), normal(engine_)});
}

std::vector<Ray> Random::beams(int count, double half, double spread) {
  std::vector<Ray> rays;
  for (int beam = 0; beam < count; ++beam) {
    const Vector origin = in_cube(1.5 * half);
    const Vector axis = normalize(in_cube(half) - origin);
    for (int ray = 0; ray < block_rays * sheaf_blocks; ++ray) {
      rays.push_back(
          {cast<float>(origin + in_cube(spread * half)), cast<float>(normalize(axis + in_cube(spread)))});
    }
  }
  return rays;
}

}  // namespace octaray::test
