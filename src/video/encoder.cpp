#include "video/encoder.h"

#include <fmt/format.h>

#include <ranges>

#include "session/scheduler.h"
#include "video/raw_frames.h"

namespace octaray {
namespace {

using Words = std::vector<std::string>;

struct Codec {
  const char* name;
  const char* pixel_format;
  std::string_view options;  ///< With spaces between.
};

// The qualities are such that a loss is hard to see beside the frames.
constexpr Codec h264{"H.264", "yuv420p", "-c:v libx264 -crf 16 -preset fast -movflags +faststart"};
constexpr Codec prores_hq{"ProRes 422 HQ", "yuv422p10le", "-c:v prores_ks -profile:v hq"};
constexpr std::string_view prores_4444_options = "-c:v prores_ks -profile:v 4444";
constexpr Codec prores_4444{"ProRes 4444", "yuv444p10le", prores_4444_options};
constexpr Codec prores_with_alpha{"ProRes 4444 with alpha", "yuva444p10le", prores_4444_options};
constexpr std::string_view vp9_options = "-c:v libvpx-vp9 -crf 20 -b:v 0 -cpu-used 4 -row-mt 1";
constexpr Codec vp9{"VP9", "yuv420p", vp9_options};
constexpr Codec vp9_with_alpha{"VP9 with alpha", "yuva420p", vp9_options};

/// A GIF counts time in hundredths of a second, and browsers show a frame of only one for ten.
constexpr int fastest_gif_fps = 50;
/// Encoders gain nothing from more, and some refuse them.
constexpr int most_encoder_threads = 16;

/// For any format but GIF.
const Codec& codec_for(const ClipSettings& clip) {
  if (clip.format == ClipFormat::mp4) return h264;
  if (clip.format == ClipFormat::webm) return clip.layout.has_alpha ? vp9_with_alpha : vp9;
  if (clip.layout.has_alpha) return prores_with_alpha;
  // At an odd width, ffmpeg's ProRes 422 turns the last column green.
  return clip.size().x % 2 == 0 ? prores_hq : prores_4444;
}

/// `rest` are the arguments between the frames and the output.
Words with_common_arguments(const ClipSettings& clip, const Words& rest, const RenderOptions& options) {
  const std::string threads = std::to_string(std::min(thread_count(options), most_encoder_threads));
  Words words{"-filter_threads", threads, "-filter_complex_threads", threads};
  words.append_range(raw_input_arguments(clip));
  words.append_range(rest);
  // With bitexact, a file has no date and no random identifier.
  words.append_range(Words{"-threads", threads, "-fflags", "+bitexact"});
  return words;
}

Words video_arguments(const ClipSettings& clip, const std::string& comment) {
  const Codec& codec = codec_for(clip);
  // Left to itself, ffmpeg converts with BT.601's matrix and tags nothing. Without full_chroma_inp, it
  // reads past the end of an odd row.
  const std::string filters = fmt::format(
      "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,format={},"
      "setparams=colorspace=bt709:range=tv:color_primaries={}:color_trc={}",
      codec.pixel_format, clip.colors.primaries, clip.colors.transfer);
  Words words{"-vf", filters, "-metadata", "comment=" + comment, "-f", name_of(clip.format)};
  words.append_range(codec.options | std::views::split(' ') | std::ranges::to<Words>());
  return words;
}

/// The palette is 16 by 16 pixels.
Words gif_arguments(const ClipSettings& clip, const SafeFile& palette) {
  const std::string thinning =
      clip.fps() > fastest_gif_fps ? fmt::format("fps={}:round=up", fastest_gif_fps) : "null";
  // Only what has changed is dithered again, so that the rest holds still.
  const std::string filters =
      fmt::format("[0]{}[frames];[frames][1]paletteuse=diff_mode=rectangle", thinning);
  return {"-f",
          "rawvideo",
          "-pixel_format",
          "bgra",
          "-video_size",
          "16x16",
          "-i",
          palette.readable_path(),
          "-filter_complex",
          filters,
          "-f",
          "gif"};
}

/// ffmpeg writes none. It goes in place of the byte that ends the file.
void add_gif_comment(const std::string& comment, SafeFile& file) {
  const std::string ending =
      fmt::format("\x21\xFE{:c}{}{:c};", static_cast<char>(comment.size()), comment, '\0');
  const auto size = static_cast<std::int64_t>(std::filesystem::file_size(file.readable_path()));
  file.write(ending.data(), ending.size(), size - 1);
}

}  // namespace

std::string codec_name(const ClipSettings& clip) {
  return clip.format == ClipFormat::gif ? "GIF" : codec_for(clip).name;
}

void encode_clip(const ClipSettings& clip, const std::string& comment, const FrameSender& send_frames,
                 SafeFile& file, const RenderOptions& options) {
  const bool is_gif = clip.format == ClipFormat::gif;
  int runs_done = 0;
  const auto run = [&](const Words& arguments, const SafeFile& output,
                       const SafeFile* second_input = nullptr) {
    Ffmpeg ffmpeg(with_common_arguments(clip, arguments, options), output, second_input, options.cancel);
    send_frames(ffmpeg, runs_done++, is_gif ? 2 : 1);
    ffmpeg.finish();
  };
  if (!is_gif) return run(video_arguments(clip, comment), file);
  // In a single run, ffmpeg would hold every frame in memory until it had the palette.
  const SafeFile palette(file.path());
  run({"-vf", "palettegen", "-pix_fmt", "bgra", "-f", "rawvideo"}, palette);
  run(gif_arguments(clip, palette), file, &palette);
  add_gif_comment(comment, file);
}

}  // namespace octaray
