#include <fmt/format.h>

#include <algorithm>

#include "session/kernel_entry.h"

// The build defines OCTARAY_BUILT_ISAS as ISA(name) for each set that it has compiled.
#define ISA(name) extern "C" const octaray::Kernels octaray_kernels_##name;
OCTARAY_BUILT_ISAS
#undef ISA

namespace octaray {
namespace {

/// The features asked for are those that the build enables for each set. The compiler's test, unlike
/// xsimd's, also checks that the operating system saves the registers.
bool cpu_has(Isa isa) {
#ifdef __x86_64__
  if (isa == Isa::sse42) return __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
  if (isa == Isa::avx2) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2");
  }
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512vl");
#else
  return isa == Isa::neon;
#endif
}

struct Choice {
  Isa isa;
  const Kernels* kernels;
};

std::vector<Choice> choices() {
#define ISA(name) {Isa::name, &octaray_kernels_##name},
  std::vector<Choice> built{OCTARAY_BUILT_ISAS};
#undef ISA
  std::erase_if(built, [](const Choice& choice) { return !cpu_has(choice.isa); });
  return built;
}

}  // namespace

std::vector<Isa> supported_isas() {
  std::vector<Isa> isas;
  for (const Choice& choice : choices()) isas.push_back(choice.isa);
  return isas;
}

Isa chosen_isa(const RenderOptions& options) {
  return options.isa.value_or(choices().empty() ? Isa::sse42 : choices().back().isa);
}

const Kernels& kernels_for(Isa isa) {
  for (const Choice& choice : choices()) {
    if (choice.isa == isa) return *choice.kernels;
  }
  if (!cpu_has(isa)) throw Error(fmt::format("this CPU does not have {}", name_of(isa)));
  throw Error(fmt::format("this build does not have {}; the preset 'release' builds every instruction set",
                          name_of(isa)));
}

}  // namespace octaray
