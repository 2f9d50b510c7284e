#include <tandem/engine/shader.hpp>

#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <limits>

#include "gpu/shader_choice.hpp"
#include "util/internals.hpp"
#include "views/common/vertex_stream.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

void check_bindings(const Shaded& view) {
  const auto refuse = [](const Array& array, std::string_view field, std::string_view advice) {
    throw Error(ErrorCode::invalid_argument, array.name(),
                fmt::format("'{}' cannot be among Shaded::{}. {}.", array.name(), field, advice));
  };
  for (unsigned binding = 0; binding < view.buffers.size(); ++binding) {
    const Array& array = view.buffers[binding];
    if (!array || storage_of(array).image)
      refuse(array, "buffers", "Make it with App::shared_buffer or App::buffer");
    if (!storage_of(array).is_shared && Internals::program(view.shader).may_write_block(binding)) {
      refuse(array, "buffers",
             "The shader gets a copy of it, so a write would be lost. Declare its block readonly, or make it "
             "with App::shared_buffer");
    }
  }
  for (const Array& array : view.textures) {
    if (!storage_of(array).is_shared || !storage_of(array).image)
      refuse(array, "textures", "Make it with App::shared_texture");
  }
}

void check_instances(const Count& instances) {
  constexpr std::size_t most = std::numeric_limits<int>::max();
  if (const std::size_t given = Internals::host_count(instances).value_or(1); given > most) {
    throw Error(ErrorCode::invalid_argument, "Shaded::instances",
                fmt::format("Shaded::instances is {}. It must lie between 0 and {}.",
                            static_cast<std::int64_t>(given), most));
  }
  check_count(instances, most, {}, "Shaded::instances");
}

VertexStream::Description describe_stream(const Shaded& view) {
  VertexStream::Description stream{.view = "Shaded",
                                   .count = view.count,
                                   .capacity = std::numeric_limits<int>::max(),
                                   .instances = view.instances};
  Array shortest;
  for (const Array& array : view.attributes) {
    check_elements(array, "Shaded::attributes", 1, 4);
    stream.attributes.push_back({array});
    if (array.size() < stream.capacity) shortest = array;
    stream.capacity = std::min(stream.capacity, array.size());
  }
  if (view.attributes.empty() && !Internals::host_count(view.count) && !Internals::device_count(view.count)) {
    throw Error(ErrorCode::invalid_argument, "Shaded::count",
                "a Shaded view without attributes needs a count of vertices.");
  }
  check_count(view.count, stream.capacity, shortest, "Shaded::count");
  check_instances(view.instances);
  check_bindings(view);
  return stream;
}

class ShadedView : public View {
 public:
  explicit ShadedView(Shaded view) : view_(std::move(view)), stream_(describe_stream(view_)) {}

  std::vector<Array> arrays() const override {
    std::vector<Array> all = view_.attributes;
    all.insert(all.end(), view_.buffers.begin(), view_.buffers.end());
    all.insert(all.end(), view_.textures.begin(), view_.textures.end());
    all.push_back(Internals::device_count(view_.count));
    all.push_back(Internals::device_count(view_.instances));
    return all;
  }

  std::string description() const override {
    std::string text = "Shaded";
    for (const auto& [name, value] : view_.uniforms) {
      std::visit(
          [&](const auto& content) { text.append(reinterpret_cast<const char*>(&content), sizeof(content)); },
          value);
    }
    return text;
  }

  bool keeps_order() const override { return view_.blend || !writes_depth(); }

  std::optional<Bounds> bounds(const ViewContext& context) override {
    if (view_.bounds || view_.attributes.empty()) return view_.bounds;
    return context.toolkit.bounds_of(view_.attributes.front(), view_.count);
  }

  void add_items(const ViewContext& context, Items& items) override {
    items.preparations.push_back({[this, &context] { prepare(context); }});
    const auto draw_call = [this, &context](GlScope& gl) { draw(context, gl); };
    if (view_.blend) {
      items.blended.push_back({.draw = draw_call, .runs_again_for_depth = !writes_depth()});
    } else {
      items.opaque.push_back({.draw = draw_call, .reads_background = true, .is_in_world = true});
    }
  }

 private:
  bool writes_depth() const { return view_.depth_write.value_or(!view_.blend); }

  void prepare(const ViewContext& context) {
    stream_.prepare(context);
    blocks_.clear();
    for (const Array& array : view_.buffers) {
      blocks_.push_back(storage_of(array).is_shared
                            ? storage_of(array).parts.front().data
                            : stage_bytes(context, array, fmt::format("Shaded buffer {}", blocks_.size())));
    }
  }

  void draw(const ViewContext& context, GlScope& gl) {
    ShaderProgram& shader = Internals::program(view_.shader);
    shader.use();
    set_own_uniforms(shader, view_.uniforms);
    // The shader may write a storage block, which this scope detects and the renderer's does not.
    GlScope verifying = context.bridge.gl();
    for (GLuint binding = 0; binding < view_.buffers.size(); ++binding) {
      GlScope& scope = storage_of(view_.buffers[binding]).is_shared ? verifying : gl;
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, scope.read(blocks_[binding]));
    }
    for (GLuint unit = 0; unit < view_.textures.size(); ++unit) {
      glBindTextureUnit(unit, gl.read(storage_of(view_.textures[unit]).parts.front().data));
    }
    glEnable(GL_PROGRAM_POINT_SIZE);
    if (view_.blend) glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    if (!view_.blend && !writes_depth()) glDepthMask(GL_FALSE);
    if (view_.cull != Cull::none) glEnable(GL_CULL_FACE);
    glCullFace(view_.cull == Cull::front ? GL_FRONT : GL_BACK);
    stream_.draw(gl, gl_primitive(view_.primitive));
    // GL frees no buffer that is still bound, so a copy could outlive its charge in the ledger.
    if (!blocks_.empty())
      glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, static_cast<GLsizei>(blocks_.size()), nullptr);
  }

  Shaded view_;
  VertexStream stream_;
  /// The shared buffer behind each storage block.
  std::vector<Arg> blocks_;
};

}  // namespace

ShaderProgram& Internals::program(const Shader& shader) {
  if (const std::shared_ptr<ShaderProgram> program = shader.program_.lock()) return *program;
  throw Error(ErrorCode::closed, "", "a Shader is empty or has outlived its App. Make one with App::shader.");
}

std::shared_ptr<View> make_view(const Shaded& view) { return std::make_shared<ShadedView>(view); }

}  // namespace tandem::engine
