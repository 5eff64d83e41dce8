#include "geometry/random_lines.h"

#include "math/digest.h"

namespace octaray {

double hashed_fraction(std::uint64_t key, int dimension) {
  return static_cast<double>(Digest().add(key, dimension).value() >> 11) * 0x1p-53;
}

Sightline random_line(const Bounds<float>& box, std::uint64_t key) {
  const auto draw = [key](int dimension) { return static_cast<float>(hashed_fraction(key, dimension)); };
  const Vec3<float> size = box.size();
  const float area = draw(0) * box.half_area();
  const int axis =
      static_cast<int>(area > size.y * size.z) + static_cast<int>(area > (size.y + size.x) * size.z);
  const bool goes_up = draw(1) < 0.5F;

  Sightline line{box.low + size * Vec3{draw(2), draw(3), draw(4)}, {}, unlimited};
  component(line.origin, axis) = component(goes_up ? box.low : box.high, axis);
  // By the cosine, as light leaves a matte surface.
  const float sine = sqrt(draw(5) * nearly_one);
  component(line.direction, axis) = sqrt(1 - square(sine)) * (goes_up ? 1.0F : -1.0F);
  component(line.direction, (axis + 1) % 3) = sine * std::cos(2 * pi * draw(6));
  component(line.direction, (axis + 2) % 3) = sine * std::sin(2 * pi * draw(6));
  for (int other = 0; other < 3; ++other) {
    const float speed = component(line.direction, other);
    if (speed != 0)
      line.far = min(line.far, component((speed > 0 ? box.high : box.low) - line.origin, other) / speed);
  }
  return line;
}

}  // namespace octaray
