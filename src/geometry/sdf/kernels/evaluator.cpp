#include "geometry/sdf/kernels/evaluator.h"

#include "geometry/sdf/kernels/machine.h"

namespace octaray::sdf {

template <class F>
const F* Evaluator<F>::run(std::span<const Node> nodes, const Program& program, int packets) {
  if (program.in_doubles) [[unlikely]] {
    doubles_.run(nodes, program, points(), seam_rooms(), values_.front().data(), packets);
    return values_.front().data();
  }
  Machine<F> machine{points_.data(), values_.data(), seam_rooms_.data(), packets, is_for_steps_};
  for (const std::uint32_t number : program.code) {
    const Node& node = nodes[number];
    dispatch(node.kernel, [&](const auto& kernel) { machine.execute_inline(kernel, node); });
  }
  return values_.front().data();
}

template class Evaluator<Float>;
template class Evaluator<Dual>;

}  // namespace octaray::sdf
