#include "output/recipe.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <bit>
#include <nlohmann/json.hpp>

#include "import/input_file.h"
#include "math/digest.h"
#include "scene/writer.h"
#include "session/kernel_entry.h"
#include "session/scheduler.h"

namespace octaray {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rect, x, y, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shard, index, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FilmChannel, name, kind)
// Older files have no numbers or pairs.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ExrHeader, texts, matrices, numbers, pairs)

std::uint64_t build_digest() {
  static const std::uint64_t own = [] {
    // The file that holds this code: the shared library or, if it has no name, the program.
    Dl_info symbol{};
    link_map* module = nullptr;
    dladdr1(reinterpret_cast<void*>(&build_digest), &symbol, reinterpret_cast<void**>(&module),
            RTLD_DL_LINKMAP);
    std::ifstream program = open_input(*module->l_name != 0 ? module->l_name : "/proc/self/exe");
    return digest_of(program);
  }();
  return own;
}

Recipe Recipe::of(const PreparedScene& prepared, std::uint64_t scene_digest, const FileOptions& options) {
  const Scene& scene = prepared.scene;
  const Shard shard = options.shard.value_or(Shard{});
  if (shard.index < 1 || shard.index > shard.count || shard.count > Shard::most) {
    throw Error(fmt::format("there is no shard {} of {}", shard.index, shard.count));
  }
  return {scene.image,
          frame_for(scene, options.crop),
          prepared.layout.channels,
          exr_header(prepared),
          scene_digest,
          name_of(chosen_isa(options)),
          0,
          shard};
}

std::string Recipe::to_json() const {
  const nlohmann::json fields{{"settings", to_scene_text(image)},
                              {"window", frame.window},
                              {"tile_size", frame.tile_size},
                              {"channels", channels},
                              {"header", header},
                              {"scene", scene_digest},
                              {"isa", isa},
                              {"build", build},
                              {"shard", shard}};
  return fields.dump();
}

Recipe Recipe::from_json(const std::string& text) try {
  const auto fields = nlohmann::json::parse(text);
  for (const char* whole_numbers : {"window", "tile_size", "channels", "scene", "build", "shard"}) {
    for (const auto& value : fields.at(whole_numbers).flatten()) {
      if (value.is_number_float()) throw Error(fmt::format("its {} is not in whole numbers", whole_numbers));
    }
  }
  const Scene settings = parse_scene(fields.at("settings"), "settings");
  Recipe recipe{settings.image,        frame_for(settings, fields.at("window").get<Rect>()),
                fields.at("channels"), fields.at("header"),
                fields.at("scene"),    fields.at("isa"),
                fields.at("build"),    fields.at("shard")};
  // The stored layout holds, whatever this version would choose.
  recipe.frame.tile_size = fields.at("tile_size");
  recipe.frame.channels.clear();
  for (const FilmChannel& channel : recipe.channels) recipe.frame.channels.push_back(channel.name);
  const auto side = static_cast<unsigned>(recipe.frame.tile_size);
  if (!std::has_single_bit(side) || side > 64 || recipe.channels.size() < 4 || recipe.shard.index < 1 ||
      recipe.shard.index > recipe.shard.count || recipe.shard.count > Shard::most) {
    throw Error("its layout is impossible");
  }
  return recipe;
} catch (const nlohmann::json::exception& error) {
  throw Error(error.what());
}

TileGrid Recipe::grid() const { return {frame, with_overscan(image)}; }

int Recipe::shard_of(std::size_t tile) const {
  const auto count = static_cast<std::uint64_t>(shard.count);
  return static_cast<int>((tile + digest(std::array{std::uint64_t{tile / count}}) % count) % count) + 1;
}

std::uint64_t Recipe::picture_digest() const { return digest(std::array{frame.window}, scene_digest); }

std::uint64_t Recipe::file_digest() const { return digest(to_scene_text(image), picture_digest()); }

std::string Recipe::difference_from(const Recipe& other) const {
  if (picture_digest() != other.picture_digest()) return "another scene, frame or setting";
  // A shard decides how the merged files are encoded, and a checkpoint does not.
  if (shard.count > 1 && file_digest() != other.file_digest()) return "another setting";
  if (isa != other.isa) return fmt::format("another instruction set ({}, not {}; see --isa)", isa, other.isa);
  if (build != other.build) return "another build of octaray";
  if (shard.count != other.shard.count)
    return fmt::format("another number of shards ({}, not {})", shard.count, other.shard.count);
  return "";
}

}  // namespace octaray
