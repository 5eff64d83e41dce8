#include "scene/reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <type_traits>
#include <utility>

#include "octaray/error.h"
#include "scene/key_visitor.h"
#include "scene/keyframes.h"
#include "scene/models.h"
#include "scene/open_toy.h"
#include "scene/scalars.h"
#include "scene/wanted_images.h"
#include "text/suggest.h"

namespace octaray {
namespace {

using Kind = YamlNode::Kind;

/// Lists the keys of a struct.
struct KeyNames : KeyVisitor {
  std::vector<std::string_view> names;

  void operator()(std::string_view name, const auto&... /*rest*/) { names.push_back(name); }
  void asset(const auto&... /*file*/) {}
};

/// The types among these that have a key.
template <class... Forms>
std::vector<std::string_view> types_with(std::string_view key) {
  std::vector<std::string_view> types;
  const auto consider = [&]<class Form>(const Form& form) {
    KeyNames keys;
    Form::declare(form, keys);
    if (std::ranges::count(keys.names, key) > 0) types.push_back(Form::type);
  };
  (consider(Forms()), ...);
  return types;
}

template <class... Forms>
bool has_type(const std::variant<Forms...>& /*any*/, std::string_view type, std::string_view key = {}) {
  return key.empty() ? ((Forms::type == type) || ...)
                     : std::ranges::contains(types_with<Forms...>(key), type);
}

/// For a type that belongs one level further in, or a key that it has only there. Empty for any other.
template <class Form>
std::string advice_to_nest(std::string_view type, std::string_view key = {}) {
  if (std::is_same_v<Form, object::Form> && has_type(shape::Form(), type, key))
    return fmt::format("; that is for a shape, as in {{type: sdf, shape: {{type: {}}}}}", type);
  if (std::is_same_v<Form, shape::Form> && has_type(shape::Profile().form, type, key))
    return fmt::format("; that is for a profile, as in {{type: extrude, profile: {{type: {}}}}}", type);
  return {};
}

class Reader {
 public:
  Reader(const Moment& moment, Assets& assets) : moment_(moment), assets_(assets) {}

  [[nodiscard]] WantedImages& images() { return images_; }

  /// As `read`, where keyframes may stand in for the value.
  template <class T>
  void read_animated(const YamlNode& node, T& value) {
    if (Animated<T>::value && has_keyframes(node))
      return read(value_at(node, moment_, Animated<T>::whole, range_), value);
    read(node, value);
  }

  template <class T>
  void read(const YamlNode& node, T& value) {
    if constexpr (requires { read_scalar(node, value); }) {
      read_scalar(node, value);
    } else if constexpr (std::is_enum_v<T>) {
      read_name(node, std::is_same_v<T, Pass> ? "pass" : "value", value);
    } else {
      Keys keys(*this, node);
      T::declare(value, keys);
      keys.finish();
    }
  }

 private:
  /// What a struct's `declare` talks to while one map is read.
  class Keys : public KeyVisitor {
   public:
    Keys(Reader& reader, const YamlNode& map) : reader_(reader), map_(map) {
      if (map.kind != Kind::map && map.kind != Kind::nothing) fail_expecting(map, "a map of keys");
      known_.reserve(16);
    }

    void operator()(std::string_view name, auto& value, std::string_view /*meaning*/,
                    Range range = any_number) {
      reader_.range_ = range;
      if (const YamlNode* node = take(name)) reader_.read_animated(*node, value);
    }

    template <class... Forms>
    void form(std::variant<Forms...>& chosen, std::string_view default_type = {}) {
      using Variant = std::variant<Forms...>;
      static constexpr std::array<void (*)(Variant&, Keys&), sizeof...(Forms)> readers{
          [](Variant& variant, Keys& keys) { Forms::declare(variant.template emplace<Forms>(), keys); }...};
      static const std::vector<std::string_view> types{Forms::type...};
      advice_ = advice_to_nest<Variant>;
      const std::size_t index = type_among(types, default_type);
      type_ = types[index];
      types_with_ = types_with<Forms...>;
      readers[index](chosen, *this);
    }

