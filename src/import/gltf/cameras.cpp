#include "import/gltf/cameras.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "import/camera_file.h"
#include "import/gltf/hierarchy.h"
#include "octaray/error.h"
#include "text/suggest.h"

namespace octaray {
namespace gltf {
namespace {

/// glTF gives half of an orthographic view's height.
constexpr double height_per_ymag = 2;

TrackCurve::Blend blend_of(const Json& sampler) {
  const auto name = value_or<std::string>(sampler, "interpolation", "LINEAR");
  if (name == "STEP") return TrackCurve::Blend::step;
  if (name == "LINEAR") return TrackCurve::Blend::linear;
  if (name == "CUBICSPLINE") return TrackCurve::Blend::by_slopes;
  throw Error(unknown("interpolation", name, {"STEP", "LINEAR", "CUBICSPLINE"}));
}

/// With "+Y Up" off, Blender 3.4 still tips an animated camera by the right angle that Y up calls for. It
/// leaves the node's own rotation alone, which gives that away.
void undo_stray_tilt(TrackCurve& rotation, const Quaternion& resting) {
  constexpr double most_radians_apart = 0.02;
  const Quaternion tilt_back = Quaternion::of_turn({radians(90), 0, 0});
  const auto is_resting = [&](const Quaternion& key) {
    return length((key * resting.conjugate()).turn()) < most_radians_apart;
  };
  const auto telling = std::ranges::find_if(
      rotation.values, [&](const Quaternion& key) { return is_resting(key) || is_resting(key * tilt_back); });
  if (telling == rotation.values.end() || is_resting(*telling)) return;
  for (auto* list : {&rotation.values, &rotation.slopes_in, &rotation.slopes_out}) {
    for (Quaternion& value : *list) value = value * tilt_back;
  }
}

class TrackReader {
 public:
  explicit TrackReader(ModelReading& reading) : document_(reading), hierarchy_(document_) {
    for (const Json& animation : child(document_.root(), "animations")) {
      for (const Json& channel : child(animation, "channels"))
        channels_.try_emplace(pointer_to(child(channel, "target")), &animation, &channel);
    }
  }

  CameraTrack read(const std::string& name) {
    const Json& node = find_camera(name);
    // Blender counts its seconds from frame 0.
    CameraTrack track{.is_in_seconds = true, .frame_at_zero = document_.is_from_blender() ? 0.0 : 1.0};
    for (const Json* link = &node; link != nullptr; link = hierarchy_.parent_of(*link))
      track.nodes.push_back(read_node(*link));
    std::ranges::reverse(track.nodes);
    if (document_.generator().contains("Blender I/O v3."))
      undo_stray_tilt(track.nodes.back().rotation, rotation_of(node));

    const Model::Camera lens = *resting_camera(document_, node, {});
    const std::string pointer = fmt::format("/cameras/{}/", size_in(node, "camera"));
    if (lens.fov)
      track.fov = curve_at(pointer + "perspective/yfov", 1, {{*lens.fov, 0, 0}}, degrees_per_radian);
    if (lens.height)
      track.height = curve_at(pointer + "orthographic/ymag", 1, {{*lens.height, 0, 0}}, height_per_ymag);
    track.aspect = lens.aspect;
    return track;
  }

 private:
  /// What a channel animates, as KHR_animation_pointer spells it.
  static std::string pointer_to(const Json& target) {
    if (!target.contains("node"))
      return value_or<std::string>(extension(target, "KHR_animation_pointer"), "pointer", "");
    return fmt::format("/nodes/{}/{}", size_in(target, "node"), value_or<std::string>(target, "path", ""));
  }

  [[nodiscard]] const Json& find_camera(const std::string& name) const {
    auto nodes = hierarchy_.scene_nodes() |
                 std::views::filter([](const Json* node) { return node->contains("camera"); });
    if (nodes.empty()) throw Error("it has no camera; Blender exports them only if asked to");
    if (name.empty()) return *nodes.front();
    // The names of nodes come first, since several may share a camera.
    std::map<std::string, const Json*> by_name;
    for (const Json* node : nodes) by_name.try_emplace(name_in(*node), node);
    for (const Json* node : nodes) {
      const std::string own = name_in(document_.entry("cameras", (*node)["camera"]));
      by_name.try_emplace(own.empty() ? (*node)["camera"].dump() : own, node);
    }
    by_name.erase("");
    if (!by_name.contains(name))
      throw Error(unknown("camera", name, {std::from_range, by_name | std::views::keys}));
    return *by_name[name];
  }

