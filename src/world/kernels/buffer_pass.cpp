#include "world/kernels/buffer_pass.h"

#include <utility>

#include "film/kernels/tile_pixels.h"
#include "image/cube_faces.h"
#include "image/texel_values.h"
#include "parallel/parallel.h"

namespace octaray {
namespace {

constexpr int square_side = 8;
constexpr int square_texels = square_side * square_side;
constexpr int buffer_outputs = 5;
constexpr int most_buffer_inputs = 5;
constexpr std::size_t squares_per_task = 16;

/// In Morton's order, from the top, as the image itself is run: so four lanes are a square for derivatives.
constexpr std::array<Vec2<int>, square_texels> places_in_square = [] {
  std::array<Vec2<int>, square_texels> places{};
  for (int code = 0; auto& place : places) {
    const auto [x, y] = morton_place(code++);
    place = {x, square_side - 1 - y};
  }
  return places;
}();

/// `corner` has the face for its third number.
template <class Value>
void draw_square(const glsl::Routine& routine, const Vec3<int>& corner, Texels& target,
                 const std::atomic<bool>* cancel) {
  constexpr bool is_cube = !std::is_same_v<Value, float>;
  constexpr int input_count = is_cube ? most_buffer_inputs : 2;
  const Vec3<int> size = target.layout().levels[0].size;
  std::array<float, std::size_t{input_count} * square_texels> inputs;
  std::array<float, std::size_t{buffer_outputs} * square_texels> outputs;
  for (int code = 0; code < square_texels; ++code) {
    float* const input = &inputs[code / lanes * input_count * lanes + code % lanes];
    input[0] = static_cast<float>(corner.x + places_in_square[code].x) + 0.5F;
    input[lanes] = static_cast<float>(corner.y + places_in_square[code].y) + 0.5F;
    if constexpr (is_cube) {
      const float scale = 2 / static_cast<float>(size.x);
      const Vec3<float> direction =
          normalize(through_face(corner.z, input[0] * scale - 1, input[lanes] * scale - 1));
      for (int axis = 0; axis < 3; ++axis)
        input[std::ptrdiff_t{2 + axis} * lanes] = component(direction, axis);
    }
  }
  routine.run(inputs.data(), outputs.data(), square_texels / lanes, cancel);
  Rgba<Value>* const first = &target.at<Value>(corner.x, corner.y, corner.z);
  const std::ptrdiff_t row = size.x + 2 * target.layout().border();
  const bool is_whole = corner.x + square_side <= size.x && corner.y + square_side <= size.y;
#pragma GCC unroll 64
  for (int code = 0; code < square_texels; ++code) {
    const auto [x, y] = places_in_square[code];
    const auto output = [&](int number) {
      return outputs[(code / lanes * buffer_outputs + number) * lanes + code % lanes];
    };
    if (output(4) != 0 && (is_whole || (corner.x + x < size.x && corner.y + y < size.y)))
      first[y * row + x] = {Value(output(0)), Value(output(1)), Value(output(2)), Value(output(3))};
  }
}

}  // namespace

void draw_buffer(const glsl::Routine& routine, Texels& target, const std::atomic<bool>* cancel) {
  const Vec3<int> size = target.layout().levels[0].size;
  const int across = (size.x + square_side - 1) / square_side;
  const int down = (size.y + square_side - 1) / square_side;
  const auto draw =
      target.layout().shape == TexelLayout::Shape::cube ? draw_square<Imath::half> : draw_square<float>;
  parallel_chunks(
      std::size_t{1} * across * down * size.z, squares_per_task, [&](std::size_t begin, std::size_t end) {
        if (cancel != nullptr && *cancel) throw Cancelled();
        const FlushDenormals flush;
        for (auto square = static_cast<int>(begin); std::cmp_less(square, end); ++square)
          draw(routine,
               {square % across * square_side, square / across % down * square_side, square / across / down},
               target, cancel);
      });
}

}  // namespace octaray
