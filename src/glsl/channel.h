#pragma once

#include <optional>
#include <vector>

#include "glsl/term.h"
#include "image/mipmap.h"
#include "octaray/glsl.h"

namespace octaray::glsl {

/// The formulas that read the image behind one of `iChannel0` to `iChannel3`.
class Channel {
 public:
  Channel(ShaderChannel settings, std::uint32_t number) : settings_(std::move(settings)), number_(number) {}

  /// Only a channel that is read needs them.
  [[nodiscard]] const Mipmap& pixels() const;
  [[nodiscard]] Vec2<float> size() const {
    return {static_cast<float>(settings_.bitmap->width), static_cast<float>(settings_.bitmap->height)};
  }

  /// The level at which a pixel spans one texel, from how the coordinates change to the next pixels.
  [[nodiscard]] Term level_for(const Terms& across, const Terms& down) const;
  /// `offset` is in whole texels, or empty.
  [[nodiscard]] Terms sample(Term u, Term v, Term level, const Terms& offset) const;
  /// All three are integers. Outside the image it gives zeros.
  [[nodiscard]] Terms fetch(Term x, Term y, Term level) const;
  [[nodiscard]] Terms size_at(Term level) const;

 private:
  [[nodiscard]] auto sampler_at(Term whole_level) const;
  [[nodiscard]] Rgba<Term> sample_level(Term u, Term v, Term whole_level, const Terms& offset) const;

  ShaderChannel settings_;
  std::uint32_t number_;
  mutable std::shared_ptr<const Mipmap> pixels_;  ///< Set under the lock of the compiler's cache.
};

using Channels = std::vector<std::optional<Channel>>;

}  // namespace octaray::glsl
