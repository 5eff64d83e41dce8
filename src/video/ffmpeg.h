#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "output/safe_file.h"
#include "video/descriptor.h"

namespace octaray {

/// One run of the `ffmpeg` program, which is killed if it is not finished. All of this throws `Cancelled`, or
/// an `Error` that names the output and quotes ffmpeg.
class Ffmpeg {
 public:
  /// The output's name is added to the arguments. These may name the `readable_path` of a `second_input`.
  Ffmpeg(const std::vector<std::string>& arguments, const SafeFile& output, const SafeFile* second_input,
         const std::atomic<bool>* cancel);
  ~Ffmpeg();
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;

  /// To its standard input.
  void send(std::span<const std::byte> bytes);
  /// Ends the input, and waits until the output is written.
  void finish();

 private:
  void stop_if_cancelled() const;
  void wait_for_success();
  [[noreturn]] void fail(const std::string& what_it_did) const;

  const SafeFile& output_;
  const std::atomic<bool>* cancel_;
  Descriptor log_;
  Descriptor input_;
  pid_t process_ = 0;  ///< 0 once it has ended.
};

}  // namespace octaray
