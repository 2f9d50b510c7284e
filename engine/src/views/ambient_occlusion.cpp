#include "gpu/elements.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

class AmbientOcclusionView : public View {
 public:
  explicit AmbientOcclusionView(AmbientOcclusion view) : view_(view) {}

  void add_items(const ViewContext& /*context*/, Items& items) override {
    if (items.occlusion) {
      throw Error(ErrorCode::invalid_argument, "AmbientOcclusion",
                  "a viewport has AmbientOcclusion twice. Draw it once in a frame.");
    }
    if (view_.strength > 0.0f) items.occlusion = view_;
  }

 private:
  AmbientOcclusion view_;
};

}  // namespace

std::shared_ptr<View> make_view(const AmbientOcclusion& view) {
  check_size(view.strength, "AmbientOcclusion::strength");
  check_share(view.reach, "AmbientOcclusion::reach");
  return std::make_shared<AmbientOcclusionView>(view);
}

}  // namespace tandem::engine
