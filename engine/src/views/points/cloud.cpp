#include <fmt/format.h>

#include <array>
#include <cmath>

#include <tandem/engine/point_cloud.hpp>

#include "scene/canvas.hpp"
#include "util/internals.hpp"
#include "util/screen_box.hpp"
#include "views/points/cloud_store.hpp"
#include "views/points/rasterizer.hpp"
#include "views/views.hpp"

namespace tandem::engine {
namespace {

struct LasClass {
  std::string_view name;
  std::uint32_t rgb;
};

constexpr std::array<LasClass, 19> las_classes = {{{"never classified", 0x9A9A9A},
                                                   {"unclassified", 0xC4C8CC},
                                                   {"ground", 0xB08454},
                                                   {"low vegetation", 0xB5D96A},
                                                   {"medium vegetation", 0x6DBB4F},
                                                   {"high vegetation", 0x2F8F4A},
                                                   {"building", 0xE8604A},
                                                   {"low noise", 0xE040C8},
                                                   {"key point", 0xF2E04A},
                                                   {"water", 0x3F8FE0},
                                                   {"rail", 0x9060C0},
                                                   {"road", 0x62666E},
                                                   {"overlap", 0xE0C8A0},
                                                   {"guard wire", 0xF0D060},
                                                   {"conductor", 0xF0B030},
                                                   {"tower", 0xC87820},
                                                   {"insulator", 0xF0F0A0},
                                                   {"bridge deck", 0x70C8C8},
                                                   {"high noise", 0xF060A0}}};

Color class_color(std::size_t classification) {
  if (classification < las_classes.size()) return Color::hex(las_classes[classification].rgb);
  // Steps of the golden ratio keep neighbouring numbers apart.
  return sample(Colormap::plasma,
                0.2f + 0.8f * std::fmod(static_cast<float>(classification) * 0.618034f, 1.0f));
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
  }

  std::optional<Bounds> bounds(const ViewContext& /*context*/) override {
    const PointBounds box = survey_.box_in_world(survey_.bounds);
    return Bounds{box.min, box.max};
  }

  void add_items(const ViewContext& context, Items& items) override {
    items.kernel_drawn.push_back({[this, &context] { return draw(context); }});
    if (view_.color != CloudColor::rgb || !store_.is_loaded())
      items.annotations.push_back({[this, &context](Canvas& canvas) { annotate(context, canvas); }, true});
  }

  std::optional<Pick> pick(const ViewContext& context, glm::vec2 pixel) override {
    const Rasterizer rasterizer = rasterizer_for(context);
    const std::optional<RasterHit> hit =
        rasterizer.pick(pixel, [&](const Sweep& sweep) { launch(context, rasterizer, sweep); });
    return hit ? std::optional(Pick{.position = space_.to_world(hit->position)}) : std::nullopt;
  }

 private:
  Layer draw(const ViewContext& context) {
    store_.load(context.device, std::chrono::milliseconds(context.exact ? 1000 : 25));
    if (!store_.is_loaded()) context.unrefined = true;
    const Rasterizer rasterizer = rasterizer_for(context);
    return rasterizer.picture([&](const Sweep& sweep) { launch(context, rasterizer, sweep); },
                              view_.eye_dome);
  }

