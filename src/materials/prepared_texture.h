#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "glsl/routine.h"
#include "image/linear_image.h"
#include "math/noise.h"
#include "octaray/scene.h"

namespace octaray {

/// What a texture is wanted for. The `auto` keys of an image go by it.
struct TextureUse {
  enum class Role { color, number, opacity, direction };

  Role role = Role::color;
  bool is_decal = false;  ///< Whether it lies over another layer.
  bool cuts_by_alpha = false;
};

/// A constant or a pattern, ready to evaluate. It points into the scene.
struct PreparedTexture {
  [[nodiscard]] Vec3<float> mean() const;
  /// A bound on its channels within `reach` of its origin. For GLSL it is an estimate, with a margin.
  [[nodiscard]] float highest(double reach) const;
  /// The same for its `colors`, from the first to this share of the way.
  [[nodiscard]] float highest_of_colors(float share, double reach) const;
  [[nodiscard]] bool goes_by_curvature() const;
  [[nodiscard]] bool shows(const Mipmap& pixels) const;

  Vec3<float> constant{};  ///< For a pattern, its factor.
  const texture::Pattern* pattern = nullptr;
  TextureUse use{};
  std::optional<Affine<float>> to_pattern{};
  /// The same for u and v in X and Y, where they go round: a turn about Y then shifts u.
  Affine<float> to_round_uv{};
  std::vector<PreparedTexture> colors{};  ///< The stops of a ramp, or the layers.
  std::shared_ptr<const LinearImage> image{};
  std::optional<Noise> noise{};
  std::optional<glsl::Routine> routine{};
  int lanes = 0;  ///< That the routine is compiled for.
};

/// A texture for one key of a material, which keeps to that key's range.
struct Parameter {
  PreparedTexture texture;
  float lowest = 0;
  float highest = 0;

  [[nodiscard]] bool varies() const { return texture.pattern != nullptr; }
  [[nodiscard]] Vec3<float> mean() const { return clamp(texture.mean(), splat(lowest), splat(highest)); }
};

/// Prepares the textures of one scene, which share their images.
class TexturePreparer {
 public:
  TexturePreparer(const Scene& scene, int kernel_lanes) : scene_(scene), lanes_(kernel_lanes) {}

  /// These throw `SceneError`.
  PreparedTexture prepare(const Texture& texture, TextureUse use);
  PreparedTexture prepare(const Amount& amount, TextureUse use);

 private:
  PreparedTexture prepare_pattern(const texture::Pattern& pattern, TextureUse use);
  std::shared_ptr<const LinearImage> linear_image(const texture::Image& image, TextureUse use);

  const Scene& scene_;
  int lanes_;
  std::map<std::pair<const Bitmap*, ColorSpace>, std::shared_ptr<const LinearImage>> images_;
};

}  // namespace octaray
