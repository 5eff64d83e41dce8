#include "scene/validate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <type_traits>
#include <utility>

#include "octaray/error.h"
#include "scene/asset_digests.h"
#include "scene/key_visitor.h"
#include "scene/models.h"
#include "text/suggest.h"

namespace octaray {
namespace {

std::string outside(double value, Range range) {
  if (range.lowest > 0 && range.lowest <= positive.lowest && value <= 0) return "must be positive";
  if (range.lowest == 0 && value < 0) return "must not be negative";
  return fmt::format("must be between {} and {}", range.lowest, range.highest);
}

bool is_whole(const Bitmap& bitmap) {
  const auto pixels = static_cast<std::size_t>(std::int64_t{bitmap.width} * bitmap.height);
  return bitmap.source || (bitmap.width > 0 && bitmap.height > 0 && bitmap.pixels.size() == pixels &&
                           (bitmap.alphas.empty() || bitmap.alphas.size() == pixels));
}

const char* fault_of(const Drawing& drawing) {
  const auto is_figure = [](const Drawing::Figure& figure) {
    return !figure.empty() &&
           std::ranges::all_of(figure, [](const Drawing::Contour& contour) { return contour.size() >= 3; });
  };
  const auto is_place = [&](const Drawing::Place& place) { return place.figure < drawing.figures.size(); };
  const bool is_usable = !drawing.places.empty() && std::ranges::all_of(drawing.figures, is_figure) &&
                         std::ranges::all_of(drawing.places, is_place);
  return is_usable ? nullptr
                   : "needs a drawing that places figures, whose contours have three corners or more";
}

/// What a struct's `declare` talks to while it is checked.
class Validator : public KeyVisitor {
 public:
  explicit Validator(const Scene& scene) : scene_(scene) { Scene::declare(scene, *this); }

  [[nodiscard]] const std::optional<Fault>& fault() const { return fault_; }

  void operator()(std::string_view name, const auto& value, std::string_view /*meaning*/,
                  Range range = any_number) {
    path_.push_back({name});
    check(value, range);
    path_.pop_back();
  }

  void form(const auto& chosen, std::string_view /*default_type*/ = {}) {
    std::visit([this]<class Form>(const Form& form) { Form::declare(form, *this); }, chosen);
  }

  void require(bool condition, std::string_view name, std::string_view cause) {
    if (!condition) fail_at(name, fmt::format("'{}' {}", name, cause));
  }

  void asset(std::string_view name, const std::filesystem::path& /*file*/, const auto& loaded,
             const auto&... /*how*/) {
    require(loaded != nullptr, name, "has not been loaded");
    if constexpr (requires { loaded->pixels; })
      require(!loaded || is_whole(*loaded), name,
              "needs a pixel, and any alpha, for each place of its bitmap");
    if constexpr (requires { fault_of(*loaded); }) {
      const char* const cause =
          loaded && checked_.insert(loaded.get()).second && !AssetDigests::are_kept(loaded.get())
              ? fault_of(*loaded)
              : nullptr;
      if (cause != nullptr) require(false, name, cause);
    }
  }
  void refers_to_material(std::string_view name, const std::string& material) {
    if (!material.empty()) refers_to(name, material, scene_.materials);
  }
  void refers_to_shape(std::string_view name, const std::string& shape) {
    refers_to(name, shape, scene_.shapes);
  }

 private:
  /// A key, or a position in a list if the key is empty.
  struct Step {
    std::string_view key{};
    std::size_t position = 0;
  };

  void fail(std::string cause) {
    if (fault_) return;
    fault_ = {{}, std::move(cause)};
    for (const Step& step : path_) {
      fault_->path.push_back(step.key.empty() ? std::to_string(step.position) : std::string(step.key));
    }
  }

  void fail_at(std::string_view name, std::string cause) {
    path_.push_back({name});
    fail(std::move(cause));
    path_.pop_back();
  }

  void refers_to(std::string_view name, const std::string& target, const auto& defined) {
    if (fault_ || defined.contains(target)) return;
    std::vector<std::string_view> names;
    names.reserve(defined.size());
    for (const auto& entry : defined) names.push_back(entry.first);
    fail_at(name, unknown(name, target, names));
  }

  void check_number(double value, Range range) {
    if (value >= range.lowest && value <= range.highest) return;
    auto named = path_.rbegin();
    while (named->key.empty()) ++named;
    fail(fmt::format("'{}' {}, but is {}", named->key, outside(value, range), value));
  }

  template <class T>
  void check(const T& value, Range range) {
    if constexpr (std::is_same_v<T, double> || std::is_same_v<T, int>) {
      check_number(value, range);
    } else if constexpr (requires { value.z; }) {
      for (const double number : {value.x, value.y, value.z}) check_number(number, range);
    } else if constexpr (requires { value.y; }) {
      for (const double number : {value.x, value.y}) check_number(number, range);
    } else if constexpr (requires { T::declare(value, *this); }) {
      T::declare(value, *this);
    }
  }

  void check(const Color& color, Range range) { check(Vector{color.r, color.g, color.b}, range); }

  /// The colours inside a pattern have the range of the key that it is given for.
  template <class Constant>
  void check(const Varying<Constant>& value, Range range) {
    const std::optional<Range> outer = std::exchange(texture_range_, texture_range_.value_or(range));
    std::visit([&](const auto& form) { check(form, outer.value_or(range)); }, value.form);
    texture_range_ = outer;
  }

  template <class T>
  void check(const std::optional<T>& value, Range range) {
    if (value) check(*value, range);
  }
  template <class T, std::size_t size>
  void check(const std::array<T, size>& items, Range range) {
    for (const T& item : items) check(item, range);
  }
  template <class T>
  void check(const std::vector<T>& items, Range range) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      path_.push_back({.position = i});
      check(items[i], range);
      path_.pop_back();
    }
  }
  template <class T>
  void check(const std::map<std::string, T>& items, Range range) {
    for (const auto& [name, item] : items) (*this)(name, item, {}, range);
  }

  const Scene& scene_;
  std::vector<Step> path_;
  std::set<const void*> checked_;  ///< Many objects may share one large asset.
  std::optional<Fault> fault_;
  std::optional<Range> texture_range_;
};

}  // namespace

std::optional<Fault> find_fault(const Scene& scene) { return Validator(scene).fault(); }

void validate(const Scene& scene) {
  if (const auto fault = find_fault(scene)) {
    throw SceneError({fmt::format("{}", fmt::join(fault->path, "."))}, fault->cause);
  }
}

}  // namespace octaray
