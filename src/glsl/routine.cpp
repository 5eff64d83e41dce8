#include "glsl/routine.h"

#include <fmt/format.h>
#include <cstring>
#include <ranges>

#include <mutex>

#include "glsl/builder.h"
#include "glsl/entry.h"
#include "glsl/front_end.h"
#include "glsl/limits.h"
#include "glsl/machine_code.h"
#include "glsl/source.h"
#include "glsl/uniforms.h"
#include "math/digest.h"
#include "parallel/stopwatch.h"

namespace octaray::glsl {
namespace {

#ifdef __x86_64__
constexpr Isa native_baseline = Isa::sse42;
#else
constexpr Isa native_baseline = Isa::neon;
#endif

/// More registers hide more latency, until they no longer fit and the lanes wait for each other.
std::size_t registers_for(const Plan& plan, Entry::Kind kind, Isa isa) {
  const bool is_baseline = isa == native_baseline && kind != Entry::Kind::image;
  constexpr int costliest_for_two = 40'000;
  constexpr int costliest_for_four = 8'000;
  if (kind >= Entry::Kind::parts) return 0;
  if (kind > Entry::Kind::distance || is_baseline || plan.cost() > costliest_for_two) return 1;
  return plan.cost() > costliest_for_four ? 2 : 4;
}

struct BoundInputs {
  BoundInputs(const Scene& scene, const GlslSource& source, bool reads_buffers) {
    for (std::uint32_t number = 0; number < 4; ++number) {
      const ShaderChannel settings =
          number < source.channels.size() ? source.channels[number] : ShaderChannel{};
      const bool is_read = mentions(source, fmt::format("iChannel{}", number)) ||
                           mentions(source, fmt::format("iCh{}", number)) || mentions(source, "##");
      channels.push_back(BoundChannel::of(settings, number, is_read, scene.image.size));
      if (settings.buffer && !reads_buffers) channels.back() = channels.back().blank();
      inputs.channels.push_back(channels.back().channel);
    }
    for (const auto& [name, numbers] : source.uniforms) inputs.stated[name] = numbers.size();
  }

  std::vector<BoundChannel> channels;
  Inputs inputs;
};

}  // namespace

/// A source that has been parsed, for channels of certain layouts.
struct Parsed {
  Parsed(Source joined, Inputs own_inputs)
      : source(std::move(joined)),
        words(preprocess(source)),
        module(to_spirv(source, words)),
        inputs(std::move(own_inputs)) {}

  [[noreturn]] void fail(const Refusal& refusal) const { words.fail(source, refusal); }

  Source source;
  WordLines words;
  Module module;
  Inputs inputs;
};

struct Compiled {
  Compiled(const std::shared_ptr<const Parsed>& from, const Entry& entry, Isa own_isa)
      : Compiled(
            from,
            (entry.kind == Entry::Kind::image ? image_code : point_code)(entry, {from->module, from->inputs}),
            entry, own_isa) {}

  Compiled(std::shared_ptr<const Parsed> from, Code own_code, const Entry& entry, Isa own_isa,
           std::size_t most_registers = std::numeric_limits<std::size_t>::max())
      : parsed(std::move(from)),
        code(std::move(own_code)),
        plan(code),
        isa(own_isa),
        lanes(static_cast<std::size_t>(lanes_of(isa))),
        most_operations(entry.kind == Entry::Kind::image ? limits::pixel_operations
                                                         : limits::distance_operations) {
    // An image comes in whole blocks, and points in any number of packets.
    for (std::size_t registers = std::min(registers_for(plan, entry.kind, isa), most_registers);
         registers > 0; registers /= 2) {
      Assembler assembler(isa, registers, native_parameters);
      emit(code, plan, parsed->inputs.channels, most_operations, assembler);
      versions.emplace_back(registers, MachineCode(assembler));
      if (entry.kind == Entry::Kind::image) break;
    }
  }

  void work_out_frame(const Uniforms& uniforms, std::span<const std::uint32_t> settings,
                      std::span<std::uint32_t> values) const {
    const auto value_of = [&](Id id) {
      return code.graph.constant(id) ? *code.graph.constant(id) : values[plan.use(id).offset];
    };
    for (const Id id : plan.frame_nodes()) {
      const auto& [op, is_flag, immediate, operands, rate, earliest] = code.graph[id];
      std::uint32_t* const to = &values[plan.use(id).offset];
      if (op == Op::uniform && immediate >= first_setting) {
        *to = immediate - first_setting < settings.size() ? settings[immediate - first_setting] : 0;
      } else if (op == Op::uniform) {
        *to = uniforms[immediate];
      } else if (op == Op::table) {
        std::ranges::transform(operands, to, value_of);
      } else if (op == Op::look_up) {
        *to = values[plan.use(operands[0]).offset + value_of(operands[1])];
      } else {
        std::array<std::uint32_t, 3> words{};
        std::ranges::transform(operands, words.begin(), value_of);
        *to = evaluate(op, words);
      }
    }
  }

