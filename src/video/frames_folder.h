#pragma once

#include <filesystem>

#include "video/descriptor.h"

namespace octaray {

/// Where a clip's frames wait until it is whole. One render at a time has it.
class FramesFolder {
 public:
  /// Makes the folder. Throws `Error` if it cannot, or if another render has it.
  explicit FramesFolder(const std::filesystem::path& clip);
  /// Removes the folder if it is empty.
  ~FramesFolder();
  FramesFolder(const FramesFolder&) = delete;
  FramesFolder& operator=(const FramesFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path file_of(int frame) const;
  /// Whether the file is in here, by any spelling or link.
  [[nodiscard]] bool holds(const std::filesystem::path& file) const;
  /// Removes the frames and checkpoints of this render and of earlier ones, and nothing else.
  void clear() const;

 private:
  std::filesystem::path path_;
  Descriptor lock_;
};

}  // namespace octaray
