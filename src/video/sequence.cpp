#include <fmt/format.h>

#include <list>

#include "octaray/session.h"
#include "octaray/video.h"
#include "scene/validate.h"
#include "video/clip.h"

namespace octaray {
namespace {

struct SequenceOutputs {
  std::vector<std::filesystem::path> images;
  std::list<Clip> clips;  ///< Those that are not complete.
};

void render_session_frame(Session& session, SequenceOutputs& outputs, const SequenceOptions& options) {
  const Scene& scene = session.scene();
  std::vector<std::filesystem::path> files;
  files.reserve(outputs.images.size() + outputs.clips.size());
  for (const auto& image : outputs.images) files.push_back(with_frame_number(image, scene.image.frame));
  for (Clip& clip : outputs.clips) files.push_back(clip.add_frame(scene));
  FileOptions skipping = static_cast<const FileOptions&>(options);
  skipping.skip_if_complete = true;
  const RenderStats stats = session.render_to_files(files, skipping);
  if (options.on_frame) options.on_frame(scene, files, stats);
}

}  // namespace

bool is_clip_file(const std::filesystem::path& file) { return clip_format_of(file).has_value(); }

void check_sequence(const std::vector<int>& frames, const std::vector<std::filesystem::path>& files,
                    const FileOptions& options) {
  if (files.empty()) throw Error("no output file is named");
  if (frames.empty()) throw Error("no frame is named");
  for (const auto& file : files) {
    if (is_clip_file(file) && options.shard)
      throw Error(fmt::format("'{}' is a clip, and a shard is a part of one frame", file.string()));
    if (!is_clip_file(file) && frames.size() > 1 && with_frame_number(file, 1) == file)
      throw Error(fmt::format("'{}' needs #### for the frame number", file.string()));
  }
}

void render_sequence(const Animation& animation, const std::vector<int>& frames,
                     const std::vector<std::filesystem::path>& files, const SequenceOptions& options) {
  check_sequence(frames, files, options);
  const auto scene_at = [&](int frame) {
    if (options.cancel != nullptr && *options.cancel) throw Cancelled();
    Scene scene = animation(frame);
    scene.image.frame = frame;
    return scene;
  };
  const auto valid_scene_at = [&](int frame) {
    Scene scene = scene_at(frame);
    validate(scene);
    return scene;
  };

  std::optional<Session> session(scene_at(frames.front()));
  SequenceOutputs outputs;
  for (const auto& file : files) {
    if (!is_clip_file(file)) {
      outputs.images.push_back(file);
      continue;
    }
    const Clip& clip = outputs.clips.emplace_back(file, session->scene(), frames, options);
    if (clip.is_complete(valid_scene_at)) {
      clip.skip();
      outputs.clips.pop_back();
    } else {
      clip.rehearse();
    }
  }
  if (outputs.images.empty() && outputs.clips.empty()) return;

  for (std::size_t i = 0; i < frames.size(); ++i) {
    if (i > 0) session->update(scene_at(frames[i]));
    render_session_frame(*session, outputs, options);
  }
  // ffmpeg can use the memory.
  session.reset();
  for (const Clip& clip : outputs.clips) clip.encode();
}

}  // namespace octaray
