#pragma once

#include <functional>

#include "geometry/sdf/compile.h"
#include "geometry/sdf/compile_context.h"
#include "geometry/sdf/flush_cuts.h"
#include "geometry/sdf/lower_fractals.h"

namespace octaray::sdf {

/// Appends each shape's instructions in postfix order, and returns its extent in the frame. Placement and
/// negation are pushed down through the booleans, so they cost nothing when the field runs.
class Compiler {
 public:
  explicit Compiler(Compilation& compilation) : compilation_(compilation) {}

  CompiledField compile(const PlacedObject& placed, const Substances::Part* part);

 private:
  enum class Boolean { unite, intersect, subtract };
  /// The shapes under a warp, compiled in a frame of their own and held back until the warp is known.
  struct Inside {
    std::vector<std::uint32_t> code;
    Extent extent;
    double reach;
  };
  using AddOperand = std::function<Extent(std::size_t index, const Context&)>;

  // In compile.cpp.
  void finish(const Extent& extent);
  /// The context's surface, with the material and the name replaced by those that are not empty.
  std::uint32_t refine(const Context& context, const std::string& material, const std::string& name,
                       bool is_tinted = false);
  const Substances::Contents& contents_of(const Shape& shape, const Context& above);
  Extent add(const Shape& shape, Context above);
  Extent add_form_of(const Context& context);
  Extent add_remeasured(const Context& above, Context context);
  std::uint32_t define(Kernel kernel, const Context& context, double lipschitz);
  Node& emit(std::uint32_t node, const Context& context);
  void note_in_core(Node& node, const Extent& extent, const Context& context);
  template <class Form>
    requires requires(Form form) { lower(form); }
  Extent add_form(const Form& form, const Context& above);
  Extent add_form(const shape::Hybrid& form, const Context& above);
  Extent add_primitive(Primitive primitive, bool is_ball, const Context& above);

  // In compile_glsl.cpp.
  void remark_on(const GlslShape& shape, const shape::Glsl& form, const Context& context);
  void take_outlook(const GlslShape& shape, const shape::Glsl& form, const Context& context);
  Extent add_form(const shape::Glsl& form, Context context);

  // In compile_joins.cpp.
  /// Folds `count` operands from left to right; `add_operand(index, context)` appends one.
  Extent fold(Boolean operation, double smooth, double chamfer, std::size_t count, Context context,
              const AddOperand& add_operand);
  Extent lowered(const Extent& extent, double amount, std::size_t first_box);
  Extent fold(Boolean operation, const shape::Operator& parent, double smooth, double chamfer,
              Context context);
  Extent fold(Boolean operation, const shape::Boolean& boolean, const Context& context);
  Extent add_operands(const shape::Operator& parent, const Context& context);
  Extent add_form(const shape::Union& form, const Context& context);
  Extent add_form(const shape::Intersection& form, const Context& context);
  Extent add_form(const shape::Difference& form, const Context& context);
  Extent add_form(const shape::Morph& morph, Context context);
  Extent add_form(const shape::Use& use, const Context& context);
  Extent add_form(const shape::PolarRepeat& repeat, const Context& context);

  // In compile_warps.cpp.
  /// For a kernel that depends on the anchor. `as_kernel` makes it of what `about` gives.
  template <class K>
  std::uint32_t define(const Recenter<K>& about, auto as_kernel, const Context& context, double lipschitz);
  template <class Modifier>
  Extent modify(const shape::Operator& parent, const Recenter<Modifier>& about, double offset_slope,
                const Context& context);
  Extent inflate(const shape::Operator& parent, double by, bool hollow, const Context& context);
  Extent add_form(const shape::Round& round, const Context& context);
  Extent add_form(const shape::Shell& shell, const Context& context);
  Extent add_form(const shape::Displace& displace, const Context& context);
  Inside compile_inside(const shape::Operator& parent, const Context& context,
                        const Vec3<bool>& mirrors = {});
  template <class Warp>
  Extent warp(const Inside& inside, const Warped<Warp>& warped, const Context& context);
  Extent add_form(const shape::Mirror& mirror, const Context& context);
  Extent add_form(const shape::Elongate& elongate, const Context& context);
  Extent swirl(const shape::Operator& parent, bool bends, double rate, const Context& context);
  Extent add_form(const shape::Twist& twist, const Context& context);
  Extent add_form(const shape::Bend& bend, const Context& context);
  Extent unite_grid(const Vec3<int>& size, const Context& context, auto add_at);
  Extent add_form(const shape::Repeat& repeat, const Context& context);

  Compilation& compilation_;
  CompiledField field_;
  std::vector<PartBox> boxes_;  ///< Of what is solid so far, in the current frame.
  std::vector<Bounds<double>> pieces_;
  std::size_t instructions_ = 0;
  std::vector<std::string_view> in_use_;
};

}  // namespace octaray::sdf
