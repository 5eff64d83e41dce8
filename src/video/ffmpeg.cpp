#include "video/ffmpeg.h"

#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>

#include "octaray/error.h"

namespace octaray {
namespace {

constexpr std::chrono::milliseconds pause_between_checks(5);
/// The cause of a failure comes first, and what follows from it can fill pages.
constexpr std::size_t most_quoted_bytes = 600;

}  // namespace

Ffmpeg::Ffmpeg(const std::vector<std::string>& arguments, const SafeFile& output,
               const SafeFile* second_input, const std::atomic<bool>* cancel)
    : output_(output), cancel_(cancel), log_(::memfd_create("ffmpeg", MFD_CLOEXEC)) {
  // Unlike a pipe, a socket can be written to with no risk of SIGPIPE.
  std::array<int, 2> ends{};
  output.require(log_.number() >= 0 &&
                 ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
  input_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);

  // Without -xerror, ffmpeg 5 reports success when the end of its file did not fit on the disk.
  std::vector<std::string> words{"ffmpeg", "-nostdin", "-loglevel", "error", "-xerror", "-y"};
  words.append_range(arguments);
  words.push_back(output.readable_path());
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // A file with no name is reached by its descriptor. One that is copied onto itself is inherited.
  for (const SafeFile* file : {&output, second_input}) {
    if (file != nullptr) posix_spawn_file_actions_adddup2(&actions, file->descriptor(), file->descriptor());
  }
  posix_spawn_file_actions_adddup2(&actions, far_end.number(), STDIN_FILENO);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, log_.number(), stream);
  const int error = posix_spawnp(&process_, pointers.front(), &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == ENOENT) output.fail("a clip needs the ffmpeg program, which is not on the PATH");
  if (error != 0) fail("could not be started: " + std::generic_category().message(error));
}

Ffmpeg::~Ffmpeg() {
  if (process_ == 0) return;
  ::kill(process_, SIGKILL);
  ::waitpid(process_, nullptr, 0);
}

void Ffmpeg::stop_if_cancelled() const {
  if (cancel_ != nullptr && *cancel_) throw Cancelled();
}

void Ffmpeg::send(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    stop_if_cancelled();
    const ssize_t sent = ::send(input_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(sent));
    } else if (errno == EAGAIN) {
      pollfd room{input_.number(), POLLOUT, 0};
      ::poll(&room, 1, static_cast<int>(pause_between_checks.count()));
    } else {
      wait_for_success();
      fail("stopped before the last frame");
    }
  }
}

void Ffmpeg::finish() {
  wait_for_success();
  if (std::filesystem::is_empty(output_.readable_path())) fail("wrote nothing");
}

void Ffmpeg::wait_for_success() {
  input_ = Descriptor();
  int status = 0;
  pid_t ended = 0;
  while ((ended = ::waitpid(process_, &status, WNOHANG)) == 0) {
    stop_if_cancelled();
    std::this_thread::sleep_for(pause_between_checks);
  }
  process_ = 0;
  output_.require(ended > 0);
  // Ctrl-C reaches ffmpeg too, which is then not to blame.
  stop_if_cancelled();
  if (WIFSIGNALED(status)) fail(fmt::format("was killed by signal {}", WTERMSIG(status)));
  if (status != 0) fail(fmt::format("failed with status {}", WEXITSTATUS(status)));
}

void Ffmpeg::fail(const std::string& what_it_did) const {
  std::string said(most_quoted_bytes, '\n');
  output_.require(::pread(log_.number(), said.data(), said.size(), 0) >= 0);
  said.erase(said.find_last_not_of('\n') + 1);
  output_.fail(fmt::format("ffmpeg {}{}{}", what_it_did, said.empty() ? "" : ":\n", said));
}

}  // namespace octaray
