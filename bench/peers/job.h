#pragma once

#include <algorithm>
#include <chrono>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <vector>

#include "math/vector.h"

namespace peer {

using Vector = octaray::Vec3<float>;

/// What every driver is asked to do: `DRIVER INPUT OUTPUT`, with the numbers on standard input. It writes
/// the picture as RGBA floats, top row first, and prints its best times as JSON.
struct Job {
  std::filesystem::path input;
  std::filesystem::path output;
  int width = 0, height = 0, samples = 0, bounces = 0, threads = 0, repeat = 0;
  Vector camera{};
  Vector look_at{};
  float fov = 0;
  mutable double cpu_seconds = 0;  ///< Of all threads, in the last run.

  explicit Job(char** words) : input(words[1]), output(words[2]) {
    std::cin >> width >> height >> samples >> bounces >> threads >> repeat >> camera.x >> camera.y >>
        camera.z >> look_at.x >> look_at.y >> look_at.z >> fov;
  }

  template <class T>
  [[nodiscard]] std::vector<T> read_input() const {
    std::vector<T> items(std::filesystem::file_size(input) / sizeof(T));
    std::ifstream(input, std::ios::binary)
        .read(reinterpret_cast<char*>(items.data()), static_cast<std::streamsize>(items.size() * sizeof(T)));
    return items;
  }

  [[nodiscard]] std::size_t values() const {
    return std::size_t{4} * static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  }

  [[nodiscard]] double best_time(auto work) const {
    double best = 1e30;
    for (int run = 0; run < repeat; ++run) {
      const auto start = std::chrono::steady_clock::now();
      const std::clock_t ticks = std::clock();
      work();
      cpu_seconds = static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC;
      best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return best;
  }

  void finish(const float* pixels, bool bottom_first, double build_seconds, double render_seconds) const {
    std::ofstream file(output, std::ios::binary);
    const std::ptrdiff_t row = std::ptrdiff_t{4} * width;
    for (int y = 0; y < height; ++y) {
      file.write(reinterpret_cast<const char*>(pixels + row * (bottom_first ? height - 1 - y : y)),
                 row * std::ptrdiff_t{sizeof(float)});
    }
    std::cout << R"({"prepare_seconds": )" << build_seconds << R"(, "render_seconds": )" << render_seconds
              << R"(, "cpu_seconds": )" << cpu_seconds << "}\n";
  }
};

struct Sphere {
  Vector center;
  float radius;
};

}  // namespace peer
