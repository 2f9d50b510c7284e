#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include <tandem/engine/point_cloud.hpp>

#include "gpu/elements.hpp"
#include "gpu/texel_buffer.hpp"
#include "gpu/value_colors.hpp"
#include "scene/canvas.hpp"
#include "util/internals.hpp"
#include "views/common/color_scale.hpp"
#include "views/common/parts.hpp"
#include "views/points/cloud_picture.hpp"
#include "views/points/las_classes.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

ColorBy cloud_mapping(const Cloud& view) {
  return {{}, view.map, view.range, view.label, 1.0f, view.scale, view.categories, view.group};
}

CloudColoring coloring_of(CloudColor color) {
  switch (color) {
    case CloudColor::height: return BY_HEIGHT;
    case CloudColor::intensity: return BY_INTENSITY;
    case CloudColor::classification: return BY_CLASS;
    default: return BY_RGB;
  }
}

class CloudView : public View {
 public:
  explicit CloudView(Cloud view)
      : view_(std::move(view)),
        store_(Internals::store(view_.points)),
        survey_(store_.survey()),
        space_(survey_) {
    if (view_.color == CloudColor::automatic)
      view_.color = survey_.has_color ? CloudColor::rgb : CloudColor::height;
    mapped_ = cloud_mapping(view_);
    if (has_customary_classes()) mapped_ = {.categories = customary_classes()};
    if (view_.color == CloudColor::rgb) mapped_ = {};
  }

  std::string description() const override {
    return fmt::format("Cloud {} {}", static_cast<int>(view_.color), describe(cloud_mapping(view_)));
  }

  std::vector<std::string> notes() const override { return store_.notes(); }

  std::optional<Bounds> bounds(const ViewContext& /*context*/) override {
    PointBounds box = survey_.bounds;
    if (const std::optional<PointBounds>& cut = view_.filter.box)
      box = {glm::clamp(cut->min, box.min, box.max), glm::clamp(cut->max, box.min, box.max)};
    box = survey_.box_in_world(box);
    return Bounds{box.min, box.max};
  }

  void add_items(const ViewContext& context, Items& items) override {
    if (view_.opacity < 1.0f) {
      items.preparations.push_back({[this, &context] { translucent_ = draw(context); }});
      items.translucent.push_back(
          {.draw = [this, &context](GlScope& gl) { add_fragments(context, gl); }, .has_edges = false});
    } else {
      items.kernel_drawn.push_back({[this, &context] { return draw(context); }});
    }
    if (has_customary_classes() || !store_.is_loaded())
      items.annotations.push_back({[this](Canvas& canvas) { annotate(canvas); }, true});
    if (view_.color == CloudColor::rgb || has_customary_classes()) return;
    if (mapped_.label.empty() && mapped_.group.empty()) mapped_.label = subject(context);
    add_color_scale(context, items, mapped_, surveyor(context), bar_);
  }

  std::optional<Pick> pick(const ViewContext& context, glm::vec2 pixel) override {
    if (view_.opacity == 0.0f) return std::nullopt;
    // The range of a group is not known until the frame is drawn, so a pick goes by the cloud's own.
    ColorBy alone = mapped_;
    alone.group.clear();
    find_range(context, alone);
    const Rasterizer rasterizer = rasterizer_for(context);
    const CloudKernels kernels(context, rasterizer, survey_, paint_for(context), mapped_, view_.filter);
    const std::optional<RasterHit> hit = rasterizer.pick(pixel, [&](const Sweep& sweep) {
      for (const CloudChunk& chunk : store_.chunks().list) {
        if (kernels.pixels_of(chunk, sweep.view) > 0) kernels.draw_whole(sweep, chunk);
      }
    });
    return hit ? std::optional(Pick{.position = space_.to_world(hit->position)}) : std::nullopt;
  }

 private:
  void load(const ViewContext& context) {
    if (context.exact) {
      store_.load(context.device, std::chrono::seconds(1), {});
      return store_.throw_any_failure();
    }
    constexpr std::chrono::milliseconds duration(25);
    if (store_.load_preview(context.device, duration)) return;
    store_.load(context.device, duration, [&](CloudChunk& chunk) { levels(context).provide(chunk); });
  }

  CloudLevels levels(const ViewContext& context) const {
    return {context, store_, CloudPicture::hidden_bytes(context)};
  }

