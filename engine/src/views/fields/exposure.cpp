#include <glad/gl.h>

#include <cmath>

#include <tandem/core/detail/make_error.hpp>

#include "gpu/image_texels.hpp"
#include "gpu/texel_buffer.hpp"
#include "views/common/staging.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

class ExposureView : public View {
 public:
  explicit ExposureView(Exposure view) : view_(std::move(view)) {
    require(std::isfinite(view_.stops), "its stops must be finite");
    if (const std::optional<ImageLayout>& image = storage_of(view_.light).image) {
      require(image->extent.depth == 1 && has_four_channels(image->format),
              "an image must be 2D, with four channels");
      view_.size = glm::ivec2(image->extent.width, image->extent.height);
    } else {
      check_elements(view_.light, "Exposure::light", 4, 4);
      require(view_.size.x > 0 && view_.size.y > 0 && pixel_count() <= view_.light.size(),
              "its size must be positive, and fit the buffer");
    }
  }

  std::vector<Array> arrays() const override { return {view_.light}; }

  void add_items(const ViewContext& context, Items& items) override {
    items.preparations.push_back({[this, &context] {
      staged_ = stage(context, {texels_as_buffer(context, view_.light, "Exposure texels")}, "Exposure light",
                      pixel_count());
    }});
    items.opaque.push_back({.draw = [this, &context](GlScope& gl) { draw(context, gl); },
                            .has_edges = false,
                            .reads_background = true});
  }

 private:
  void require(bool holds, std::string_view rule) const {
    const std::string& name = view_.light.name();
    if (!holds)
      throw make_error(ErrorCode::invalid_argument, name, "cannot draw '{}' as an Exposure: {}.", name, rule);
  }

  std::size_t pixel_count() const { return static_cast<std::size_t>(view_.size.x) * view_.size.y; }

  void draw(const ViewContext& context, GlScope& gl) const {
    const glm::ivec2 element(staged_.layout.stride / 4, staged_.layout.offset / 4);
    require_texel_for_each_pixel({view_.size.x * element.x, view_.size.y});
    const ShaderProgram& shader =
        context.toolkit.shader("fields/exposure.glsl", {{"TONE_MAP", static_cast<int>(view_.tone_map)}});
    shader.use();
    shader.set("element", element);
    shader.set("pixels", view_.size);
    shader.set("gain", std::exp2(view_.stops));
    const gl::Texture words = bind_texels(gl, staged_.data, GL_R32F, 1);
    glDepthFunc(GL_LEQUAL);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }

  Exposure view_;
  StagedArray staged_;
};

}  // namespace

std::shared_ptr<View> make_view(const Exposure& view) { return std::make_shared<ExposureView>(view); }

}  // namespace tandem::engine
