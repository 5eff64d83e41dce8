#include "import/model/mtl.h"

#include <fmt/format.h>

#include <set>

#include "import/image_source.h"
#include "import/input_file.h"
#include "import/words.h"
#include "math/vector.h"
#include "octaray/error.h"
#include "text/plain_text.h"

namespace octaray {
namespace {

constexpr std::uint64_t most_mtl_bytes = 64 << 20;
/// The height of a white bump, over the size of the model.
constexpr double bump_share = 0.002;

/// The rest of each line of one material, by its first word in lower case.
using Statements = std::map<std::string, std::string>;

/// How its files begin. Each of their materials gets it as a statement.
constexpr const char* blender_mark = "# Blender";

bool is_number(std::string_view word) {
  return !word.empty() && word.find_first_not_of("0123456789+-.eE") == std::string_view::npos;
}

/// A normal map is blue on the whole, and a map of heights is not.
bool looks_like_normals(const Bitmap& bitmap) {
  constexpr int across = 8;
  constexpr float least_excess = 0.25F;
  const std::shared_ptr<const Mipmap> pixels = pixels_of(bitmap);
  float excess = 0;
  for (int i = 0; i < across * across; ++i) {
    const auto [red, green, blue, alpha] =
        pixels->texel(i % across * bitmap.width / across, i / across * bitmap.height / across);
    excess += blue - (red + green) / 2;
  }
  return excess > least_excess * across * across;
}

class MtlMaterial {
 public:
  MtlMaterial(const Statements& statements, ModelReading& reading)
      : statements_(statements), reading_(reading) {}

  Material build(double model_size) {
    material::Principled own;
    own.base_color = map_or("map_kd", color("kd", 0.8, 1));
    // As Blender writes it.
    constexpr double sharpest = 1000;
    const double roughness = 1 - std::sqrt(number("ns", sharpest / 4, {0, sharpest}) / sharpest);
    own.specular_roughness = map_or("map_pr", grey(number("pr", roughness, zero_to_one)));
    own.base_metalness =
        map_or("map_pm", number("pm", is_blenders_mirror() ? number("ka", 1, zero_to_one) : 0, zero_to_one));
    own.coat_weight = number("pc", 0, zero_to_one);
    own.coat_roughness = grey(number("pcr", 0, zero_to_one));
    own.fuzz_weight = number("ps", 0, zero_to_one);
    const Color glow = color("ke", 0, any_number.highest);
    own.emission_color = map_or("map_ke", glow);
    own.emission_luminance = own.emission_color.is({}) ? 0.0 : 1.0;
    set_transparency(own);
    set_relief(own, model_size);
    const bool is_matte = number("illum", 2, any_number) < 2 || color("ks", 1, 1) == Color{};
    if (is_matte && own.base_metalness.is(0) && own.transmission_weight.is(0))
      return {material::Diffuse{static_cast<const material::Surface&>(own), own.base_color}};
    return {own};
  }

 private:
  static Color grey(double value) { return {value, value, value}; }

  /// It gives `Ka` and `Tf` meanings of its own: how metallic, and how much like glass.
  [[nodiscard]] bool is_blenders() const { return statements_.contains(blender_mark); }
  [[nodiscard]] bool is_blenders_mirror() const {
    const double model = number("illum", 2, any_number);
    return is_blenders() && (model == 3 || model == 6);
  }

  [[nodiscard]] Words words_of(const std::string& keyword) const {
    const auto found = statements_.find(keyword);
    return Words(found == statements_.end() ? std::string_view() : found->second);
  }
  [[nodiscard]] double number(const std::string& keyword, double usual, Range range) const {
    Words words = words_of(keyword);
    return is_number(words.peek()) ? clamp(words.number(), range.lowest, range.highest) : usual;
  }
  [[nodiscard]] Color color(const std::string& keyword, double usual, double highest) const {
    Words words = words_of(keyword);
    const auto next = [&] {
      return usual = is_number(words.peek()) ? clamp(words.number(), 0.0, highest) : usual;
    };
    return {next(), next(), next()};
  }

