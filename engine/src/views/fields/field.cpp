#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <utility>
#include <vector>

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "gpu/image_texels.hpp"
#include "gpu/texel_buffer.hpp"
#include "gpu/toolkit.hpp"
#include "util/internals.hpp"
#include "views/common/color_scale.hpp"
#include "views/common/paint_shader.hpp"
#include "views/common/parts.hpp"
#include "views/fields/field_digest.hpp"
#include "views/fields/field_plane.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

Error unsuitable_field(const Array& cells, const std::string& problem) {
  return {ErrorCode::invalid_argument, cells.name(),
          fmt::format("cannot draw '{}' as a Field: {}", cells.name(), problem)};
}

/// A coarser grid, each of whose cells summarises a block of the grid before it. With these levels, no pixel
/// has to read more than a few thousand cells.
struct BlockLevel {
  glm::ivec2 block{1};
  glm::ivec2 size{1};
  SharedBuffer<glm::vec4> cells;
};

/// What field_cells.glsl reads: the Field's own cells, or the summaries of a BlockLevel or a FieldDigest.
struct CellGrid {
  StagedArray cells;
  glm::ivec2 size{1};
  /// How many of the Field's cells one of these stands for.
  glm::dvec2 block{1.0};
  bool are_summaries = false;
};

CellGrid grid_of_summaries(const SharedBuffer<glm::vec4>& summaries, glm::ivec2 size, glm::dvec2 block) {
  return {{.data = summaries, .layout = {.stride = sizeof(glm::vec4), .components = 4}}, size, block, true};
}

class FieldView : public View {
 public:
  explicit FieldView(Field view) : view_(std::move(view)) {
    if (static_cast<bool>(view_.values) == static_cast<bool>(view_.colors)) {
      throw Error(ErrorCode::invalid_argument, "Field",
                  "a Field takes either `values` or `colors`. Set one of them.");
    }
    if (view_.colors && view_.minify == Minify::maximum)
      throw unsuitable_field(cells(), "colours have no maximum. Give `values`, or leave `minify` out.");
    check_share(view_.opacity, "Field::opacity");
    check_finite(view_.origin + view_.x_step + view_.y_step, "Field::origin, x_step and y_step");
    if (view_.values) check_mapping(mapping(view_.values), "Field::values");
    if (has_categories()) view_.interpolate = false;
    if (const std::optional<ImageLayout>& image = storage_of(cells()).image) {
      if (image->extent.depth != 1)
        throw unsuitable_field(cells(), "it is a 3D image. Copy one layer to a buffer.");
      if (view_.colors && image->format != TexelFormat::r32ui && !has_four_channels(image->format)) {
        throw unsuitable_field(cells(), "it has one channel. Give it as `values`.");
      }
      view_.size = glm::ivec2(image->extent.width, image->extent.height);
      return;
    }
    if (const auto& grid = storage_of(cells()).grid; grid && view_.size == glm::ivec2(0))
      view_.size = glm::ivec2(grid->extent().width, grid->extent().height);
    if (view_.size.x < 1 || view_.size.y < 1)
      throw unsuitable_field(cells(), "set `size` to its width and height.");
    check_paint(paint(), view_.values ? "Field::values" : "Field::colors", cell_count());
  }

  std::vector<Array> arrays() const override { return {cells()}; }

  std::string description() const override {
    return fmt::format("Field {} {} {} {}", describe(paint()), view_.origin.x, view_.origin.y,
                       view_.origin.z);
  }

  std::optional<Bounds> bounds(const ViewContext&) override {
    const glm::dvec3 across = view_.x_step * static_cast<double>(view_.size.x);
    const glm::dvec3 along = view_.y_step * static_cast<double>(view_.size.y);
    return Bounds{view_.origin + glm::min(across, 0.0) + glm::min(along, 0.0),
                  view_.origin + glm::max(across, 0.0) + glm::max(along, 0.0)};
  }

