#include "video/frames_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/file.h>

#include <cerrno>
#include <system_error>

#include "octaray/error.h"
#include "octaray/scene.h"
#include "output/clip_format.h"

namespace octaray {
namespace {

/// Frames, with their checkpoints and shards, and what a killed render leaves on a network disk.
constexpr const char* names_of_leftovers = "@(?(-)+([0-9]).png?(.*)|.octaray-*.partial)";

}  // namespace

FramesFolder::FramesFolder(const std::filesystem::path& clip) : path_(frames_folder_of(clip)) {
  const auto fail = [&](const std::string& cause) {
    throw Error(fmt::format("cannot keep frames in '{}': {}", path_.string(), cause));
  };
  std::error_code failure;
  std::filesystem::create_directories(path_, failure);
  if (failure) fail(failure.message());
  lock_ = Descriptor(::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock_.number() < 0) fail(std::generic_category().message(errno));
  // Some network disks have no locks at all.
  if (::flock(lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    fail("that clip is being written already");
}

FramesFolder::~FramesFolder() { ::rmdir(path_.c_str()); }

std::filesystem::path FramesFolder::file_of(int frame) const {
  return with_frame_number(path_ / "####.png", frame);
}

bool FramesFolder::holds(const std::filesystem::path& file) const {
  std::error_code missing;
  return std::filesystem::equivalent(std::filesystem::canonical(file, missing).parent_path(), path_, missing);
}

void FramesFolder::clear() const {
  // The clip is whole by now, so a file that will not go is no failure.
  std::error_code stays;
  for (const auto& entry : std::filesystem::directory_iterator(path_, stays)) {
    if (::fnmatch(names_of_leftovers, entry.path().filename().c_str(), FNM_EXTMATCH) == 0)
      std::filesystem::remove(entry.path(), stays);
  }
}

}  // namespace octaray