    template <class Asset>
    void asset(std::string_view name, const std::filesystem::path& file, std::shared_ptr<const Asset>& loaded,
               const auto&... how) {
      expects(name);
      if (const auto* entry = map_.find(name)) {
        try {
          entry->value->data ? reader_.take_data(*entry->value->data, loaded, how...)
                             : reader_.load(file, *entry->value, loaded, how...);
        } catch (const SceneError&) {
          throw;
        } catch (const Error& error) {
          entry->value->fail(error.what());
        }
      }
    }

    void expects(std::string_view name) {
      if (map_.find(name) == nullptr) missing_ = name;
    }
    void refers_to_material(std::string_view /*name*/, const std::string& material) {
      if (!material.empty()) reader_.images_.use(WantedImages::material(material));
    }
    void locate(Location& location) const { location = map_.location(); }
    void note_keyframes(bool& are_keyframed, std::initializer_list<std::string_view> names) const {
      const auto is_keyframed = [](const auto& entry) { return has_keyframes(*entry.value); };
      are_keyframed = std::ranges::any_of(map_.entries, [&](const auto& entry) {
        return (is_keyframed(entry) || std::ranges::any_of(entry.value->entries, is_keyframed)) &&
               std::ranges::count(names, entry.key->text) > 0;
      });
    }
    void open_shadertoy(GlslSource& source) const {
      try {
        open_toy(source, reader_.assets_);
      } catch (const SceneError&) {
        throw;
      } catch (const Error& error) {
        map_.fail(error.what());
      }
    }

    void note_stated(bool& is_stated, std::string_view name) const { is_stated = map_.find(name) != nullptr; }

    /// A misspelling comes first, since it is the likely cause of a missing key.
    void finish() const {
      for (const auto& [key, value] : map_.entries) {
        if (std::ranges::find(known_, key->text) != known_.end()) continue;
        const bool only_digits = key->text.find_first_not_of("0123456789") == std::string::npos;
        if (only_digits && value->kind == Kind::nothing) key->fail("decimals take a point, not a comma");
        if (value->kind == Kind::nothing && key->text.contains(':')) {
          key->fail(fmt::format("{} needs a space after its colon", in_quotes(key->text)));
        }
        key->fail(unknown_key(key->text));
      }
      if (!missing_.empty()) map_.fail(fmt::format("missing key '{}'", missing_));
    }

   private:
    [[nodiscard]] std::string unknown_key(const std::string& key) const {
      if (const std::string advice = advice_(type_, key); !advice.empty())
        return "unknown key " + in_quotes(key) + advice;
      std::string message = unknown("key", key, known_);
      const auto others = types_with_ != nullptr ? types_with_(key) : std::vector<std::string_view>();
      if (others.empty()) return message;
      return fmt::format("{} needs 'type: {}'. For the type '{}' it is an {}", in_quotes(key),
                         fmt::join(others, "' or 'type: "), type_, message);
    }

    const YamlNode* take(std::string_view name) {
      known_.push_back(name);
      const auto* entry = map_.find(name);
      if (entry != nullptr && name == "material" && entry->value->kind == Kind::map)
        entry->value->fail("'material' takes a name; define the material under 'materials'");
      return entry == nullptr ? nullptr : entry->value.get();
    }

    std::size_t type_among(const std::vector<std::string_view>& types, std::string_view default_type) {
      if (const YamlNode* type = take("type")) {
        if (!std::ranges::contains(types, type->text) && !advice_(type->text, {}).empty())
          type->fail("unknown type " + in_quotes(type->text) + advice_(type->text, {}));
        return read_choice(*type, "type", types);
      }
      if (!default_type.empty()) {
        return static_cast<std::size_t>(std::ranges::find(types, default_type) - types.begin());
      }
      for (const auto& entry : map_.entries) {
        if (is_near(entry.key->text, "type")) entry.key->fail(unknown("key", entry.key->text, known_));
      }
      map_.fail(fmt::format("missing key 'type', such as 'type: {}'", types.front()));
    }

