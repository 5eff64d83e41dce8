#pragma once

#include <atomic>

namespace octaray::cli {

/// Set by Ctrl-C or SIGTERM.
extern std::atomic<bool> stop_requested;

void catch_interrupts();

/// While one exists, a signal asks the work to stop, so that it can clean up. Otherwise it ends the program.
struct FilesOpen {
  FilesOpen();
  ~FilesOpen();
  FilesOpen(const FilesOpen&) = delete;
  FilesOpen& operator=(const FilesOpen&) = delete;
};

}  // namespace octaray::cli