  std::optional<Layer> draw(const ViewContext& context) {
    load(context);
    find_range(context, mapped_);
    if (!store_.is_loaded()) context.unrefined = true;
    if (!store_.is_loaded() && context.exact) return std::nullopt;
    const Rasterizer rasterizer = rasterizer_for(context);
    // This allocates the layer, so that the room for the points is known.
    Layer layer = rasterizer.layer(view_.eye_dome);
    const CloudKernels kernels(context, rasterizer, survey_, paint_for(context), mapped_, view_.filter);
    if (!context.memory.get<CloudPicture>().draw({context, store_, rasterizer, kernels, levels(context)}))
      context.unrefined = true;
    return layer;
  }

  void add_fragments(const ViewContext& context, GlScope& gl) const {
    if (!translucent_) return;
    require_texel_for_each_pixel(context.projection.size);
    const bool is_split = translucent_->form == Layer::Form::split;
    const GLenum format = is_split ? GL_R32UI : GL_RG32UI;
    const gl::Texture colors = bind_texels(gl, translucent_->color, format, 1);
    const gl::Texture depths =
        bind_texels(gl, is_split ? translucent_->depth : translucent_->color, format, 2);
    const ShaderProgram& shader = context.toolkit.shader(
        "points/translucent_cloud.glsl", {{"PART", static_cast<int>(FragmentPart::all_translucent)},
                                          {"IS_SPLIT", is_split},
                                          {"EYE_DOME", view_.eye_dome > 0.0f}});
    shader.use();
    shader.set("eye_dome", view_.eye_dome);
    shader.set("opacity", view_.opacity);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }

  bool has_customary_classes() const {
    return view_.color == CloudColor::classification && view_.categories.empty();
  }

  void annotate(Canvas& canvas) const {
    if (!store_.is_loaded())
      canvas.corner_text({fmt::format("Loading points: {:.0f}%", std::floor(store_.progress() * 100))});
    if (!has_customary_classes()) return;
    for (std::size_t i = 0; i < store_.classes().size(); ++i) {
      const LegendEntry entry{classification_name(static_cast<std::uint8_t>(i)), class_color(i),
                              view_.filter.hidden_classes[i]};
      // Several clouds share one legend.
      if (store_.classes()[i] &&
          std::ranges::count(canvas.late().corner_text, entry.text, &LegendEntry::text) == 0)
        canvas.corner_text(entry);
    }
  }

  std::string subject(const ViewContext& context) const {
    if (view_.color == CloudColor::height) return is_depth(context) ? "depth" : "height";
    return view_.color == CloudColor::intensity ? "intensity" : "class";
  }

  /// The values for which the kernel's heights, intensities or classes run from 0 to 1.
  ValueRange bulk(const ViewContext& context) const {
    if (view_.color == CloudColor::height) return heights(context);
    return view_.color == CloudColor::intensity ? ValueRange{survey_.low_intensity, survey_.high_intensity}
                                                : ValueRange{};
  }

  Surveyor surveyor(const ViewContext& context) const {
    return [this, &context](bool /*needs_span*/) {
      // A group may survey the points before this frame has loaded the last of them.
      if (!store_.is_loaded()) context.unrefined = true;
      ValueSurvey found{bulk(context),
                        view_.color == CloudColor::intensity ? store_.intensities() : std::nullopt};
      if (const PointBounds& box = store_.bounds(); view_.color == CloudColor::height && !box.empty())
        found.extent = {box.min[up_axis(context)], box.max[up_axis(context)]};
      if (mapped_.scale.kind != Scale::Kind::log || found.span->min > 0) return found;
      // If the survey has no small value, this starts at the least that 16 bits can hold.
      const std::optional<double> least =
          view_.color == CloudColor::intensity ? survey_.small_intensity : std::nullopt;
      found.span->min =
          std::min(least.value_or((found.span->max - found.span->min) / 65535), found.span->max);
      if (found.span->max <= 0) found.span.reset();
      return found;
    };
  }

  void find_range(const ViewContext& context, const ColorBy& mapped) {
    bar_ = color_scale(context, mapped, surveyor(context));
    const bool is_automatic = !view_.range && view_.group.empty() && view_.categories.empty();
    if (view_.color == CloudColor::height && is_automatic && is_depth(context))
      std::swap(bar_.range.min, bar_.range.max);
  }

  Rasterizer rasterizer_for(const ViewContext& context) const {
    glm::dmat4 to_world(space_.unit);
    to_world[3] = glm::dvec4(space_.origin, 1);
    return {context, size(context), context.scene.matrix_from_world(to_world)};
  }

  static int up_axis(const ViewContext& context) {
    return context.up == UpAxis::y && !context.projection.flat ? 1 : 2;
  }

