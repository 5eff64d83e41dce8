#include "materials/prepared_texture.h"

#include <algorithm>
#include <random>

#include "import/image_source.h"
#include "vdb/voxel_grid.h"

namespace octaray {
namespace {

/// A GLSL function is tried at this many points. One with no end is tried as far out as the second.
constexpr int bound_trials = 1 << 17;
constexpr double farthest_trial = 64;
/// A peak between the points may be this many times as high as any that they have found.
constexpr float bound_margin = 1.5F;

/// Calls `visit` with the colour at seeded points: half of them spread evenly, and half nearer the origin.
void try_routine(const PreparedTexture& texture, double reach, int points, auto visit) {
  std::mt19937 random(1);
  const auto next = [&] { return static_cast<float>(random()) * 0x1p-31F - 1; };
  const auto width = static_cast<std::size_t>(texture.lanes);
  std::vector<float> inputs(6 * width);
  std::vector<float> outputs(4 * width);
  std::fill_n(&inputs[4 * width], width, 1.0F);
  for (int packet = 0; packet < points / texture.lanes; ++packet) {
    for (std::size_t i = 0; i < width; ++i) {
      const float size = static_cast<float>(min(reach, farthest_trial)) * (i % 2 == 0 ? 1 : square(next()));
      const Vec3<float> place = Vec3{next(), next(), next()} * size;
      const Vec3<float> own = texture.to_pattern.value_or(Affine<float>{}).point(place);
      for (std::size_t axis = 0; axis < 3; ++axis)
        inputs[axis * width + i] = component(own, static_cast<int>(axis));
    }
    if (texture.routine) texture.routine->run(inputs.data(), outputs.data(), 1);
    for (std::size_t i = 0; i < width; ++i)
      visit(max(Vec3{outputs[i], outputs[width + i], outputs[2 * width + i]}, splat(0.0F)));
  }
}

}  // namespace

Vec3<float> PreparedTexture::mean() const {
  constexpr int across = 16;
  std::vector<Vec3<float>> values;
  std::ranges::transform(colors, std::back_inserter(values), &PreparedTexture::mean);
  if (colors.empty() && routine)
    try_routine(*this, 1, across * across, [&](const Vec3<float>& value) { values.push_back(value); });
  for (int y = 0; colors.empty() && image && y < across; ++y) {
    const std::vector<Vec3<float>> row = image->row(y * image->pixels->size().y / across);
    for (std::size_t x = 0; x < across; ++x) values.push_back(max(row[x * row.size() / across], splat(0.0F)));
  }
  if (values.empty()) return constant;
  Vec3<float> total{};
  for (const Vec3<float>& value : values) total = total + value;
  return constant * total / static_cast<float>(values.size());
}

float PreparedTexture::highest_of_colors(float share, double reach) const {
  const float place = clamp(share, 0.0F, 1.0F) * static_cast<float>(colors.size() - 1);
  const auto before = static_cast<std::size_t>(place);
  const double inner_reach =
      to_pattern ? largest(abs(to_pattern->offset)) +
                       reach * largest(each(Vec3{to_pattern->x, to_pattern->y, to_pattern->z},
                                            [](const Vec3<float>& row) { return sum(abs(row)); }))
                 : reach;
  float bound = 0;
  for (std::size_t stop = 0; stop <= before; ++stop) bound = max(bound, colors[stop].highest(inner_reach));
  if (before + 1 == colors.size()) return bound;
  return max(bound, mix(bound, colors[before + 1].highest(inner_reach), place - static_cast<float>(before)));
}

float PreparedTexture::highest(double reach) const {
  if (pattern == nullptr) return largest(constant);
  float bound = 0;
  if (!colors.empty()) {
    bound = highest_of_colors(1, reach);
  } else if (routine) {
    try_routine(*this, reach, bound_trials,
                [&](const Vec3<float>& value) { bound = max(bound_margin * largest(value), bound); });
  } else if (image) {
    bound = 1;
    for (int y = 0; y < image->pixels->size().y && !image->pixels->format().is_whole(); ++y) {
      for (const Vec3<float>& color : image->row(y)) bound = max(largest(color), bound);
    }
  } else {
    bound = std::ranges::max(std::get<texture::Grid>(pattern->form).voxels->majorants().values);
  }
  return bound * largest(constant);
}

bool PreparedTexture::goes_by_curvature() const {
  return pattern != nullptr && (std::holds_alternative<texture::Curvature>(pattern->form) ||
                                std::ranges::any_of(colors, &PreparedTexture::goes_by_curvature));
}

bool PreparedTexture::shows(const Mipmap& pixels) const {
  return (image && image->pixels.get() == &pixels) ||
         std::ranges::any_of(colors, [&](const PreparedTexture& inner) { return inner.shows(pixels); });
}

PreparedTexture TexturePreparer::prepare(const Texture& texture, TextureUse use) {
  if (texture.pattern() != nullptr) return prepare_pattern(*texture.pattern(), use);
  return {to_floats(std::get<Color>(texture.form))};
}

PreparedTexture TexturePreparer::prepare(const Amount& amount, TextureUse use) {
  if (amount.pattern() != nullptr) return prepare_pattern(*amount.pattern(), use);
  return {splat(static_cast<float>(std::get<double>(amount.form)))};
}

PreparedTexture TexturePreparer::prepare_pattern(const texture::Pattern& pattern, TextureUse use) {
  PreparedTexture prepared{to_floats(pattern.tint) * static_cast<float>(pattern.factor), &pattern, use};
  const Placement& placement = pattern.placement;
  if (placement.center != Vector{} || placement.scale != splat(1.0) || placement.rotate != Vector{} ||
      placement.translate != Vector{}) {
    prepared.to_pattern = cast<float>(inverse(to_transform(placement)));
    Placement unrolled = placement;
    unrolled.translate.x += std::exchange(unrolled.rotate.y, 0) / 360;
    prepared.to_round_uv = cast<float>(inverse(to_transform(unrolled)));
  }
  std::visit(
      [&]<class Form>(const Form& form) {
        if constexpr (std::is_same_v<Form, texture::Layers>) {
          for (const Texture& layer : form.of)
            prepared.colors.push_back(prepare(layer, {use.role, use.is_decal || !prepared.colors.empty()}));
        } else {
          for (const Texture& stop : form.colors) prepared.colors.push_back(prepare(stop, use));
        }
        if constexpr (std::is_base_of_v<texture::Noise, Form>)
          prepared.noise.emplace(form.frequency, form.octaves, form.seed);
        if constexpr (std::is_same_v<Form, texture::Image>) prepared.image = linear_image(form, use);
        if constexpr (std::is_same_v<Form, texture::Glsl>)
          prepared.routine = glsl::compile(scene_, form, {glsl::Entry::Kind::pattern, form.function}, lanes_);
      },
      pattern.form);
  prepared.lanes = lanes_;
  return prepared;
}

std::shared_ptr<const LinearImage> TexturePreparer::linear_image(const texture::Image& image,
                                                                 TextureUse use) {
  const bool is_color =
      use.role == TextureUse::Role::color && image.colors.empty() && image.channel <= texture::Channel::color;
  const ColorSpace space =
      image.color_space == ColorSpace::automatic && !is_color ? ColorSpace::linear : image.color_space;
  std::shared_ptr<const LinearImage>& linear = images_[{image.bitmap.get(), space}];
  if (linear) return linear;
  const std::shared_ptr<const Mipmap> pixels = pixels_of(*image.bitmap);
  return linear = std::make_shared<LinearImage>(pixels, pixels->encoding.overruled_by(space));
}

}  // namespace octaray