  void add_items(const ViewContext& context, Items& items) override {
    items.preparations.push_back({[this, &context] { prepare(context); }});
    const bool has_edges = !FieldPlane::is_upright(view_, context.projection);
    for (const FragmentPart part : parts(context)) {
      const auto draw_part = [this, &context, part](GlScope& gl) { draw(context, gl, part); };
      if (is_translucent(part)) {
        items.translucent.push_back({.draw = draw_part, .has_edges = has_edges});
      } else {
        items.opaque.push_back({.draw = draw_part, .has_edges = has_edges});
      }
    }
    if (!view_.values) return;
    mapped_ = mapping(readable_);
    add_color_scale(context, items, mapped_, cell_count(), bar_);
  }

  std::optional<Pick> pick(const ViewContext& context, glm::vec2 pixel) override {
    const std::optional<glm::dvec2> place = FieldPlane(view_, context.scene).place_at(pixel);
    if (!place) return std::nullopt;
    Pick pick{.index = static_cast<std::size_t>(place->y) * view_.size.x + static_cast<std::size_t>(place->x),
              .position = view_.origin + place->x * view_.x_step + place->y * view_.y_step};
    if (view_.values) pick.value = fetch_value(context, readable_cells(context), *pick.index);
    return pick;
  }

 private:
  std::vector<FragmentPart> parts(const ViewContext& context) {
    readable_ = readable_cells(context);
    if (view_.opacity < 1.0f) return {FragmentPart::all_translucent};
    return parts_of(context, view_.values ? paint() : Paint(readable_), cell_count());
  }

  void prepare(const ViewContext& context) {
    if (view_.values) bar_ = color_scale(context, mapped_, cell_count());
    // A slab grid may be larger than the device, so GL gets no whole copy of one.
    const auto& grid = storage_of(cells()).grid;
    if (view_.values && grid && std::cmp_equal(grid->extent().width, view_.size.x))
      digest_ = digest_field(context, view_, bar_.range, bar_.scale, combines_cells());
    if (digest_) {
      context.memory.get<std::vector<BlockLevel>>().clear();
      finest_ = grid_of_summaries(digest_->summaries, digest_->blocks, digest_->block);
      return;
    }
    const StageAs form = view_.values ? StageAs::values : StageAs::colors;
    finest_ = {stage(context, {readable_, form, bar_.range, bar_.scale}, "Field cells", cell_count()),
               view_.size};
    provide_levels(context);
  }

