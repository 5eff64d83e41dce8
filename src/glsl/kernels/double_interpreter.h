#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "glsl/double_plan.h"
#include "glsl/routine.h"
#include "simd/double.h"

namespace octaray::glsl {

/// Runs a routine with doubles in place of its floats, an operation at a time over a batch of packets. It
/// serves one thread.
class DoubleInterpreter {
 public:
  explicit DoubleInterpreter(Routine routine);

  /// As `Routine::run`.
  void run(const Double* inputs, Double* outputs, int packets);

 private:
  /// With more, the values that a loop works on would not stay in the cache.
  static constexpr int batch = 64 / lanes;
  template <class T>
  using Batch = std::array<T, batch>;

  void run_batch();
  /// These three return the number of the statement to go on with.
  std::uint32_t execute(std::uint32_t at);
  std::uint32_t go_round(std::uint32_t loop);
  [[nodiscard]] std::uint32_t next_with_lanes(std::uint32_t at) const;
  void leave_block(std::uint32_t at);

  void compute(Id id);
  void compute_number(Id id);
  void compute_word(Id id);
  void set_everywhere(Id id, std::uint32_t bits);
  /// These two copy only the `forms` that are wanted, and in all lanes unless some are `chosen`.
  void copy_slot(std::uint32_t from, const DoublePlan::Use& forms, std::uint32_t to,
                 const Batch<Mask>* chosen);
  void copy(Id from, const DoublePlan::Use& forms, std::uint32_t slot, const Batch<Mask>* chosen = nullptr) {
    copy_slot(forms_.use(from).slot, forms, slot, chosen);
  }
  void load_from(Id id, std::uint32_t first_slot, Id index);
  void store_from(const Statement& statement);
  void set_active(const Batch<Mask>& active);

  /// Visits the packets that have an active lane.
  void for_each_packet(auto visit) const { for_each_bit(live_, visit); }
  Batch<Double>& numbers(Id id) { return numbers_[forms_.use(id).slot]; }
  Batch<Word>& words(Id id) { return words_[forms_.use(id).slot]; }

  Routine routine_;
  const Code& code_;
  const Plan& plan_;
  DoublePlan forms_;
  std::vector<Batch<Double>> numbers_;
  std::vector<Batch<Word>> words_;
  std::vector<Batch<Mask>> arrived_;  ///< For each statement that opens a block, the lanes that have left it.
  std::array<Batch<Double>, 2> rounded_{};  ///< The operands of a step of a hash.
  Batch<Mask> active_{};
  unsigned live_ = (1U << batch) - 1;
  const Double* inputs_ = nullptr;
  std::int64_t operations_ = 0;
};

}  // namespace octaray::glsl
