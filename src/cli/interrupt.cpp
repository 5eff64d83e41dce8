#include "cli/interrupt.h"

#include <sys/time.h>
#include <unistd.h>

#include <csignal>

#include "cli/arguments.h"

namespace octaray::cli {

std::atomic<bool> stop_requested = false;

namespace {

std::atomic<bool> has_files_open = false;

/// Checkpoints and outputs are safe at any moment, so neither a second signal nor the timer is kept waiting.
extern "C" void on_interrupt(int /*signal*/) {
  if (stop_requested.exchange(true) || !has_files_open) _exit(interrupted);
  const itimerval soon{{}, {0, 700'000}};
  setitimer(ITIMER_REAL, &soon, nullptr);
}

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGALRM}) std::signal(signal, on_interrupt);
  // A file size limit then fails a write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
}

FilesOpen::FilesOpen() { has_files_open = true; }
FilesOpen::~FilesOpen() { has_files_open = false; }

}  // namespace octaray::cli
