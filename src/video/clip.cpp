#include "video/clip.h"

#include <fmt/format.h>

#include <numeric>
#include <ranges>
#include <utility>

#include "math/digest.h"
#include "motion/shutter.h"
#include "output/color.h"
#include "output/encoding.h"
#include "output/frame_rate.h"
#include "output/seal.h"
#include "parallel/stopwatch.h"
#include "scene/scene_digest.h"
#include "scene/writer.h"
#include "session/scheduler.h"
#include "video/encoder.h"
#include "video/raw_frames.h"

namespace octaray {
namespace {

/// The greatest that all the gaps are a multiple of.
int step_of(const std::vector<int>& frames) {
  int step = 0;
  for (const int frame : frames) step = std::gcd(step, frame - frames.front());
  return std::max(step, 1);
}

}  // namespace

Clip::Clip(std::filesystem::path path, const Scene& first, const std::vector<int>& frames,
           const SequenceOptions& options)
    : path_(std::move(path)),
      frames_(frames),
      options_(options),
      step_(step_of(frames)),
      first_(source_of(first)),
      folder_(path_) {}

Clip::Source Clip::source_of(const Scene& scene) const {
  const ImageSettings& image = scene.image;
  const ClipFormat format = clip_format_of(path_).value();
  const Rect window = display_window(frame_for(scene, options_.crop));
  const ViewTransform view = view_transform(image);
  SceneDigests digests(scene);
  auto [scene_digest, files] = digests.of_all();
  // Keys between the clip's frames show in their blur.
  for (const double share : {-0.5, -0.25, 0.25, 0.5}) {
    if (scene.camera.shutter == 0 || !scene.animate) break;
    const Scene moved = at_subframe(scene, share * scene.camera.shutter);
    scene_digest = Digest().add(scene_digest, SceneDigests(moved).of_all().digest).value();
  }
  files.append_range(view.files);
  return {{format,
           {window.width, window.height},
           frame_layout(format, image),
           color_tags(view.encoding),
           as_ratio(image.fps),
           step_},
          Digest()
              .add(scene_digest, digest(to_scene_text(image)), digest(view.config_id), window, format)
              .value(),
          files};
}

/// It tells most old clips from this one without loading every frame.
std::string Clip::opening_note() const {
  return fmt::format("start {:016x}", digest(frames_, first_.digest));
}

bool Clip::is_complete(const Animation& animation) const {
  if (!holds_text(path_, opening_note())) return false;
  const auto digest_at = [&](int frame) { return source_of(animation(frame)).digest; };
  return has_unbroken_seal(
      path_, digest(frames_ | std::views::transform(digest_at) | std::ranges::to<std::vector>()));
}

void Clip::rehearse() const {
  const auto send_blank = [&](Ffmpeg& ffmpeg, int /*run*/, int /*runs*/) {
    send_blank_frame(first_.settings, ffmpeg);
  };
  SafeFile trial(path_);
  encode_clip(first_.settings, opening_note(), send_blank, trial, options_);
}

std::filesystem::path Clip::add_frame(const Scene& scene) {
  const Source source = source_of(scene);
  if (source.settings != first_.settings) {
    throw Error(
        fmt::format("cannot write '{}': frame {} differs from frame {} in size, rate, alpha or display",
                    path_.string(), scene.image.frame, frames_.front()));
  }
  refuse_to_replace(source.files, {path_});
  for (const auto& input : source.files) {
    if (folder_.holds(input)) {
      throw Error(fmt::format("cannot write '{}': '{}' is read to make it, but lies where its frames go",
                              path_.string(), input.string()));
    }
  }
  frame_digests_.push_back(source.digest);
  return folder_.file_of(scene.image.frame);
}

void Clip::write_file() const {
  const auto send_frames = [&](Ffmpeg& ffmpeg, int run, int runs) {
    for (double sent = 0; const int frame : frames_) {
      send_frame(folder_.file_of(frame), first_.settings, ffmpeg);
      if (options_.on_progress)
        options_.on_progress((run + ++sent / static_cast<double>(frames_.size())) / runs);
    }
  };
  const std::uint64_t made_from = digest(frame_digests_);
  SafeFile file(path_);
  encode_clip(first_.settings, unsealed_description(made_from) + " " + opening_note(), send_frames, file,
              options_);
  seal(file, made_from);
  file.sync();
  file.publish();
}

void Clip::encode() const {
  const Stopwatch clock;
  try {
    if (!options_.dry_run) write_file();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    throw Error(fmt::format("{}\nThe frames are kept in '{}' for the next try.", error.what(),
                            folder_.path().string()));
  }
  conclude(clock.seconds(), false);
}

void Clip::skip() const { conclude(0, true); }

void Clip::conclude(double seconds, bool skipped) const {
  if (!options_.dry_run) folder_.clear();
  const ClipSettings& clip = first_.settings;
  if (options_.on_clip)
    options_.on_clip(path_, {clip.size(), frames_.size(), clip.fps(), codec_name(clip), seconds, skipped});
}

}  // namespace octaray
