#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "octaray/meshing.h"

namespace octaray::cli {

enum ExitStatus { done = 0, failure = 1, wrong_usage = 2, interrupted = 130 };

struct Arguments {
  enum class Command { render, view, mesh, check, bench, merge, schema };

  Command command = Command::render;
  std::filesystem::path scene;  ///< Empty for the built-in suite.
  std::vector<Override> overrides;
  std::vector<std::filesystem::path> outputs;
  std::vector<std::filesystem::path> parts;
  std::vector<int> frames;
  FileOptions options;
  MeshOptions mesh;
  bool watch = false;
  bool markdown = false;
  bool partial = false;
  bool sweep = false;
  bool quiet = false;
  bool json = false;
  std::optional<int> repeat;
  int port = 0;  ///< Any that is free.
};

/// Gives a status instead if there is nothing more to do, having printed help or a complaint.
std::variant<Arguments, ExitStatus> parse_arguments(int count, const char* const* words);

}  // namespace octaray::cli
