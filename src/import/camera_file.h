#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "camera/camera_track.h"
#include "octaray/camera.h"

namespace octaray {

namespace limits {
inline constexpr std::uint64_t chan_bytes = 64 << 20;
/// Of a glTF camera and all that it hangs from.
inline constexpr std::size_t camera_keys = 4'000'000;
}  // namespace limits

/// In the format that the extension tells. Throws an `Error` that names the file.
CameraTrack read_camera_file(const std::filesystem::path& file, const CameraFileUse& use);

/// Their failures are an `Error` that gives the cause alone.
CameraTrack read_chan(std::string text, RotationOrder order);
CameraTrack read_gltf_camera(const std::filesystem::path& file, const std::string& name);

}  // namespace octaray
