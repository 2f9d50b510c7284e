#include <glad/gl.h>

#include <limits>

#include "scene/limit_checks.hpp"
#include "views/common/paint_shader.hpp"
#include "views/common/painted_view.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

constexpr std::string_view mesh_shader = "geometry/mesh.glsl";

PaintedView::Inputs inputs_of(const Mesh& mesh) {
  return {.view = "Mesh",
          .positions = mesh.positions,
          .paint = mesh.color,
          .extra = {mesh.normals},
          .indices = mesh.indices,
          .count = mesh.count};
}

Toolkit::Switches switches_of(const ViewContext& context, FragmentPart part, const Array& normals) {
  return {{"PART", static_cast<int>(part)},
          {"HAS_NORMALS", static_cast<bool>(normals)},
          {"IS_PLACED", !context.scene.is_world()}};
}

/// Draws and picks any mesh, through copies of the arrays that GL cannot read in place.
class StagedMesh : public PaintedView {
 public:
  explicit StagedMesh(const Mesh& mesh) : PaintedView(inputs_of(mesh)) {}

  void add_items(const ViewContext& context, Items& items) override {
    add_common_items(context, items);
    const std::size_t first = items.opaque.size();
    add_surface_items(context, items, false, [this, &context](GlScope& gl, FragmentPart part) {
      use_shader(context, mesh_shader, switches_of(context, part, inputs().extra.array));
      stream().draw(gl, GL_TRIANGLES, VertexStream::Missing::unread);
    });
    for (OpaqueDraw& added : std::span(items.opaque).subspan(first)) added.is_batched = true;
  }

  std::optional<Pick> pick(const ViewContext& context, glm::vec2 pixel) override {
    stream().stage_arrays(context);
    const StagedArray& positions = stream().attribute(0);
    const std::optional<RayHit> hit =
        cast_ray(context, pixel, "pick_triangle", stream().length() / 3,
                 {positions.data, positions.layout, positions.rescale, positions.size,
                  stream().indices().data, stream().length(), device_count_arg(inputs().count)});
    if (!hit) return std::nullopt;
    return Pick{.index = hit->index, .position = hit->position};
  }
};

/// A frame may have thousands of meshes, and its time then goes to the memory that their views take. So a
/// plain one, which has one opaque colour and needs no copies, is drawn with no StagedMesh.
class MeshView : public View {
 public:
  explicit MeshView(const Mesh& mesh) : mesh_(mesh) {
    const std::size_t capacity =
        mesh.indices ? mesh.indices.size() * layout_of(mesh.indices).components : mesh.positions.size();
    length_ = Internals::host_count(mesh.count).value_or(capacity);
    if (!is_plain()) staged();
  }

  std::vector<Array> arrays() const override {
    return {mesh_.positions, array_of(mesh_.color), mesh_.normals, mesh_.indices,
            Internals::device_count(mesh_.count)};
  }
  std::string description() const override { return "Mesh" + describe(mesh_.color); }
  std::optional<Bounds> bounds(const ViewContext& context) override { return staged().bounds(context); }
  std::optional<Pick> pick(const ViewContext& context, glm::vec2 pixel) override {
    return staged().pick(context, pixel);
  }

  void add_items(const ViewContext& context, Items& items) override {
    if (staged_ || !context.scene.is_world()) return staged().add_items(context, items);
    if (mesh_.indices) {
      items.preparations.push_back({[this, &context] {
        context.limit_checks.check_indices(context, "Mesh", mesh_.indices, data_of(mesh_.indices), length_,
                                           mesh_.count, mesh_.positions);
      }});
    }
    items.opaque.push_back(
        {.draw = [this, &context](GlScope& gl) { draw(context, gl); }, .is_batched = true});
  }

 private:
  static const Arg& data_of(const Array& array) { return storage_of(array).parts.front().data; }

  bool is_plain() const {
    const auto is_ready = [](const Array& array, StageAs form) {
      return !array || (array.size() != 0 && is_read_in_place({array, form}));
    };
    return length_ != 0 && length_ <= std::numeric_limits<GLsizei>::max() && !array_of(mesh_.color) &&
           !is_all_translucent(mesh_.color) && !Internals::device_count(mesh_.count) &&
           is_ready(mesh_.positions, StageAs::positions) && is_ready(mesh_.normals, StageAs::floats) &&
           is_ready(mesh_.indices, StageAs::indices);
  }

  StagedMesh& staged() {
    if (!staged_) staged_ = std::make_unique<StagedMesh>(mesh_);
    return *staged_;
  }

  void draw(const ViewContext& context, GlScope& gl) const {
    use_painted_shader(context, mesh_shader, mesh_.color, {}, {},
                       switches_of(context, FragmentPart::all_opaque, mesh_.normals));
    VertexInputs& inputs = context.toolkit.vertex_inputs();
    inputs.bind(3, mesh_.indices ? gl.read(data_of(mesh_.indices)) : 0);
    const auto set_input = [&](unsigned location, const Array& array) {
      if (!array) return inputs.set(location, {}, {});
      const ElementLayout layout = layout_of(array);
      inputs.set(location, {gl.read(data_of(array)), layout.offset, layout.stride}, {layout.components});
    };
    set_input(0, mesh_.positions);
    set_input(1, {});
    set_input(2, mesh_.normals);
    const auto count = static_cast<GLsizei>(length_);
    if (mesh_.indices) {
      glDrawElements(GL_TRIANGLES, count, GL_UNSIGNED_INT, nullptr);
    } else {
      glDrawArrays(GL_TRIANGLES, 0, count);
    }
  }

  Mesh mesh_;
  /// How many corners are drawn, at most.
  std::size_t length_;
  std::unique_ptr<StagedMesh> staged_;
};

}  // namespace

std::shared_ptr<View> make_view(const Mesh& view) {
  check_companion(view.normals, "Mesh::normals", 3, 4, PaintedView::check(inputs_of(view)));
  return std::make_shared<MeshView>(view);
}

}  // namespace tandem::engine