    Reader& reader_;
    const YamlNode& map_;
    std::vector<std::string_view> known_;
    std::string_view missing_;
    std::string_view type_;
    std::vector<std::string_view> (*types_with_)(std::string_view key) = nullptr;
    std::string (*advice_)(std::string_view type, std::string_view key) = advice_to_nest<void>;
  };

  void read_numbers(const YamlNode& node, auto&... numbers) {
    expect_numbers(node, sizeof...(numbers));
    auto entry = node.entries.begin();
    (read_animated(*(entry++)->value, numbers), ...);
  }

  template <class T>
  void read(const YamlNode& node, Vec2<T>& value) {
    read_numbers(node, value.x, value.y);
  }
  template <class T>
  void read(const YamlNode& node, Vec3<T>& value) {
    read_numbers(node, value.x, value.y, value.z);
  }
  template <class T, std::size_t size>
  void read(const YamlNode& node, std::array<T, size>& value) {
    std::apply([&](auto&... numbers) { read_numbers(node, numbers...); }, value);
  }
  template <class T>
  void read(const YamlNode& node, PerAxis<T>& value) {
    if (!node.is_scalar()) return read_numbers(node, value.x, value.y, value.z);
    read(node, value.x);
    value.y = value.z = value.x;
  }
  template <class T>
  void read(const YamlNode& node, std::optional<T>& value) {
    if (node.kind == Kind::nothing && !std::is_same_v<T, Color>) return value.reset();
    read(node, value.emplace());
  }

  template <class T>
  void read(const YamlNode& node, std::vector<T>& items) {
    if (node.kind != Kind::list && node.kind != Kind::nothing)
      return may_stand_for_list<T> ? read(node, items.emplace_back()) : fail_expecting(node, "a list");
    items.assign(node.entries.size(), T{});
    for (std::size_t i = 0; i < items.size(); ++i) {
      if constexpr (std::is_same_v<T, ShaderChannel>) {
        const std::string outer = std::exchange(owner_, WantedImages::channel(i));
        read(*node.entries[i].value, items[i]);
        owner_ = outer;
      } else {
        read_animated(*node.entries[i].value, items[i]);
      }
    }
  }

  template <class T>
  void read(const YamlNode& node, std::map<std::string, T>& items) {
    if (node.kind != Kind::map && node.kind != Kind::nothing) fail_expecting(node, "a map of names");
    for (const auto& [key, value] : node.entries) {
      if (std::is_same_v<T, Material>) owner_ = WantedImages::material(key->text);
      read_animated(*value, items[key->text]);
    }
    owner_.clear();
  }

  void read(const YamlNode& node, std::map<int, std::string>& names) {
    if (node.kind != Kind::map && node.kind != Kind::nothing)
      fail_expecting(node, "a map from numbers to names");
    for (const auto& [key, value] : node.entries) {
      int number = 0;
      read(*key, number);
      read(*value, names[number]);
    }
  }

  void read(const YamlNode& node, Numbers& numbers) {
    if (node.kind == Kind::list && !node.entries.empty())
      return read(node, static_cast<std::vector<double>&>(numbers));
    if (node.text == "true" || node.text == "false") return numbers.assign(1, node.text == "true" ? 1 : 0);
    read(node, numbers.emplace_back());
  }

  void read(const YamlNode& node, SourceText& source) {
    read(node, source.text);
    source.location = node.location();
    source.spelling = node.spelling();
    images_.use_channels_in(source.text);
  }

  void read(const YamlNode& node, std::filesystem::path& file) {
    if (node.data) {
      file = "<data>";
      return;
    }
    std::string name;
    read(node, name);
    file = assets_.locate(name, moment_.frame);
  }

  template <class Constant>
  void read(const YamlNode& node, Varying<Constant>& value) {
    if (node.kind != Kind::map) return read(node, value.form.template emplace<Constant>());
    read(node, value.form.template emplace<texture::Pattern>());
  }

  void read(const YamlNode& node, Color& value) {
    if (node.kind != Kind::list) return read_scalar(node, value);
    read_numbers(node, value.r, value.g, value.b);
  }

