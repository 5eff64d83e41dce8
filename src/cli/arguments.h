#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "octaray/render.h"

namespace octaray::cli {

enum ExitStatus { done = 0, failure = 1, wrong_usage = 2, interrupted = 130 };

struct Arguments {
  enum class Command { render, check, bench };

  Command command = Command::render;
  std::filesystem::path scene;
  std::vector<Override> overrides;
  std::vector<std::filesystem::path> outputs;
  RenderOptions options;
  bool quiet = false;
  bool json = false;
  int repeat = 1;
};

/// Gives a status instead if there is nothing more to do, having printed help or a complaint.
std::variant<Arguments, ExitStatus> parse_arguments(int count, const char* const* words);

}  // namespace octaray::cli
