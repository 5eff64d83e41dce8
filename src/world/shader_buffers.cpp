#include "world/shader_buffers.h"

#include <fmt/format.h>
#include <ranges>

#include "glsl/channel.h"
#include "glsl/source.h"
#include "math/digest.h"
#include "parallel/cpu_quota.h"
#include "scene/scene_digest.h"

namespace octaray {
namespace {

/// Of all but the frame and the keyframes.
std::uint64_t digest_of_passes(const Scene& scene) {
  Scene first = scene;
  first.image.frame = 1;
  first.subframe = 0;
  if (first.animate) first.animate(first);
  return Digest()
      .add(SceneDigests(first).of(*first.shader), scene.image.size, scene.image.time, scene.image.fps)
      .value();
}

}  // namespace

std::shared_ptr<const ShaderBuffers> ShaderBuffers::of(const Scene& scene, const glsl::Routine& image,
                                                       const WorldKernels& kernels, BuildCache& cache) {
  return cache.get<ShaderBuffers>(digest_of_passes(scene),
                                  [&] { return std::make_shared<ShaderBuffers>(scene, image, kernels); });
}

ShaderBuffers::ShaderBuffers(const Scene& scene, const glsl::Routine& image, const WorldKernels& kernels)
    : kernels_(kernels) {
  add_inputs(scene, *scene.shader, image, std::nullopt);
  std::uint64_t bytes = 0;
  for (const Buffer& buffer : buffers_ | std::views::values) {
    const std::uint64_t own = buffer.layout.bytes;
    bytes += (buffer.reads_itself ? 2 : 1) * (buffer.has_levels ? own : own / 4 * 3);
    if (own > Texels::most_bytes)
      throw SceneError({scene.file},
                       "the picture is too large for a shader's buffers: the limit is 400 million pixels");
  }
  if (bytes > usable_memory())
    throw SceneError(
        {scene.file},
        fmt::format("at this size the shader's buffers take {} MiB, but there are {} MiB of memory",
                    bytes >> 20, usable_memory() >> 20));
}

void ShaderBuffers::add_inputs(const Scene& scene, const GlslSource& pass, const glsl::Routine& routine,
                               std::optional<BufferName> own) {
  for (std::uint32_t number = 0; number < pass.channels.size(); ++number) {
    const ShaderChannel& channel = pass.channels[number];
    if (!channel.buffer || !routine.reads(number)) continue;
    const BufferName name = *channel.buffer;
    const auto [entry, is_new] = buffers_.try_emplace(name, glsl::layout_of(name, scene.image.size));
    Buffer& buffer = entry->second;
    buffer.has_levels = buffer.has_levels || channel.filter == ChannelFilter::mipmap;
    buffer.reads_itself = buffer.reads_itself || own == name;
    has_feedback_ = has_feedback_ || (own && *own <= name);
    if (!is_new || !scene.shader->buffers.contains(name_of(name))) continue;
    const GlslSource source = glsl::pass_of(*scene.shader, name_of(name));
    using Target = glsl::Entry::Target;
    buffer.routine =
        glsl::compile(scene, source, {.target = name == BufferName::cube ? Target::cube : Target::buffer},
                      kernels_.geometry.lanes);
    // What a pass discards is left from earlier frames.
    has_feedback_ = has_feedback_ || glsl::mentions(source, "discard");
    add_inputs(scene, source, *buffer.routine, name);
  }
}

void ShaderBuffers::bind(const GlslSource& pass, glsl::Routine& routine) const {
  for (std::uint32_t number = 0; const ShaderChannel& channel : pass.channels) {
    if (channel.buffer && buffers_.contains(*channel.buffer))
      routine.bind(number, buffers_.at(*channel.buffer).newest->words());
    ++number;
  }
}

void ShaderBuffers::run_frame(const Scene& scene, const std::atomic<bool>* cancel) const {
  for (auto& [name, buffer] : buffers_) {
    if (!buffer.routine) continue;
    const GlslSource pass = glsl::pass_of(*scene.shader, name_of(name));
    Scene sized{.image = scene.image, .glsl_cache = scene.glsl_cache};
    sized.image.size = {buffer.layout.levels[0].size.x, buffer.layout.levels[0].size.y};
    buffer.routine->set_frame(sized, pass);
    bind(pass, *buffer.routine);
    if (buffer.reads_itself) std::swap(buffer.newest, buffer.spare);
    kernels_.draw_buffer(*buffer.routine, *buffer.newest, cancel);
    buffer.newest->complete(buffer.has_levels);
  }
}

int ShaderBuffers::advance(const Scene& scene, const std::atomic<bool>* cancel) const {
  const int wanted = scene.image.frame;
  SceneDigests digests(scene);
  const std::uint64_t history = digests.of_history(wanted);
  const int first = has_feedback_ ? std::min(wanted, 1) : wanted;
  const bool goes_on = frame_ && *frame_ <= wanted && (*frame_ >= first || !has_feedback_) &&
                       history_ == digests.of_history(*frame_);
  const int next = goes_on ? std::max(*frame_ + 1, first) : first;
  for (Buffer& buffer : buffers_ | std::views::values) {
    if (goes_on) break;
    buffer.newest.emplace(buffer.layout);
    if (buffer.reads_itself) buffer.spare.emplace(buffer.layout);
  }
  // If this is cut short, the buffers are of no one frame.
  frame_.reset();
  Scene current = scene;
  for (current.image.frame = next; current.image.frame <= wanted; ++current.image.frame) {
    if (current.animate) current.animate(current);
    run_frame(current, cancel);
  }
  frame_ = wanted;
  history_ = history;
  return wanted + 1 - next;
}

}  // namespace octaray
