#include <tandem/io/histogram.hpp>
#include <tandem/io/picture.hpp>
#include <tandem/io/point_survey.hpp>
#include <tandem/io/points.hpp>
#include <tandem/io/scalar_type.hpp>
#include <tandem/io/video.hpp>
#include <tandem/io/volume_file.hpp>
#include <tandem/io/volume_pyramid.hpp>
#include <tandem/io/voxel_box.hpp>

#include "usage.hpp"

namespace tandem::usage {

void pictures() {
  const Picture picture{.width = 1, .height = 1, .pixels = {Pixel{.r = 1, .g = 2, .b = 3, .a = 4}}};
  are<bool>(picture.at(0, 0) == Pixel(), picture == Picture());
  write_png("a.png", picture);
  VideoWriter video("a.mp4", 60);
  video.add(picture);
  video.finish();
}

void histograms(std::span<const float> values) {
  const Histogram histogram(values, 1.0f);
  ValueBounds bounds{.min = 0, .max = 1};
  if (bounds.empty()) bounds.include(histogram.bounds());
  are<Histogram>(Histogram(), Histogram(values), histogram.negated());
  gives<std::vector<std::uint32_t>>(histogram.bins());
  gives<ValueBounds>(histogram.bulk());
  gives<std::uint64_t>(histogram.count_between(0, 1));
  are<double>(histogram.value_of(0), histogram.quantile(0.5), histogram.quantile(0.5, 0),
              histogram.threshold(0, 1));
}

class OwnPoints : public PointSource {
 public:
  OwnPoints()
      : PointSource(PointSourceInfo{.name = "name",
                                    .length = 1,
                                    .piece_length = 1,
                                    .has_color = true,
                                    .has_intensity = true,
                                    .has_classification = true,
                                    .full_color = 255.0f,
                                    .z_is_up = true,
                                    .y_is_up = false}) {}

 private:
  void append(std::uint64_t /*begin*/, std::uint64_t /*end*/,
              std::vector<PointRecord>& points) const override {
    points.push_back({.position = glm::dvec3(0), .color = glm::vec3(0), .intensity = 1, .classification = 2});
  }
};

void point_files(std::vector<PointRecord>& points) {
  are<std::shared_ptr<const PointSource>>(
      open_points("a.las"), open_points("a.csv", PointFileOptions{.columns = "x,y,z", .decimal_mark = ','}));
  const OwnPoints source;
  source.read(0, source.info().length, points);
  source.read_piece(source.piece_count(), points);
  const PointSummary summary = summarize(source);
  gives<std::uint64_t>(summary.count);
  gives<std::string>(to_json(summarize(source, [] { return false; }).value()));
  PointBounds bounds = summary.bounds;
  if (bounds.empty()) bounds.include(bounds.min);

  const PointSurvey found = survey(source);
  bounds.include(found.bounds);
  are<glm::dvec3>(found.origin, found.low, found.high, found.to_world(bounds.max),
                  found.from_world(bounds.max));
  are<double>(found.unit, found.spacing);
  are<float>(found.full_color, found.low_intensity, found.high_intensity);
  are<bool>(found.has_color, found.has_intensity, found.has_classification);
  gives<std::uint64_t>(found.estimated_count);
  gives<int>(found.up_axis);
}

void volume_files() {
  using enum ScalarType;
  are<ScalarType>(int8, uint8, int16, uint16, int32, uint32, int64, uint64, float16, float32, float64);
  gives<std::size_t>(size_of(parse_scalar_type(to_string(int8)).value()));

  const VolumeFile file(
      "a.raw", VolumeFileOptions{
                   .raw = "1x1x1_uint8", .spacing = parse_spacing("1,1,2"), .missing = parse_missing("0")});
  const VolumeInfo& info = file.info();
  gives<std::uint64_t>(voxel_count(info.size));
  gives<ScalarType>(info.type);
  are<glm::dvec3>(info.spacing, info.origin, info.directions[0]);
  const VolumeSummary summary = summarize(VolumeFile("a.nrrd"));
  are<double>(info.slope, info.intercept, summary.min, summary.max, summary.mean);
  are<std::string>(info.name, info.notes.front(),
                   to_json(info, summarize(file, [] { return false; }).value()));
}

void pyramids(const VolumeFile& file, std::span<std::byte> texels) {
  const VolumePyramid pyramid(
      file, PyramidOptions{.cache_directory = "folder", .cache_limit = gib, .least_cached = mib});
  const VoxelBox box{.min = glm::ivec3(0), .max = pyramid.size(pyramid.level_count() - 1)};
  are<bool>(pyramid.ready(), pyramid.wait(0.1), pyramid.came_from_cache(), box.empty());
  gives<float>(pyramid.progress());
  gives<VolumeInfo>(pyramid.info());
  pyramid.read(0, box, texels);
  gives<ValueBounds>(pyramid.values_in(box));
  const TexelCoding& coding = pyramid.coding();
  gives<ScalarType>(coding.type);
  are<double>(coding.scale, coding.offset, pyramid.value_at(box.size()));
  const std::shared_ptr<const VolumePreview> preview = pyramid.preview();
  are<glm::ivec3>(preview->size, preview->stride);
  gives<std::vector<double>>(preview->values);
  preview->read(box, coding, texels);
  pyramid.read(0, box, coding, texels);
  prune_pyramid_cache({.keep_unpacked = true});
  gives<Histogram>(preview->histogram);
}

}  // namespace tandem::usage
