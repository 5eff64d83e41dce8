#pragma once

#include <span>
#include <vector>

#include "geometry/sdf/kernels/stepper.h"
#include "simd/queue.h"

namespace octaray::sdf {

/// The samples of a pixel take nearly the same steps until they are within about a pixel of a surface. A
/// scout takes those steps once for them all, with a thin cone around them.
class Scouts {
 public:
  /// Fewer rays than this do not pay for a scout.
  static constexpr std::size_t fewest_samples = 4;

  /// Pruning serves a long program better, and the cones of blocks have seen to that.
  static bool are_useful(const UnitedField& field);

  Scouts(const UnitedField& field, const FieldView& view);

  /// `samples` are whole blocks, in which the rays in the same place belong together. Those whose `t` is not
  /// below their `far` are idle. They must stay where they are until `finish`.
  void add(std::span<MarchedRays> samples);
  /// Moves the `t` of each ray up to where its scout has stopped.
  void finish();

 private:
  /// Each of its rays is within `radius + growth * t` of it.
  struct Scout {
    Float3 origin;
    Float3 direction;
    Float radius;
    Float growth;
    Float t;
    Float clear_t;  ///< The last at which the cone was seen to be clear.
    Float far;
    Word number;
  };

  void step(std::size_t first, std::size_t packets, bool is_last);

  const UnitedField& field_;
  const FieldView& view_;
  Evaluator<Float> distances_;
  std::vector<std::span<MarchedRays>> groups_;
  std::vector<Float> stops_;  ///< A block for each group.
  PacketQueue<Scout> walking_;
  PacketQueue<Scout> next_;
};

}  // namespace octaray::sdf