  CameraTrack::Node read_node(const Json& node) {
    if (node.contains("matrix")) return {from_matrix(node["matrix"].get<std::array<double, 16>>())};
    const std::string pointer = fmt::format("/nodes/{}/", &node - &document_.entry("nodes", 0));
    return {{},
            curve_at(pointer + "translation", 3, {vector_or(node, "translation", 0)}),
            curve_at(pointer + "rotation", 4, rotation_of(node)),
            curve_at(pointer + "scale", 3, {vector_or(node, "scale", 1)})};
  }

  /// The file's animated values are multiplied by `unit`.
  TrackCurve curve_at(const std::string& pointer, std::size_t components, const TrackCurve::Value& resting,
                      double unit = 1) try {
    const auto found = channels_.find(pointer);
    if (found == channels_.end()) return TrackCurve::constant(resting);
    const auto& [animation, channel] = found->second;
    return read_sampler(Document::entry(*animation, "samplers", child(*channel, "sampler")), components,
                        unit);
  } catch (const Error& error) {
    throw Error(fmt::format("the animation of {}: {}", pointer, error.what()));
  }

  TrackCurve read_sampler(const Json& sampler, std::size_t components, double unit) {
    TrackCurve curve{blend_of(sampler), /*is_rotation=*/components == 4};
    const bool has_slopes = curve.blend == TrackCurve::Blend::by_slopes;
    const auto times = document_.accessor(child(sampler, "input"));
    const auto values = document_.accessor(child(sampler, "output"));
    if (times->components != 1 || times->size() == 0 || values->components != components ||
        values->size() != times->size() * (has_slopes ? 3 : 1))
      throw Error("its times and its values do not match");
    keys_ += times->size();
    if (keys_ > limits::camera_keys) throw Error(fmt::format("the limit is {} keys", limits::camera_keys));
    const auto is_usable = [](double number) { return abs(number) <= any_number.highest; };
    if (!std::ranges::all_of(times->numbers, is_usable) || !std::ranges::all_of(values->numbers, is_usable))
      throw Error("a number is NaN, infinite or beyond 1e12");
    if (!std::ranges::is_sorted(times->numbers)) throw Error("its times are out of order");

    const auto value = [&](std::size_t element) {
      return TrackCurve::Value{values->vector(element), values->at(element, 3)} * unit;
    };
    for (std::size_t key = 0; key < times->size(); ++key) {
      curve.add(times->at(key), value(has_slopes ? 3 * key + 1 : key));
      if (!has_slopes) continue;
      curve.slopes_in.push_back(value(3 * key));
      curve.slopes_out.push_back(value(3 * key + 2));
    }
    return curve;
  }

  Document document_;
  Hierarchy hierarchy_;
  /// The first animation of each thing, and its channel. All play at once, since Blender writes one for each
  /// object.
  std::map<std::string, std::pair<const Json*, const Json*>> channels_;
  std::size_t keys_ = 0;
};

}  // namespace

std::optional<Model::Camera> resting_camera(const Document& document, const Json& node,
                                            const Transform& place) {
  const Json& camera = document.entry("cameras", node["camera"]);
  std::optional<Model::Camera> own = camera_in(place);
  if (!own) return own;
  if (const Json& lens = child(camera, "perspective"); !lens.is_null()) {
    own->fov = lens.at("yfov").get<double>() * degrees_per_radian;
    if (lens.contains("aspectRatio")) own->aspect = lens["aspectRatio"].get<double>();
  } else {
    const auto half = [&](const char* key) { return abs(camera.at("orthographic").at(key).get<double>()); };
    own->height = height_per_ymag * half("ymag");
    own->aspect = half("xmag") / half("ymag");
  }
  own->may_move = !child(document.root(), "animations").empty();
  return own;
}

}  // namespace gltf

CameraTrack read_gltf_camera(const std::filesystem::path& file, const std::string& name) try {
  ModelReading reading{file};
  CameraTrack track = gltf::TrackReader(reading).read(name);
  track.files = reading.model.files;
  return track;
} catch (const gltf::Json::exception& error) {
  throw gltf::as_error(error);
}

}  // namespace octaray
