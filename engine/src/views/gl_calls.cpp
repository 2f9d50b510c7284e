#include <tandem/interop/detail/gl/context.hpp>

#include "views/views.hpp"

namespace tandem::engine {
namespace {

class GlCallsView : public View {
 public:
  explicit GlCallsView(GlCalls view) : view_(std::move(view)) {}

  bool keeps_order() const override { return true; }

  std::optional<Bounds> bounds(const ViewContext& /*context*/) override { return view_.bounds; }

  void add_items(const ViewContext& context, Items& items) override {
    const auto draw = [this, &context](GlScope& /*trusting*/) {
      // Unlike the renderer's scope, this one notices a write to what is declared to be only read.
      GlScope gl = context.bridge.gl();
      if (view_.draw) view_.draw(gl, context.projection);
      gl::check_errors("run the program's own GL calls");
    };
    if (view_.blend || !items.blended.empty()) {
      items.blended.push_back({.draw = draw, .runs_again_for_depth = false});
    } else {
      items.opaque.push_back({.draw = draw, .reads_background = true, .is_in_world = true});
    }
    // The callback may add text or a plot after the frame has been planned, so the plan must have their pass.
    items.annotations.push_back({[](Canvas& /*canvas*/) {}});
  }

 private:
  GlCalls view_;
};

}  // namespace

std::shared_ptr<View> make_view(const GlCalls& view) { return std::make_shared<GlCallsView>(view); }

}  // namespace tandem::engine