  void draw(const ViewContext& context, GlScope& gl, FragmentPart part) const {
    const std::size_t most_words = most_buffer_texels();
    if (static_cast<std::size_t>(finest_.size.x) * finest_.size.y * (finest_.cells.layout.stride / 4) >
        most_words) {
      throw Error(
          ErrorCode::too_large, cells().name(),
          fmt::format(
              "cannot draw '{}' as one Field: this GL driver reads at most {} at once. Draw it as several.",
              cells().name(), format_bytes(Bytes{4} * most_words)));
    }
    const std::vector<BlockLevel>& levels = context.memory.get<std::vector<BlockLevel>>();
    CellGrid grid = finest_;
    for (const BlockLevel& level : levels) grid = sum_up(context, gl, grid, level);

    const FieldPlane plane(drawn(), context.scene);
    const glm::dvec2 least = plane.least_cells_per_pixel();
    const ShaderProgram& shader = use_cell_shader(
        context, "fields/field.glsl", grid,
        {{"PART", static_cast<int>(part)},
         {"INTERPOLATE", view_.interpolate},
         {"IS_UPRIGHT", FieldPlane::is_upright(view_, context.projection)},
         {"MAY_MINIFY",
          combines_cells() && (context.projection.perspective || least.x > 1.0 || least.y > 1.0)}});
    shader.set("paint_opacity", view_.opacity);
    shader.set("corners", plane.corners());
    shader.set("from_window", glm::mat4(plane.from_window()));
    shader.set("block", glm::vec2(grid.block));
    const gl::Texture words = bind_texels(gl, grid.cells.data, GL_R32UI, 1);

    // The Field is pushed back a little, so that other views in its plane show on top of it.
    if (!is_translucent(part)) glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.0f, 2.0f);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }

  /// Makes as many levels as it takes for a pixel to span at most 64 of the last level's cells each way.
  void provide_levels(const ViewContext& context) const {
    constexpr int side = 8;
    auto& levels = context.memory.get<std::vector<BlockLevel>>();
    glm::dvec2 per_pixel =
        glm::min(FieldPlane(view_, context.scene).least_cells_per_pixel(), glm::dvec2(view_.size));
    glm::ivec2 size = view_.size;
    std::size_t count = 0;
    for (; combines_cells() && std::max(per_pixel.x, per_pixel.y) > side * side; ++count) {
      if (count == levels.size()) levels.emplace_back();
      BlockLevel& level = levels[count];
      level.block =
          glm::mix(glm::ivec2(1), glm::ivec2(side), glm::greaterThan(per_pixel, glm::dvec2(side * side)));
      per_pixel /= level.block;
      level.size = size = (size - 1) / level.block + 1;
      const std::size_t blocks = static_cast<std::size_t>(size.x) * size.y;
      if (level.cells && level.cells.size() == blocks) continue;
      level.cells = {};
      level.cells = context.bridge.shared_buffer<glm::vec4>("Field blocks", blocks);
    }
    levels.resize(count);
  }

  CellGrid sum_up(const ViewContext& context, GlScope& gl, const CellGrid& grid,
                  const BlockLevel& level) const {
    constexpr std::size_t group = 64;
    constexpr std::size_t row_of_groups = 1024;
    const ShaderProgram& shader = use_cell_shader(context, "fields/field_blocks.glsl", grid, {});
    shader.set("block", level.block);
    shader.set("blocks", level.size);
    const gl::Texture words = bind_texels(gl, grid.cells.data, GL_R32UI, 1);
    const gl::Texture sums = bind_image_to_overwrite(gl, level.cells, GL_RGBA32F, 1);
    const std::size_t groups = (level.cells.size() + group - 1) / group;
    glDispatchCompute(static_cast<GLuint>(std::min(groups, row_of_groups)),
                      static_cast<GLuint>((groups + row_of_groups - 1) / row_of_groups), 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    return grid_of_summaries(level.cells, level.size, grid.block * glm::dvec2(level.block));
  }

  /// Puts a shader that includes field_cells.glsl to use. The caller must still bind the cells.
  const ShaderProgram& use_cell_shader(const ViewContext& context, std::string_view file,
                                       const CellGrid& grid, Toolkit::Switches switches) const {
    const ElementLayout& layout = grid.cells.layout;
    switches.insert(switches.end(), {{"FLOATS", grid.cells.is_packed_color() ? 0 : layout.components},
                                     {"ARE_BLOCKS", grid.are_summaries},
                                     {"MAXIMUM", view_.minify == Minify::maximum}});
    const ShaderProgram& shader =
        use_painted_shader(context, file, paint(), finest_.cells, bar_.range, std::move(switches));
    shader.set("cells", grid.size);
    shader.set("extent", glm::vec2(glm::dvec2(drawn().size) / grid.block));
    shader.set("element", glm::ivec2(layout.stride / 4, layout.offset / 4));
    return shader;
  }

  ColorBy mapping(const Array& values) const {
    return {values,        view_.map,   view_.range,      view_.label,
            view_.opacity, view_.scale, view_.categories, view_.group};
  }
  bool has_categories() const { return view_.values && !view_.categories.empty(); }
  /// Categories have no average, so a pixel shows the cell in its middle.
  bool combines_cells() const { return !has_categories() || view_.minify == Minify::maximum; }
  const Field& drawn() const { return digest_ ? digest_->part : view_; }
  const Array& cells() const { return view_.values ? view_.values : view_.colors; }
  std::size_t cell_count() const { return static_cast<std::size_t>(view_.size.x) * view_.size.y; }
  Paint paint() const { return view_.values ? Paint(mapping(view_.values)) : Paint(view_.colors); }

  Array readable_cells(const ViewContext& context) const {
    return texels_as_buffer(context, cells(), "Field texels");
  }

  Field view_;
  Array readable_;
  ColorBy mapped_;
  std::optional<FieldDigest> digest_;
  CellGrid finest_;
  ColorBar bar_;
};

}  // namespace

std::shared_ptr<View> make_view(const Field& view) { return std::make_shared<FieldView>(view); }

}  // namespace tandem::engine
