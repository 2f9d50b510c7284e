#include "render/checked_gl.hpp"

#include <tandem/interop/detail/gl/context.hpp>

namespace tandem::engine {
namespace {

template <class Item>
void check_gl_of(const ViewContext& context, std::vector<Item>& items, std::size_t first) {
  for (std::size_t i = first; i < items.size(); ++i) {
    items[i].draw = [&context, draw = std::move(items[i].draw)](GlScope& /*trusting*/, auto... others) {
      GlScope gl = context.bridge.gl();
      draw(gl, others...);
      gl::check_errors("run the GL calls of the program's own view");
    };
  }
}

}  // namespace

void add_items_with_checked_gl(View& view, const ViewContext& context, Items& items) {
  const std::size_t opaque = items.opaque.size();
  const std::size_t lines = items.lines.size();
  const std::size_t blended = items.blended.size();
  const std::size_t translucent = items.translucent.size();
  view.add_items(context, items);
  check_gl_of(context, items.opaque, opaque);
  check_gl_of(context, items.lines, lines);
  check_gl_of(context, items.blended, blended);
  check_gl_of(context, items.translucent, translucent);
}

}  // namespace tandem::engine