  /// The length in the file that is 1 in the clusters' space.
  double file_unit() const { return space_.unit * survey_.unit; }

  bool is_depth(const ViewContext& context) const { return survey_.stretch[up_axis(context)] < 0; }

  /// The bulk of the heights, in the file's own units.
  ValueRange heights(const ViewContext& context) const {
    const double low = survey_.low[up_axis(context)];
    const double high = survey_.high[up_axis(context)];
    const double margin = low < high ? 0 : file_unit();
    return {low - margin, high + margin};
  }

  // The radius is limited by the cloud's extent too, or a few points far apart would be drawn huge.
  PointSize size(const ViewContext& context) const {
    const glm::dvec3 extent = glm::abs((survey_.bounds.max - survey_.bounds.min) * survey_.stretch);
    const double radius = std::min(0.75 * survey_.spacing, std::max({extent.x, extent.y, extent.z}) / 150);
    return {.radius = static_cast<float>(radius / file_unit()) * view_.point_size,
            .least = radius > 0 ? 0.0f : 4.0f * view_.point_size,
            .most = 12.0f * std::max(view_.point_size, 1.0f) * context.scale};
  }

  // The kernel's values are floats, so they are brought near to 1. On a linear scale they also start at 0.
  CloudPaint paint_for(const ViewContext& context) const {
    const auto [low, high] = bulk(context);
    ColorBy mapped = mapped_;
    mapped.scale = simplest_scale(mapped.scale, bar_.range);
    const bool is_linear = mapped.scale.kind == Scale::Kind::linear;
    const double origin = is_linear ? low : 0;
    const double unit = is_linear ? high - low : std::max(std::abs(low), std::abs(high));
    mapped.scale.threshold /= unit;
    const ValueRange range{(bar_.range.min - origin) / unit, (bar_.range.max - origin) / unit};
    CloudPaint paint{.colors = make_value_colors(mapped, range),
                     .factor = static_cast<float>((high - low) / unit),
                     .offset = static_cast<float>((low - origin) / unit),
                     .coloring = coloring_of(view_.color)};
    if (view_.color == CloudColor::intensity && survey_.small_intensity) {
      const IntensityCoding coding(survey_);
      paint.factor = static_cast<float>(*survey_.small_intensity / unit);
      paint.offset = static_cast<float>(-origin / unit);
      paint.low_place = static_cast<float>(coding.low());
      paint.place_width = static_cast<float>(coding.high() - coding.low());
    }
    if (view_.color != CloudColor::height) return paint;
    const int up = up_axis(context);
    paint.height[up] = static_cast<float>(file_unit() / survey_.stretch[up] / (high - low));
    paint.height.w = static_cast<float>((survey_.origin[up] - low) / (high - low));
    return paint;
  }

  Cloud view_;
  CloudStore& store_;
  const PointSurvey& survey_;
  ClusterSpace space_;
  ColorBy mapped_;
  ColorBar bar_;
  /// The layer of a translucent cloud, between the passes that draw and use it.
  std::optional<Layer> translucent_;
};

void check_filter(const PointFilter& filter) {
  const auto refuse = [](std::string_view rule) {
    throw Error(ErrorCode::invalid_argument, "Cloud", fmt::format("Cloud::filter needs {}.", rule));
  };
  if (filter.box && !glm::all(glm::lessThanEqual(filter.box->min, filter.box->max)))
    refuse("a box whose min is nowhere above its max");
  if (!filter.slab) return;
  const bool is_in_order = filter.slab->from <= filter.slab->to;
  if (!is_in_order || !std::isnormal(glm::length(filter.slab->normal)))
    refuse("a slab whose normal has a length, and whose `from` is not above its `to`");
}

}  // namespace

std::shared_ptr<View> make_view(const Cloud& view) {
  Internals::store(view.points).throw_any_failure();
  if (view.point_size < 0.0f || view.eye_dome < 0.0f || !std::isfinite(view.point_size + view.eye_dome)) {
    throw Error(ErrorCode::invalid_argument, "Cloud",
                fmt::format("Cloud::point_size is {} and Cloud::eye_dome {}. Each must be zero or more.",
                            view.point_size, view.eye_dome));
  }
  if (std::clamp(view.opacity, 0.0f, 1.0f) != view.opacity) {
    throw Error(ErrorCode::invalid_argument, "Cloud",
                fmt::format("Cloud::opacity is {}. It must be from 0 to 1.", view.opacity));
  }
  check_filter(view.filter);
  check_mapping(cloud_mapping(view), "Cloud");
  return std::make_shared<CloudView>(view);
}

}  // namespace tandem::engine