  void annotate(const ViewContext& context, Canvas& canvas) const {
    if (!store_.is_loaded())
      canvas.corner_text({fmt::format("Loading points: {:.0f}%", std::floor(store_.progress() * 100))});
    if (view_.color == CloudColor::height) {
      ColorBar bar{
          .label = is_depth(context) ? "depth" : "height", .map = view_.map, .range = heights(context)};
      if (const PointBounds& box = store_.bounds(); !box.empty())
        bar.extent = {box.min[up_axis(context)], box.max[up_axis(context)]};
      canvas.color_bar(bar);
    } else if (view_.color == CloudColor::intensity) {
      canvas.color_bar({.label = "intensity",
                        .map = view_.map,
                        .range = {survey_.low_intensity, survey_.high_intensity},
                        .extent = store_.intensities()});
    } else if (view_.color == CloudColor::classification) {
      for (std::size_t i = 0; i < store_.classes().size(); ++i) {
        if (store_.classes()[i])
          canvas.corner_text({classification_name(static_cast<std::uint8_t>(i)), class_color(i)});
      }
    }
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

  /// The heights at the bottom and at the top of the colour map, in the file's own units.
  ValueRange heights(const ViewContext& context) const {
    const double low = survey_.low[up_axis(context)];
    const double high = survey_.high[up_axis(context)];
    const double margin = low < high ? 0 : file_unit();
    return is_depth(context) ? ValueRange{high + margin, low - margin}
                             : ValueRange{low - margin, high + margin};
  }

  // The radius is limited by the cloud's extent too, or a few points far apart would be drawn huge.
  PointSize size(const ViewContext& context) const {
    const glm::dvec3 extent = glm::abs((survey_.bounds.max - survey_.bounds.min) * survey_.stretch);
    const double radius = std::min(0.75 * survey_.spacing, std::max({extent.x, extent.y, extent.z}) / 150);
    return {.radius = static_cast<float>(radius / file_unit()) * view_.point_size,
            .least = radius > 0 ? 0.0f : 4.0f * view_.point_size,
            .most = 12.0f * std::max(view_.point_size, 1.0f) * context.scale};
  }

  Buffer<std::uint32_t> palette(const ViewContext& context) const {
    if (view_.color != CloudColor::classification) return context.toolkit.colormaps().buffer(view_.map);
    auto& colors = context.memory.get<Buffer<std::uint32_t>>("class colours");
    if (!colors) {
      colors = context.device.buffer<std::uint32_t>("class colours", 256, [](std::span<std::uint32_t> table) {
        for (std::size_t i = 0; i < table.size(); ++i) table[i] = class_color(i).packed();
      });
    }
    return colors;
  }

  void launch(const ViewContext& context, const Rasterizer& rasterizer, const Sweep& sweep) const {
    const auto [low, high] = heights(context);
    CloudPaint paint{.coloring = coloring_of(view_.color)};
    paint.height[up_axis(context)] =
        static_cast<float>(file_unit() / survey_.stretch[up_axis(context)] / (high - low));
    paint.height.w = static_cast<float>((survey_.origin[up_axis(context)] - low) / (high - low));
    const Kernel draw = rasterizer.kernel("points/cloud.cl", "draw_clusters");
    const Buffer<std::uint32_t> map = palette(context);
    for (const CloudChunk& chunk : store_.chunks()) {
      if (screen_box(sweep.view.to_window, chunk.bounds.min, chunk.bounds.max, sweep.view.size,
                     sweep.view.most_radius + 1)
              .empty()) {
        continue;
      }
      draw.run(chunk.cluster_count * CLUSTER_GROUP, sweep.view, sweep.colors, sweep.depths, paint,
               chunk.words, chunk.headers_begin, map);
    }
  }

  Cloud view_;
  CloudStore& store_;
  const PointSurvey& survey_;
  ClusterSpace space_;
};

}  // namespace

std::shared_ptr<View> make_view(const Cloud& view) {
  if (view.point_size < 0.0f || view.eye_dome < 0.0f || !std::isfinite(view.point_size + view.eye_dome)) {
    throw Error(ErrorCode::invalid_argument, "Cloud",
                fmt::format("Cloud::point_size is {} and Cloud::eye_dome {}. Each must be zero or more.",
                            view.point_size, view.eye_dome));
  }
  return std::make_shared<CloudView>(view);
}

}  // namespace tandem::engine

std::string tandem::classification_name(std::uint8_t classification) {
  using engine::las_classes;
  return classification < las_classes.size() ? std::string(las_classes[classification].name)
                                             : fmt::format("class {}", classification);
}