  std::shared_ptr<const Parsed> parsed;
  Code code;
  Plan plan;
  Isa isa;
  std::size_t lanes;
  std::int64_t most_operations;
  std::vector<std::pair<std::size_t, MachineCode>> versions;  ///< By their registers, most first.
};

const Code& Routine::code() const { return compiled_->code; }
const Plan& Routine::plan() const { return compiled_->plan; }
const std::uint32_t* Routine::texels(std::uint32_t channel) const {
  const std::uint32_t* words = nullptr;
  std::memcpy(static_cast<void*>(&words), &frame_[plan().frame_size() + words_per_address * channel],
              sizeof words);
  return words;
}

Routine::Routine(std::shared_ptr<const Compiled> compiled)
    : compiled_(std::move(compiled)),
      frame_(plan().frame_size() + words_per_address * std::tuple_size_v<decltype(owners_)>) {}

void Routine::set_frame(const Scene& scene, const GlslSource& source,
                        std::span<const std::uint32_t> settings) {
  compiled_->work_out_frame(uniforms_for(scene, source), settings, frame_);
}

void Routine::bind(std::uint32_t channel, const std::uint32_t* words, std::shared_ptr<const void> owner) {
  std::memcpy(&frame_[plan().frame_size() + words_per_address * channel], static_cast<const void*>(&words),
              sizeof words);
  owners_[channel] = std::move(owner);
}

bool Routine::reads(std::uint32_t channel) const {
  return std::ranges::any_of(std::views::iota(Id{0}, code().graph.size()), [&](Id id) {
    return code().graph[id].op == Op::texel && code().graph[id].immediate == channel &&
           plan().use(id).count > 0;
  });
}

void Routine::fail_in_loop(int line) const {
  compiled_->parsed->fail({line, fmt::format("this loop, or one around it, has not ended after {} operations",
                                             compiled_->most_operations)});
}

Routine Routine::with_code(Code other) const {
  // Its lanes need different parts, and all wait for each.
  constexpr std::size_t most_registers = 2;
  const auto compiled = std::make_shared<Compiled>(
      compiled_->parsed, std::move(other), Entry{Entry::Kind::distance}, compiled_->isa, most_registers);
  Routine routine(compiled);
  compiled->work_out_frame({}, {}, routine.frame_);
  for (std::uint32_t channel = 0; channel < owners_.size(); ++channel)
    routine.bind(channel, texels(channel), owners_[channel]);
  return routine;
}

void Routine::run(const float* inputs, float* outputs, int packets, const std::atomic<bool>* cancel) const {
  static const std::atomic<bool> never = false;
  const Compiled& compiled = *compiled_;
  thread_local std::vector<float> memory;
  memory.resize(
      std::max(memory.size(), compiled.plan.memory_size() * compiled.versions[0].first * compiled.lanes));
  auto left = static_cast<std::size_t>(packets);
  for (const auto& [registers, version] : compiled.versions) {
    for (; left >= registers; left -= registers) {
      const int line = version.function()(inputs, outputs, frame_.data(), memory.data(),
                                          cancel != nullptr ? cancel : &never);
      if (line != 0 && cancel != nullptr && *cancel) throw Cancelled();
      if (line != 0) fail_in_loop(line);
      inputs += registers * compiled.code.input_count * compiled.lanes;
      outputs += registers * compiled.code.outputs.size() * compiled.lanes;
    }
  }
}

class Cache {
 public:
  std::shared_ptr<const Compiled> get(const Source& source, const Inputs& inputs, const Entry& entry,
                                      Isa isa) {
    const std::scoped_lock lock(mutex_);
    const Stopwatch clock;
    Slot& slot = slot_for(source, inputs);
    try {
      std::shared_ptr<const Compiled>& compiled = slot.entries[{entry, isa}];
      if (!compiled) compiled = std::make_shared<Compiled>(slot.parsed, entry, isa);
      seconds_ += clock.seconds();
      return compiled;
    } catch (const Refusal& refusal) {
      slot.parsed->fail(refusal);
    }
  }

  std::shared_ptr<const Parsed> parse(const Source& source, const Inputs& inputs) {
    const std::scoped_lock lock(mutex_);
    return slot_for(source, inputs).parsed;
  }

  double seconds() {
    const std::scoped_lock lock(mutex_);
    return seconds_;
  }

 private:
  struct Slot {
    std::shared_ptr<const Parsed> parsed{};
    std::map<std::pair<Entry, Isa>, std::shared_ptr<const Compiled>> entries{};
  };

  Slot& slot_for(const Source& source, const Inputs& inputs) {
    Digest layouts;
    for (const Channel& channel : inputs.channels) layouts.add(channel.digest());
    for (const auto& [name, count] : inputs.stated) layouts.add(digest(name), count);
    Slot& slot = slots_[{source.text(), layouts.value()}];
    if (!slot.parsed) slot = {std::make_shared<Parsed>(source, inputs)};
    return slot;
  }

  std::mutex mutex_;
  std::map<std::pair<std::string, std::uint64_t>, Slot> slots_;
  double seconds_ = 0;
};

std::shared_ptr<Cache> new_cache() { return std::make_shared<Cache>(); }

Routine compile(const Scene& scene, const GlslSource& source, const Entry& entry, int lanes) {
  const std::vector<Isa> isas{native_baseline, Isa::avx2, Isa::avx512};
  const BoundInputs bound(scene, source, entry.kind == Entry::Kind::image);
  Routine routine(scene.glsl_cache->get(Source(source, bound.inputs.channels), bound.inputs, entry,
                                        *std::ranges::find(isas, lanes, lanes_of)));
  routine.set_frame(scene, source);
  for (const BoundChannel& one : bound.channels) routine.bind(one.channel.number, one.words, one.owner);
  return routine;
}

std::vector<Uniform> declared_uniforms(const Scene& scene, const GlslSource& source) {
  const Inputs inputs = BoundInputs(scene, source, scene.shader.has_value()).inputs;
  return uniforms_in(scene.glsl_cache->parse(Source(source, inputs.channels), inputs)->module);
}

double compile_seconds(const Scene& scene) { return scene.glsl_cache->seconds(); }

}  // namespace octaray::glsl
