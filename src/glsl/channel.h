#pragma once

#include <optional>
#include <vector>

#include "glsl/term.h"
#include "octaray/glsl.h"

namespace octaray::glsl {

/// An image with its mip levels, and the formulas that read it.
class Channel {
 public:
  Channel(const ShaderChannel& settings, std::uint32_t number);

  /// RGBA, level after level.
  [[nodiscard]] const float* texels() const { return texels_.data(); }
  [[nodiscard]] Vec2<float> size() const { return {levels_[0].width, levels_[0].height}; }

  /// The level at which a pixel spans one texel, from how the coordinates change to the next pixels.
  [[nodiscard]] Term level_for(const Terms& across, const Terms& down) const;
  /// `offset` is in whole texels, or empty.
  [[nodiscard]] Terms sample(Term u, Term v, Term level, const Terms& offset) const;
  /// All three are integers. Outside the image it gives zeros.
  [[nodiscard]] Terms fetch(Term x, Term y, Term level) const;
  [[nodiscard]] Terms size_at(Term level) const;

 private:
  template <class T>
  struct Level {
    T width;
    T height;
    std::conditional_t<std::is_same_v<T, float>, std::uint32_t, T> first;
  };

  void add_smaller_level();
  [[nodiscard]] Level<Term> level_at(Term whole_level) const;
  [[nodiscard]] Terms texel(const Level<Term>& level, Term x, Term y) const;
  [[nodiscard]] Terms sample_level(Term u, Term v, Term whole_level, const Terms& offset) const;

  std::uint32_t number_;
  ChannelFilter filter_;
  ChannelWrap wrap_;
  std::vector<Level<float>> levels_;
  std::vector<float> texels_;
};

using Channels = std::vector<std::optional<Channel>>;

}  // namespace octaray::glsl
