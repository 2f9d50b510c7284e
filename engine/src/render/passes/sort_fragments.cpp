#include <glad/gl.h>

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {
namespace {

void add_fragments(PassContext& context, FragmentOptions options, FragmentPhase::Step step) {
  const std::vector<TranslucentDraw>& items = context.items().translucent;
  // The shaders test depth themselves, and write only to images. The attachment just gives them a size.
  context.bind_scene_images();
  for (std::size_t i = 0; i < items.size(); ++i) {
    context.draw_into({.color = TargetId::scene});
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    context.set_phase({step, options.marks_edges && items[i].has_edges ? surface_word(i) : 0});
    items[i].draw(context.gl());
  }
  if (options.has_blended) {
    context.set_phase({step});
    glBindTextureUnit(1, context.target(TargetId::samples).texture());
    glBindTextureUnit(2, context.target(TargetId::sample_depths).texture());
    context.toolkit().shader("passes/blended.glsl", {{"AS_FRAGMENTS", 1}}).use();
    context.for_each_pixel();
  }
  glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
}

}  // namespace

Pass sort_fragments_pass(FragmentOptions options) {
  const auto run = [options](PassContext& context) {
    context.toolkit().shader("passes/erase_fragments.glsl").use();
    context.for_each_pixel();
    add_fragments(context, options, FragmentPhase::Step::depths);
    add_fragments(context, options, FragmentPhase::Step::colors);
  };
  return {.name = "sort fragments",
          .reads = TargetSet{TargetId::scene, TargetId::depth_map}
                       .with(TargetId::samples, options.has_blended)
                       .with(TargetId::sample_depths, options.has_blended)
                       .with(TargetId::surfaces, options.marks_edges),
          .writes = TargetSet{TargetId::fragments}
                        .with(TargetId::scene, options.has_blended)
                        .with(TargetId::surfaces, options.marks_edges),
          .run = run};
}

}  // namespace tandem::engine
