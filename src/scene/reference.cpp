#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>

#include "octaray/scene.h"

namespace octaray {
namespace {

using Json = nlohmann::ordered_json;

std::string as_typed(const Json& value) {
  if (value.is_string()) return value;
  if (!value.is_array()) return value.dump();
  std::string items;
  for (const Json& item : value) items += (items.empty() ? "" : ", ") + as_typed(item);
  return "[" + items + "]";
}

std::string table_of(const Json& map) {
  std::string rows;
  for (const auto& entry : map["properties"].items()) {
    const Json& key = entry.value();
    if (!key.contains("title")) continue;
    std::string usual = key.contains("default") ? "`" + as_typed(key["default"]) + "`" : "";
    if (std::ranges::count(map["required"], Json(entry.key())) > 0) usual = "needed";
    const std::string meaning =
        std::regex_replace(key.value("description", ""), std::regex(R"('(\w+)')"), "`$1`");
    rows += fmt::format("| `{}` | {} | {} | {} |\n", entry.key(), key.value("title", ""), usual, meaning);
  }
  return rows.empty() ? "" : "\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n" + rows;
}

std::string section_on(const std::string& name, const Json& map) {
  std::string page = "\n## " + name + "\n";
  if (!map.contains("allOf")) return page + table_of(map);
  const Json& type = map["properties"]["type"];
  page += fmt::format("\n`type`{} picks one of the forms below.{}\n",
                      type.contains("default") ? ", by default `" + as_typed(type["default"]) + "`," : "",
                      table_of(map).empty() ? "" : " All of them take these keys too.") +
          table_of(map);
  for (const Json& form : map["allOf"]) {
    const std::string chosen = form["if"]["properties"]["type"]["const"];
    page += fmt::format("\n### {}: {}\n", name, chosen);
    if (name == "shape" || name == "object")
      page += fmt::format("\n![{1}](images/{0}/{1}.jpg)\n", name, chosen);
    page += table_of(form["then"]);
  }
  return page;
}

}  // namespace

std::string scene_reference() {
  std::string page =
      "# Keys\n\nEvery key of a [scene](scenes.md), as `octaray schema --markdown` prints it.\n\n";
  std::string sections;
  const Json schema = Json::parse(scene_schema());
  for (const auto& definition : schema["definitions"].items()) {
    page += fmt::format("{1}[{0}](#{0})", definition.key(), sections.empty() ? "" : ", ");
    sections += section_on(definition.key(), definition.value());
  }
  return page + "\n" + sections;
}

}  // namespace octaray
