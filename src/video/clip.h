#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "octaray/video.h"
#include "video/clip_settings.h"
#include "video/frames_folder.h"

namespace octaray {

/// One clip of a sequence. Like an image it is sealed, with a digest of all its frames.
class Clip {
 public:
  /// `first` is the scene at the first of the frames.
  Clip(std::filesystem::path path, const Scene& first, const std::vector<int>& frames,
       const SequenceOptions& options);

  /// Whether a whole file that was made from these very frames is there.
  [[nodiscard]] bool is_complete(const Animation& animation) const;
  /// Encodes a blank frame and throws it away, to meet now what would stop `encode`.
  void rehearse() const;

  /// Takes the frames in order, and says where each must be rendered to. Throws `Error` if one does not fit.
  std::filesystem::path add_frame(const Scene& scene);

  /// These two end the work: they remove the frames and call `on_clip`.
  void encode() const;
  void skip() const;

 private:
  /// What a frame's pixels follow from.
  struct Source {
    ClipSettings settings;
    std::uint64_t digest;
    std::vector<std::filesystem::path> files;
  };

  [[nodiscard]] Source source_of(const Scene& scene) const;
  [[nodiscard]] std::string opening_note() const;
  void write_file() const;
  void conclude(double seconds, bool skipped) const;

  std::filesystem::path path_;
  const std::vector<int>& frames_;
  const SequenceOptions& options_;
  int step_;
  Source first_;
  FramesFolder folder_;
  std::vector<std::uint64_t> frame_digests_;
};

}  // namespace octaray
