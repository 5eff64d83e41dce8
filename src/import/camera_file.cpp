#include "import/camera_file.h"

#include <fmt/format.h>

#include "import/input_file.h"
#include "octaray/error.h"
#include "text/plain_text.h"

namespace octaray {

CameraTrack read_camera_file(const std::filesystem::path& file, const CameraFileUse& use) {
  if (!std::filesystem::is_other(file)) open_input(file);
  const std::string extension = lower_case(file.extension().string());
  try {
    if (extension == ".chan") {
      if (!use.name.empty()) throw Error("a .chan file holds one camera, so it takes no 'name'");
      return read_chan(read_whole(file, limits::chan_bytes), use.rotation_order.value_or(RotationOrder::zxy));
    }
    if (extension != ".gltf" && extension != ".glb")
      throw Error("a camera must be a .gltf, .glb or .chan file");
    if (use.rotation_order) throw Error("glTF has quaternions, so it takes no 'rotation_order'");
    return read_gltf_camera(file, use.name);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace octaray
