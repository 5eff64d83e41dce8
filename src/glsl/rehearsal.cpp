#include "glsl/rehearsal.h"

#include <algorithm>
#include <array>
#include <bit>

#include "glsl/plan.h"
#include "glsl/walker.h"

namespace octaray::glsl {
namespace {

constexpr std::size_t most_rehearsed_operations = 1 << 20;

/// Every value is its bits.
class Rehearsal final : public Algebra {
 public:
  Rehearsal(const Routine& routine, std::vector<float> inputs, std::size_t most_calls)
      : routine_(routine),
        inputs_(std::move(inputs)),
        memory_(routine.code().memory_size),
        most_calls_(most_calls) {}

  Value constant(std::uint32_t bits, bool /*is_flag*/) override { return bits; }
  [[nodiscard]] std::optional<std::uint32_t> known(Value value) const override { return value; }

  Value compute(Op op, std::span<const Value> operands, std::uint32_t immediate) override {
    if (op == Op::input) return std::bit_cast<Value>(inputs_[immediate]);
    if (op == Op::load) return memory_[operands[0]];
    if (op == Op::texel) return routine_.texels(immediate)[operands[0]];
    if (op == Op::across || op == Op::down) return 0;
    std::array<Value, 3> words{};
    std::ranges::copy(operands, words.begin());
    return evaluate(op, words);
  }

  void store(Value address, Value value) override {
    if (address < call_record::end) {
      memory_[address] = value;
    } else if (address == call_record::end) {
      calls.points.push_back({point_[0], point_[1], point_[2]});
      wants_to_stop = calls.points.size() >= most_calls_;
    } else if (address < call_record::settings) {
      point_[address - call_record::point] = std::bit_cast<float>(value);
    } else if (calls.points.empty()) {
      const std::size_t number = address - call_record::settings;
      calls.settings.resize(std::max(calls.settings.size(), number + 1));
      calls.settings[number] = value;
    }
  }

  Calls calls;

 private:
  const Routine& routine_;
  std::vector<float> inputs_;
  std::vector<Value> memory_;
  std::size_t most_calls_;
  std::array<float, 3> point_{};
};

}  // namespace

Calls watch_calls(const Routine& calls, const Vec2<float>& pixel, std::size_t most) {
  Rehearsal rehearsal(calls, {pixel.x, pixel.y}, most);
  walk(calls, rehearsal, most_rehearsed_operations);
  return std::move(rehearsal.calls);
}

std::vector<float> outputs_at(const Routine& routine, const Vec3<float>& point) {
  Rehearsal rehearsal(routine, {point.x, point.y, point.z}, 0);
  std::vector<float> outputs;
  for (const Algebra::Value bits :
       walk(routine, rehearsal, most_rehearsed_operations).value_or(std::vector<Algebra::Value>()))
    outputs.push_back(std::bit_cast<float>(bits));
  return outputs;
}

}  // namespace octaray::glsl
