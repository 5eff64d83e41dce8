#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>
#include <random>
#include <string>

#include "octaray/render.h"
#include "support/probe.h"

namespace octaray {
inline void PrintTo(Isa isa, std::ostream* out) { *out << name_of(isa); }
}  // namespace octaray

namespace octaray::test {

/// What a probe traces. It points into the scene.
struct BuiltScene {
  BuiltScene(const Scene& scene, const Probe& probe)
      : prepared(scene, probe.kernels, cache), world(prepared) {}

  BuildCache cache;
  PreparedScene prepared;
  World world;
};

sdf::FieldObject first_object(const Scene& scene, const Probe& probe);
/// Of the scene's first object, about the origin.
sdf::UnitedField first_field(const Scene& scene, const Probe& probe);

using testing::HasSubstr;

/// A suite whose tests run once for each instruction set that the CPU has.
class OnEachIsa : public testing::TestWithParam<Isa> {
 protected:
  static const Probe& probe();
  static Picture draw(const std::string& yaml, const std::vector<Override>& overrides = {});
  /// The camera is at the origin, so positions are those of the scene.
  static std::vector<RayHit> trace(const std::string& yaml, const std::vector<Ray>& rays,
                                   bool together = false, bool as_shadows = false);
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define ON_EACH_ISA(Suite)           \
  class Suite : public OnEachIsa {}; \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(supported_isas()))
// NOLINTEND(bugprone-macro-parentheses)

Picture draw(const std::string& yaml, const std::vector<Override>& overrides = {});
Scene scene_at_origin(const std::string& yaml);

/// The message of the `Error` that `action` throws, or "no error".
std::string error_from(const std::function<void()>& action);

int channel_number(const Picture& picture, const std::string& name);
Vector color_at(const Picture& picture, int x, int y, int first_channel = 0);
Vector mean_color(const Picture& picture);
void for_each_pixel(const Rect& window, const std::function<void(int x, int y)>& visit);
/// The share of pixels in which a colour differs by more than `tolerance`.
double share_differing(const Picture& a, const Picture& b, double tolerance);

/// The direction through a point of the image, for a camera that looks along -Z.
Vector pixel_direction(const Picture& picture, double x, double y, double fov);

/// As YAML.
std::string text(const Vector& v);

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}
  double between(double low, double high) { return std::uniform_real_distribution(low, high)(engine_); }
  int below(int count) { return std::uniform_int_distribution(0, count - 1)(engine_); }
  Vector in_cube(double half) { return {between(-half, half), between(-half, half), between(-half, half)}; }
  Vector direction();
  /// Blocks of rays that start near each other and run nearly parallel, through a cube about the origin.
  std::vector<Ray> beams(int count, double half, double spread);

 private:
  std::mt19937 engine_;
};

}  // namespace octaray::test
