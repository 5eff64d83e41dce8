#include <fmt/ranges.h>

#include <set>
#include <typeindex>

#include "scene/key_curve.h"
#include "scene/keyframes.h"
#include "scene/value_writer.h"

namespace octaray {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
std::string definition_name() {
  static const std::map<std::type_index, std::string> names{
      {typeid(Scene), "scene"},           {typeid(ImageSettings), "image"},
      {typeid(OcioView), "ocio"},         {typeid(Camera), "camera"},
      {typeid(Integrator), "integrator"}, {typeid(MarchSettings), "march"},
      {typeid(Light), "light"},           {typeid(Material), "material"},
      {typeid(Object), "object"},         {typeid(texture::Pattern), "texture"},
      {typeid(Shape), "shape"},           {typeid(shape::Profile), "profile"},
      {typeid(Formula), "formula"},       {typeid(GlslSource), "shader"},
      {typeid(ShaderChannel), "channel"}, {typeid(Fog), "fog"},
      {typeid(Plate), "plate"},           {typeid(object::Halo), "halo"}};
  return names.at(typeid(T));
}

/// A title says in words what a schema accepts.
Json typed(const std::string& title, const Json& type, const Json& more = Json::object()) {
  Json schema{{"title", title}, {"type", type}};
  schema.update(more);
  return schema;
}

std::string title_of(const Json& schema) { return schema["title"]; }

Json either(const Json& a, const Json& b) {
  return {{"title", title_of(a) + " or " + title_of(b)}, {"anyOf", {a, b}}};
}

Json reference_to(const std::string& name) {
  return {{"title", "[" + name + "](#" + name + ")"}, {"allOf", {{{"$ref", "#/definitions/" + name}}}}};
}

Json number(bool is_whole, Range range) {
  return typed(is_whole ? "whole number" : "number", is_whole ? "integer" : "number",
               {{"minimum", range.lowest}, {"maximum", range.highest}});
}

std::string in_words(Range range) {
  if (range.highest != any_number.highest) return fmt::format(", {} to {}", range.lowest, range.highest);
  if (range.lowest > 0 && range.lowest <= positive.lowest) return ", above 0";
  return range.lowest == 0 ? ", 0 or more" : "";
}

/// Describes each type as the reader takes it, from a value that holds the defaults.
class Schema {
 public:
  Json definitions = Json::object();

  template <class T>
  Json of(const T& value, Range range) {
    Json plain = describe(value, range);
    if (!Animated<T>::value) return plain;
    return {{"title", plain["title"]}, {"anyOf", {plain, {{"$ref", "#/definitions/keyframes"}}}}};
  }

 private:
  class Keys : public KeyVisitor {
   public:
    explicit Keys(Schema& schema) : schema_(schema) {}

    template <class T>
    void operator()(std::string_view name, const T& value, std::string_view meaning,
                    Range range = any_number) {
      Json key = schema_.of(value, range);
      key["title"] = title_of(key) + in_words(range);
      key["description"] = meaning;
      if constexpr (!requires { value.has_value(); }) {
        ValueWriter writer;
        writer.write(value);
        const Json usual = Json::parse(writer.text, nullptr, false);
        if (!usual.is_discarded() && !usual.empty() && writer.text != R"("")") key["default"] = usual;
      }
      keys_[std::string(name)] = key;
    }

    template <class... Forms>
    void form(const std::variant<Forms...>& /*chosen*/, std::string_view default_type = {}) {
      keys_["type"] = {{"enum", {Forms::type...}}};
      default_type.empty() ? expects("type") : void(keys_["type"]["default"] = default_type);
      const auto add = [this]<class Form>(const Form& form) {
        Form::declare(form, forms_.emplace_back(Form::type, schema_).second);
      };
      (add(Forms()), ...);
    }

    void require(bool holds_by_default, std::string_view name, std::string_view cause) {
      if (!cause.starts_with("must") && !cause.starts_with("cannot")) return;
      Json& description = keys_[std::string(name)]["description"];
      description = fmt::format("{} It {}.", description.get<std::string>(), cause);
      if (!holds_by_default) expects(name);
    }
    void expects(std::string_view name) { required_.insert(name); }
    void asset(std::string_view name, const auto&... /*file*/) { expects(name); }
    void refers_to_shape(std::string_view name, const std::string& /*shape*/) { expects(name); }

    [[nodiscard]] Json finish(const Json& shared_keys = Json::object()) const {
      Json schema{{"type", {"object", "null"}}, {"properties", keys_}, {"required", required_}};
      for (const Json* keys : {&keys_, &shared_keys}) {
        for (const auto& key : keys->items()) schema["propertyNames"]["enum"].push_back(key.key());
      }
      for (const auto& [type, own] : forms_) {
        Json is_chosen{{"properties", {{"type", {{"const", type}}}}}};
        if (keys_["type"].value("default", "") != type) is_chosen["required"] = {"type"};
        schema["allOf"].push_back({{"if", is_chosen}, {"then", own.finish(keys_)}});
        schema.erase("propertyNames");
      }
      return schema;
    }

