#include "scene/wanted_images.h"

#include <exception>

#include "import/image_source.h"
#include "parallel/parallel.h"

namespace octaray {

void WantedImages::use_channels_in(const std::string& glsl) {
  for (std::size_t number = 0; number < 4; ++number) {
    if (glsl.contains(channel(number))) use(channel(number));
  }
}

void WantedImages::read() const {
  if (images_.empty()) return;
  std::vector<std::exception_ptr> failures(images_.size());
  run_on_threads(available_cpus(), [&] {
    parallel_for(images_.size(), [&](std::size_t index) {
      const auto& [source, owner, is_sky] = images_[index];
      try {
        if (used_.contains(owner)) static_cast<void>(is_sky ? source->sky() : source->pixels());
      } catch (...) {
        failures[index] = std::current_exception();
      }
    });
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace octaray
