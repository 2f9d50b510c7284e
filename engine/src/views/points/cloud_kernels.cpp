#include "views/points/cloud_kernels.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>

#include "util/screen_box.hpp"
#include "views/common/parts.hpp"

namespace tandem::engine {
namespace {

CloudCut cut_for(const PointFilter& filter, const PointSurvey& survey, double file_unit) {
  constexpr float far = std::numeric_limits<float>::max();
  CloudCut cut{.across = glm::mat4(0), .from = glm::vec4(-far), .to = glm::vec4(far), .hidden_classes = {}};
  const auto set = [&](int index, const PointSlab& slab) {
    const glm::dvec3 normal = slab.normal / survey.stretch;
    const double length = glm::length(normal);
    const auto placed = [&](double across) {
      return static_cast<float>(std::clamp<double>(
          (across - glm::dot(slab.normal, survey.origin)) / length / file_unit, -far, far));
    };
    for (int axis = 0; axis < 3; ++axis) cut.across[axis][index] = static_cast<float>(normal[axis] / length);
    cut.from[index] = placed(slab.from);
    cut.to[index] = placed(slab.to);
  };
  for (int axis = 0; filter.box && axis < 3; ++axis)
    set(axis, {glm::dmat3(1)[axis], filter.box->min[axis], filter.box->max[axis]});
  if (filter.slab) set(3, *filter.slab);
  for (std::size_t i = 0; i < filter.hidden_classes.size(); ++i)
    cut.hidden_classes[i / 32] |= (filter.hidden_classes[i] ? 1U : 0U) << i % 32;
  return cut;
}

bool is_cut_away(const PointBounds& box, const CloudCut& cut) {
  const glm::dmat4 across(cut.across);
  const glm::dvec4 middle = across * glm::dvec4((box.min + box.max) / 2.0, 1);
  // This allows for more rounding than the kernel does.
  glm::dvec4 reach = 1e-6 * glm::abs(middle);
  for (int axis = 0; axis < 3; ++axis)
    reach += glm::abs(across[axis]) * (0.501 * (box.max[axis] - box.min[axis]));
  return glm::any(glm::lessThan(middle + reach, glm::dvec4(cut.from))) ||
         glm::any(glm::greaterThan(middle - reach, glm::dvec4(cut.to)));
}

Toolkit::Defines cloud_defines(const ColorBy& mapped, const PointFilter& filter) {
  const bool is_plain = mapped.scale.kind == Scale::Kind::linear && !has_clear_color(mapped);
  const bool is_cut = filter.box || filter.slab || filter.hidden_classes.any();
  return {{"IS_PLAIN", is_plain ? "1" : "0"}, {"IS_CUT", is_cut ? "1" : "0"}};
}

}  // namespace

CloudKernels::CloudKernels(const ViewContext& context, const Rasterizer& rasterizer,
                           const PointSurvey& survey, const CloudPaint& paint, const ColorBy& mapped,
                           const PointFilter& filter)
    : context_(context),
      rasterizer_(rasterizer),
      survey_(survey),
      file_unit_(ClusterSpace(survey).unit * survey.unit),
      paint_(paint),
      cut_(cut_for(filter, survey, file_unit_)),
      map_(context.toolkit.colormaps().buffer(mapped)),
      defines_(cloud_defines(mapped, filter)),
      draw_clusters_(rasterizer.kernel("points/cloud.cl", "draw_clusters", defines_)) {}

std::string CloudKernels::identity() const {
  std::string bytes;
  const auto add = [&bytes](const auto& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  add(rasterizer_.view());
  add(paint_);
  add(cut_);
  add(map_.id());
  return bytes;
}

std::size_t CloudKernels::pixels_of(const CloudChunk& chunk, const RasterView& view) const {
  if (is_cut_away(chunk.bounds, cut_)) return 0;
  const ScreenBox box =
      screen_box(view.to_window, chunk.bounds.min, chunk.bounds.max, view.size, view.most_radius + 1);
  return box.empty() ? 0 : static_cast<std::size_t>(box.max.x - box.min.x) * (box.max.y - box.min.y);
}

void CloudKernels::draw_whole(const Sweep& sweep, const CloudChunk& chunk) const {
  draw_clusters_.run(chunk.cluster_count * CLUSTER_GROUP, sweep.view, sweep.colors, sweep.depths, paint_,
                     cut_, chunk.words, chunk.headers_begin, map_);
}

float CloudKernels::side_of(double points) const {
  return static_cast<float>(survey_.spacing * std::sqrt(points) / file_unit_);
}

// In a file of random order the clusters overlap, so each stands for less than its box. Hence the upper
// bound.
void CloudKernels::draw_coarse(const Sweep& sweep, const CloudChunk& chunk) const {
  const double points = static_cast<double>(chunk.points_end) / 3 / static_cast<double>(chunk.cluster_count);
  draw_sample(sweep, chunk.coarse.words, 0,
              {.cluster_count = static_cast<std::uint32_t>(chunk.cluster_count),
               .lanes = 8,
               .most_points = chunk.coarse.most_points,
               .most_side = 2 * side_of(points),
               .setback = 1});
}

// Each piece of a preview is a sample of the whole, so its clusters say nothing about the gaps between
// points.
void CloudKernels::draw_preview(const Sweep& sweep, const CloudChunks& preview) const {
  const float spacing =
      side_of(static_cast<double>(survey_.estimated_count) / static_cast<double>(preview.point_count));
  for (const CloudChunk& chunk : preview.list) {
    draw_sample(sweep, chunk.words, chunk.headers_begin,
                {.cluster_count = static_cast<std::uint32_t>(chunk.cluster_count),
                 .lanes = CLUSTER_GROUP,
                 .spacing = 1.2f * spacing,
                 .setback = 3});
  }
}

void CloudKernels::draw_sample(const Sweep& sweep, const Buffer<std::uint32_t>& words,
                               std::size_t first_header, CloudSample sample) const {
  sample.pixels_per_unit = rasterizer_.pixels_per_unit();
  // One work item fills a whole disc, so a larger one would hold up the frame.
  sample.most_radius = 32 * context_.scale;
  rasterizer_.kernel("points/cloud_sample.cl", "draw_sample", defines_)
      .run(Range(std::size_t{sample.cluster_count} * sample.lanes).padded_to_groups_of(CLUSTER_GROUP),
           sweep.view, sweep.colors, sweep.depths, paint_, cut_, words, first_header, map_, sample);
}

}  // namespace tandem::engine
