#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "glsl/term.h"
#include "image/texels.h"
#include "octaray/glsl.h"

namespace octaray::glsl {

/// Gives the second value where a flag holds, and else the first. It is worked out only if a lane needs it.
using Lazily = std::function<Terms(Term flag, const Terms& otherwise, const std::function<Terms()>& compute)>;

/// The formulas that read one of `iChannel0` to `iChannel3`. They depend on its layout, and not on its
/// texels.
struct Channel {
  TexelLayout layout;
  ChannelFilter filter;
  ChannelWrap wrap;
  bool is_flipped;
  std::uint32_t number;
  bool is_bound = true;  ///< Or else it has no resolution.
  bool is_buffer = false;

  [[nodiscard]] std::uint64_t digest() const;
  /// How many numbers tell a place in it.
  [[nodiscard]] std::size_t dimensions() const { return layout.shape == TexelLayout::Shape::flat ? 2 : 3; }
  [[nodiscard]] Vec3<float> resolution() const;

  /// The level at which a pixel spans one texel, from how a place changes to the next pixels.
  [[nodiscard]] Term level_for(const Terms& place, const Terms& across, const Terms& down) const;
  /// `offset` is in whole texels, or empty.
  [[nodiscard]] Terms sample(const Terms& place, Term level, const Terms& offset, const Lazily& lazily) const;
  /// All are integers. Outside the image it gives zeros.
  [[nodiscard]] Terms fetch(const Terms& place, Term level) const;
  [[nodiscard]] Terms size_at(Term level) const;
};

using Channels = std::vector<Channel>;

/// A channel with what it reads. A buffer's texels come later.
struct BoundChannel {
  Channel channel;
  const std::uint32_t* words = nullptr;
  std::shared_ptr<const void> owner{};

  /// Only one that `is_read` has its file's pixels read. `picture` is the size of a buffer.
  static BoundChannel of(const ShaderChannel& settings, std::uint32_t number, bool is_read,
                         Vec2<int> picture);
  /// One texel of zeros, in the same shape.
  [[nodiscard]] BoundChannel blank() const;
};

TexelLayout layout_of(BufferName buffer, Vec2<int> picture);

}  // namespace octaray::glsl
