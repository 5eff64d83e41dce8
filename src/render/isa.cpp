#include <fmt/format.h>

#include <algorithm>

#include "render/kernels.h"

extern "C" {
#if defined(__x86_64__)
extern const octaray::Kernels octaray_kernels_sse42, octaray_kernels_avx2, octaray_kernels_avx512;
#else
extern const octaray::Kernels octaray_kernels_neon;
#endif
}

namespace octaray {
namespace {

struct Choice {
  Isa isa;
  const Kernels* kernels;
};

/// The features asked for are those that the build enables for each set. The compiler's test, unlike
/// xsimd's, also checks that the operating system saves the registers.
std::vector<Choice> choices() {
#if defined(__x86_64__)
  std::vector<Choice> usable;
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt")) return usable;
  usable.push_back({Isa::sse42, &octaray_kernels_sse42});
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi") ||
      !__builtin_cpu_supports("bmi2")) {
    return usable;
  }
  usable.push_back({Isa::avx2, &octaray_kernels_avx2});
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512vl")) {
    usable.push_back({Isa::avx512, &octaray_kernels_avx512});
  }
  return usable;
#else
  return {{Isa::neon, &octaray_kernels_neon}};
#endif
}

}  // namespace

std::vector<Isa> supported_isas() {
  std::vector<Isa> isas;
  for (const Choice& choice : choices()) isas.push_back(choice.isa);
  return isas;
}

const Kernels& kernels_for(Isa isa) {
  for (const Choice& choice : choices()) {
    if (choice.isa == isa) return *choice.kernels;
  }
  throw Error(fmt::format("this CPU does not have {}", name_of(isa)));
}

}  // namespace octaray