   private:
    Schema& schema_;
    Json keys_ = Json::object();
    std::set<std::string_view> required_;
    std::vector<std::pair<std::string_view, Keys>> forms_;
  };

  template <class T>
  Json describe(const T& value, Range range) {
    if constexpr (std::is_same_v<T, bool>) {
      return typed("true or false", "boolean");
    } else if constexpr (std::is_arithmetic_v<T>) {
      return number(std::is_integral_v<T>, range);
    } else if constexpr (std::is_enum_v<T>) {
      return {{"title", fmt::format("`{}`", fmt::join(names_of(value), "`, `"))}, {"enum", names_of(value)}};
    } else if constexpr (std::is_convertible_v<T, std::string> || std::is_same_v<T, SourceText>) {
      return typed(std::is_same_v<T, std::filesystem::path> ? "file" : "text", {"string", "number"});
    } else {
      const std::string name = definition_name<T>();
      if (!definitions.contains(name)) {
        // A shape holds shapes.
        definitions[name] = {};
        Keys keys(*this);
        T::declare(value, keys);
        definitions[name] = keys.finish();
      }
      return reference_to(name);
    }
  }

  template <class T>
  Json numbers(std::size_t count, Range range) {
    const Json item = of(T{}, range);
    return typed(fmt::format("{} {}s", count, title_of(item)), "array",
                 {{"items", item}, {"minItems", count}, {"maxItems", count}});
  }
  template <class T>
  Json describe(const Vec2<T>& /*value*/, Range range) {
    return numbers<T>(2, range);
  }
  template <class T>
  Json describe(const Vec3<T>& /*value*/, Range range) {
    return numbers<T>(3, range);
  }
  template <class T, std::size_t size>
  Json describe(const std::array<T, size>& /*value*/, Range range) {
    return numbers<T>(size, range);
  }
  template <class T>
  Json describe(const PerAxis<T>& value, Range range) {
    return either(describe(value.x, range), numbers<T>(3, range));
  }
  Json describe(const Numbers& /*value*/, Range range) {
    return either(either(describe(0.0, range), describe(false, range)),
                  describe(std::vector<double>(), range));
  }
  Json describe(const Color& /*value*/, Range range) {
    const Json code{{"type", "string"}, {"pattern", "^#[0-9a-fA-F]{6}$"}};
    return {{"title", "colour"}, {"anyOf", {describe(PerAxis<double>{}, range), code}}};
  }
  template <class Constant>
  Json describe(const Varying<Constant>& /*value*/, Range range) {
    return either(describe(Constant{}, range), describe(texture::Pattern{}, range));
  }
  template <class T>
  Json describe(const std::optional<T>& /*value*/, Range range) {
    return describe(T(), range);
  }
  template <class T>
  Json describe(const std::vector<T>& /*value*/, Range range) {
    const Json item = of(T(), range);
    Json list = typed("list of " + title_of(item), {"array", "null"}, {{"items", item}});
    if (!may_stand_for_list<T>) return list;
    return {{"title", "one or a list of " + title_of(item)}, {"anyOf", {item, list}}};
  }
  template <class Key, class T>
  Json describe(const std::map<Key, T>& /*value*/, Range range) {
    const Json item = of(T(), range);
    return typed("map to " + title_of(item), {"object", "null"}, {{"additionalProperties", item}});
  }
};

}  // namespace

std::string scene_schema() {
  Schema schema;
  Json whole{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "octaray scene"}};
  whole["allOf"] = schema.of(Scene{}, any_number)["allOf"];
  whole["definitions"] = schema.definitions;
  Json& keyframes = whole["definitions"]["keyframes"] = {
      {"type", "object"}, {"additionalProperties", false}, {"required", {"keys"}}};
  keyframes["properties"]["keys"] =
      typed("map to values", "object",
            {{"description",
              "By frame, or by a time such as `2.5s`. They can stand for any number, vector or colour."}});
  const auto add_choice = [&](const char* name, auto usual, const char* meaning) {
    keyframes["properties"][name] = schema.of(usual, any_number);
    keyframes["properties"][name].update({{"description", meaning}, {"default", name_of(usual)}});
  };
  add_choice("interpolation", Interpolation{},
             "`smooth` eases in and out. `spline` curves through the values at an even speed. `step` holds "
             "each until the next.");
  add_choice("loop", Loop{},
             "What happens before the first key and after the last. `ping_pong` goes back and forth, and "
             "`offset` starts each cycle where the last one ended.");
  return whole.dump(1) + "\n";
}

}  // namespace octaray