  void load(const std::filesystem::path& file, const YamlNode& name, std::shared_ptr<const Bitmap>& loaded,
            const ImageUse& use) {
    loaded = assets_.image(file, use.layer, name.location());
    images_.add(*loaded, use.is_sky ? "" : owner_, use.is_sky);
  }
  void load(const std::filesystem::path& file, const YamlNode& name,
            std::shared_ptr<const object::Particles>& loaded, const object::PointUse& use) {
    loaded = assets_.points(file, use, name.location());
  }
  void load(const std::filesystem::path& file, const YamlNode& /*name*/,
            std::shared_ptr<const VoxelGrid>& loaded, const texture::GridUse& use) {
    loaded = assets_.grid(file, use.name);
  }
  void load(const std::filesystem::path& file, const YamlNode& name, std::shared_ptr<const Texels>& loaded,
            const TexelUse& use) {
    loaded = assets_.texels(file, use, name.location());
  }
  void load(const std::filesystem::path& file, const YamlNode& /*name*/,
            std::shared_ptr<const SourceText>& loaded) {
    loaded = assets_.text(file);
    images_.use_channels_in(loaded->text);
  }

  void load(const std::filesystem::path& file, const YamlNode& /*name*/,
            std::shared_ptr<const LevelSet>& loaded, const texture::GridUse& use) {
    loaded = assets_.level_set(file, use.name);
  }

  void load(const std::filesystem::path& file, const YamlNode& name, std::shared_ptr<const Model>& loaded,
            const ModelUse& use) {
    loaded = assets_.model(file, name.text, use, name.location());
  }

  void load(const std::filesystem::path& file, const YamlNode& /*name*/,
            std::shared_ptr<const Drawing>& loaded) {
    loaded = assets_.svg(file);
  }

  void load(const std::filesystem::path& font_file, const YamlNode& /*text*/,
            std::shared_ptr<const Drawing>& loaded, const Lettering& lettering) {
    loaded = assets_.lettering(font_file, lettering);
  }

  void load(const std::filesystem::path& file, const YamlNode& /*name*/,
            std::shared_ptr<const CameraTrack>& loaded, const CameraFileUse& use) {
    loaded = assets_.camera(file, use);
  }

  template <class Asset>
  void take_data(const FileData& data, std::shared_ptr<const Asset>& loaded,
                 [[maybe_unused]] const auto&... how) {
    if constexpr (std::is_constructible_v<FileData, std::shared_ptr<const Asset>>) {
      if (const auto* given = std::get_if<std::shared_ptr<const Asset>>(&data)) loaded = *given;
    }
    constexpr std::array kinds{"an image", "points", "a mesh"};
    if (!loaded) throw Error(fmt::format("{} cannot stand for this file", kinds[data.index()]));
    if constexpr (std::is_same_v<Asset, Model>) loaded = assets_.model(loaded, how...);
  }

  Moment moment_;
  Range range_ = any_number;  ///< Of the key that is being read.
  Assets& assets_;
  WantedImages images_;
  std::string owner_;  ///< Of the images that are being read.
};

/// Keyframes need it before anything else is read.
Moment moment_of(const YamlNode& root) {
  Moment moment{ImageSettings().frame, ImageSettings().fps};
  if (const auto* image = root.find("image")) {
    if (const auto* frame = image->value->find("frame")) read_scalar(*frame->value, moment.frame);
    if (const auto* fps = image->value->find("fps")) read_scalar(*fps->value, moment.fps);
  }
  return moment;
}

}  // namespace

Scene read_scene(const YamlNode& root, Assets& assets) {
  Scene scene;
  if (root.find("shader") != nullptr) {
    // By default, a shader gives just what a browser shows.
    scene.image.samples = 1;
    scene.image.dither = false;
  }
  assets.begin_frame();
  Reader reader(moment_of(root), assets);
  reader.read(root, scene);
  adopt_model_materials(scene, reader.images());
  reader.images().read();
  scene.notices = assets.notices();
  return scene;
}

}  // namespace octaray
