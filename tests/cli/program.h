#pragma once

#include <sys/wait.h>

#include <cstdlib>

#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {

class Program : public testing::Test {
 protected:
  Program() {
    folder.write(
        "ball.yaml",
        "image: {size: [64, 48], samples: 2}\nobjects: [{type: sdf, shape: {type: torus}}, {type: sphere}]");
  }

  /// Runs a shell command in the folder, in which `octaray` is "$0", and gives its exit status.
  int run(const std::string& command) {
    const Scratch logs;
    const std::string line = fmt::format("cd '{}' && bash -c \"$(cat '{}')\" '{}' >'{}' 2>'{}'",
                                         (folder / "").string(), logs.write("script", command).string(),
                                         OCTARAY_PROGRAM, (logs / "out").string(), (logs / "err").string());
    const int status = std::system(line.c_str());  // NOLINT(concurrency-mt-unsafe)
    printed = read_bytes(logs / "out");
    messages = read_bytes(logs / "err");
    return WEXITSTATUS(status);
  }
  int octaray(const std::string& arguments) { return run("\"$0\" " + arguments); }

  /// A bash script in the folder's `bin`, to stand in for a real program.
  void write_program(const std::string& name, const std::string& script) const {
    std::filesystem::permissions(folder.write("bin/" + name, "#!/bin/bash\n" + script),
                                 std::filesystem::perms::owner_all);
  }

  Scratch folder;
  std::string printed;
  std::string messages;
};

}  // namespace octaray::test