  std::optional<texture::Image> map(const std::string& keyword) {
    Words words = words_of(keyword);
    std::map<std::string_view, std::vector<double>> options;
    bool clamps = false;
    while (words.peek().starts_with('-') && words.peek() != words.rest()) {
      const std::string_view option = words.next();
      clamps = clamps || (option == "-clamp" && words.peek() == "on");
      if (!is_number(words.peek())) words.next();
      while (is_number(words.peek()) && words.peek() != words.rest())
        options[option].push_back(words.number());
    }
    if (words.empty()) return std::nullopt;
    const auto option = [&](std::string_view name, std::size_t index, double usual) {
      return index < options[name].size() ? options[name][index] : usual;
    };
    texture::Image image = reading_.image(replace_all(words.rest(), "\"", ""));
    image.wrap = clamps ? texture::Wrap::clamp : texture::Wrap::repeat;
    // Our v runs down.
    image.uv_transform = {option("-s", 0, 1), 0,
                          option("-o", 0, 0), 0,
                          option("-s", 1, 1), 1 - option("-s", 1, 1) - option("-o", 1, 0)};
    bump_factor_ = option("-bm", 0, 1);
    return image;
  }

  template <class Constant>
  Varying<Constant> map_or(const std::string& keyword, const Constant& constant) {
    if (std::optional<texture::Image> image = map(keyword)) return texture::Pattern{std::move(*image)};
    return constant;
  }

  void set_transparency(material::Principled& own) {
    // Writers disagree on which way `Tr` goes, but none means a material that cannot be seen.
    const double transparency = number("tr", 0, zero_to_one);
    const double dissolve = number("d", transparency == 1 ? 1 : 1 - transparency, zero_to_one);
    const double model = number("illum", 2, any_number);
    const bool is_glass = !is_blenders() && (model == 7 || ((model == 4 || model == 6) && dissolve < 1));
    if (!is_glass) own.geometry_opacity = map_or("map_d", dissolve);
    own.transmission_weight = is_blenders() ? number("tf", 0, zero_to_one) : static_cast<double>(is_glass);
    if (own.transmission_weight.is(0)) return;
    if (const double ior = number("ni", 1, material::Principled::ior_range); ior > 1) own.specular_ior = ior;
    if (const Color filter = color("tf", 1, 1); filter != Color{}) own.transmission_color = filter;
    if (is_blenders()) own.transmission_color = own.base_color;
  }

  void set_relief(material::Principled& own, double model_size) {
    for (const std::string keyword : {"map_bump", "bump", "norm"}) {
      const std::optional<texture::Image> image = map(keyword);
      if (!image) continue;
      if (keyword == "norm" || looks_like_normals(*image->bitmap)) {
        own.geometry_normal = texture::Pattern{*image};
        own.normal_strength = bump_factor_;
      } else {
        own.bump = texture::Pattern{*image};
        own.bump_height = bump_factor_ * bump_share * model_size;
      }
    }
  }

  const Statements& statements_;
  ModelReading& reading_;
  double bump_factor_ = 1;  ///< Of the last map.
};

/// The line is one name with spaces in it, or several.
std::vector<std::filesystem::path> files_on(const std::string& line, ModelReading& reading) {
  const std::string name = replace_all(line, "\"", "");
  try {
    return {reading.locate(name)};
  } catch (const Error&) {
    // Both files are often renamed.
    const std::filesystem::path namesake = std::filesystem::path(reading.file).replace_extension(".mtl");
    if (std::filesystem::exists(namesake)) return {reading.locate(namesake.filename().string())};
    if (!lower_case(name).contains(".mtl ")) throw;
  }
  std::vector<std::filesystem::path> files;
  for (Words words(name); !words.empty();) files.push_back(reading.locate(std::string(words.next())));
  return files;
}

}  // namespace

std::map<std::string, std::string> read_mtl_files(const std::vector<std::string>& libraries,
                                                  double model_size, ModelReading& reading) {
  std::map<std::string, Statements> all;
  for (const std::string& library : std::set(libraries.begin(), libraries.end())) {
    try {
      for (const std::filesystem::path& file : files_on(library, reading)) {
        Statements* current = nullptr;
        const std::string text = read_whole(file, most_mtl_bytes);
        for_each_line(text, [&](Words line) {
          const std::string keyword = lower_case(line.next());
          if (keyword == "newmtl") current = &all[std::string(line.rest())];
          if (current == nullptr) return;
          (*current)[keyword] = line.rest();
          if (text.starts_with(blender_mark)) (*current)[blender_mark];
        });
      }
    } catch (const Error& error) {
      reading.notices.push_back(fmt::format("its materials are left out: {}", error.what()));
    }
  }
  std::map<std::string, std::string> names;
  for (const auto& [name, statements] : all)
    names[name] =
        reading.add_material(name, [&] { return MtlMaterial(statements, reading).build(model_size); });
  return names;
}

}  // namespace octaray
