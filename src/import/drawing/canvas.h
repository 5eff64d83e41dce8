#pragma once

#include <cairo.h>
#include <glib-object.h>

#include <memory>

#include "octaray/error.h"

/// Owners of what Cairo, Pango and librsvg hand out.
namespace octaray {

template <class T>
std::unique_ptr<T, void (*)(void*)> owned_object(T* object) {
  return {object, g_object_unref};
}

/// Blank pixels, and a pen to draw on them.
struct Canvas {
  /// What is drawn keeps this many pixels from the edges.
  static constexpr int margin = 4;

  Canvas(cairo_format_t format, const Vec2<int>& size)
      : surface(cairo_image_surface_create(format, size.x, size.y), cairo_surface_destroy),
        pen(cairo_create(surface.get()), cairo_destroy) {
    if (cairo_status(pen.get()) != CAIRO_STATUS_SUCCESS)
      throw Error(cairo_status_to_string(cairo_status(pen.get())));
  }

  [[nodiscard]] const unsigned char* pixels() const {
    cairo_surface_flush(surface.get());
    return cairo_image_surface_get_data(surface.get());
  }
  [[nodiscard]] std::ptrdiff_t row_bytes() const { return cairo_image_surface_get_stride(surface.get()); }

  std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface;
  std::unique_ptr<cairo_t, void (*)(cairo_t*)> pen;
};

}  // namespace octaray
