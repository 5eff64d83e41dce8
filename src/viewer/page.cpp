#include "viewer/page.h"

#include <array>

namespace octaray::viewer {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays): only the file knows its length
constexpr unsigned char index_html[]{
#embed "page/index.html"
};
constexpr unsigned char viewer_css[]{
#embed "page/viewer.css"
};
constexpr unsigned char icon_svg[]{
#embed "page/icon.svg"
};
constexpr unsigned char viewer_js[]{
#embed "page/viewer.js"
};
constexpr unsigned char link_js[]{
#embed "page/link.js"
};
constexpr unsigned char gestures_js[]{
#embed "page/gestures.js"
};
constexpr unsigned char controls_js[]{
#embed "page/controls.js"
};
constexpr unsigned char timeline_js[]{
#embed "page/timeline.js"
};
constexpr unsigned char elements_js[]{
#embed "page/elements.js"
};
// NOLINTEND(modernize-avoid-c-arrays)

std::string_view as_text(std::span<const unsigned char> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

std::span<const PageFile> page_files() {
  constexpr const char* script = "text/javascript; charset=utf-8";
  static const auto files =
      std::to_array<PageFile>({{"", "text/html; charset=utf-8", as_text(index_html)},
                               {"viewer\\.css", "text/css; charset=utf-8", as_text(viewer_css)},
                               {"icon\\.svg", "image/svg+xml", as_text(icon_svg)},
                               {"viewer\\.js", script, as_text(viewer_js)},
                               {"link\\.js", script, as_text(link_js)},
                               {"gestures\\.js", script, as_text(gestures_js)},
                               {"controls\\.js", script, as_text(controls_js)},
                               {"timeline\\.js", script, as_text(timeline_js)},
                               {"elements\\.js", script, as_text(elements_js)}});
  return files;
}

}  // namespace octaray::viewer
