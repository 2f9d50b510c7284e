#include "views/volumes/scan_store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <tandem/io/detail/bricks.hpp>
#include <tandem/io/detail/world_unit.hpp>

#include "gpu/elements.hpp"
#include "util/internals.hpp"
#include "util/transfer_stops.hpp"
#include "views/common/color_scale.hpp"

namespace tandem {
namespace engine {
namespace {

std::optional<ValueRange> bulk_of(const Histogram& places, Scale scale) {
  const ValueBounds most = places.bulk().min < places.bulk().max ? places.bulk() : places.bounds();
  if (most.empty()) return std::nullopt;
  return ValueRange{scale.inverse(most.min), scale.inverse(most.max)};
}

}  // namespace

ScanStore::ScanStore(std::shared_ptr<const VolumeSource> source, VolumeSelection selection,
                     PyramidOptions options)
    : pyramid_(std::make_shared<const VolumePyramid>(std::move(source), selection, std::move(options))) {
  const VolumeInfo& info = pyramid_->info();
  const glm::dvec3 sides = glm::dvec3(info.size) * info.spacing;
  const double extent = std::max({sides.x, sides.y, sides.z});
  unit_ = world_unit(extent);
  // This far from zero, even doubles could not place its voxels.
  if (glm::length(info.origin) > 1e9 * extent) origin_ = info.origin;
}

// The name reaches reports, and a patient's files are often named after the patient.
std::string ScanStore::short_name() const {
  if (pyramid_->info().is_private || pyramid_->info().is_anatomical) return "scan";
  const std::filesystem::path path = name();
  return (path.has_filename() ? path : path.parent_path()).filename().string();
}

std::vector<std::string> ScanStore::notes() const {
  std::vector<std::string> all = pyramid_->info().notes;
  for (std::string& note : all) note = fmt::format("{}: {}", short_name(), note);
  return all;
}

glm::dmat4 ScanStore::to_world() const {
  const VolumeInfo& info = pyramid_->info();
  glm::dmat4 matrix(info.directions);
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= info.spacing[axis] / unit_;
  matrix[3] = glm::dvec4(place(info.origin), 1) - (matrix[0] + matrix[1] + matrix[2]) / 2.0;
  return matrix;
}

void ScanStore::update(const ViewContext& context) {
  if (is_complete_) return;
  is_complete_ = pyramid_->wait(context.exact ? 0.5 : 0);
  if (!is_complete_ && pyramid_->preview() == preview_) return;
  preview_ = pyramid_->preview();
  extent_ = is_complete_ ? pyramid_->values_in({{}, size()}) : preview_->histogram.bounds();
  coded_.clear();
  spaced_bulk_.reset();
}

std::span<VoxelLevel> ScanStore::levels(const ViewContext& context, ValueRange shown, Scale scale) {
  if (const std::shared_ptr<ScanStore> next = next_.lock()) next->prefetch(context, shown, scale);
  return own_levels(context, shown, scale);
}

// The levels that take a small part of the budget are restored from the coarsest on, for a little of each
// frame.
void ScanStore::prefetch(const ViewContext& context, ValueRange shown, Scale scale) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(4);
  update(context);
  const std::span<const VoxelLevel> all = own_levels(context, shown, scale);
  const Bytes room = context.device.stats().budget / 8;
  for (std::size_t index = all.size(); index-- > 0;) {
    const std::vector<Brick>& bricks = all[index].bricks;
    if (bricks.size() * bricks.front().streamed_bytes() > room) return;
    for (const Brick& brick : bricks) {
      if (brick.is_on_device() || !brick.streamed) continue;
      if (!brick.streamed->prefetch() || std::chrono::steady_clock::now() >= deadline) return;
    }
  }
}

std::span<VoxelLevel> ScanStore::own_levels(const ViewContext& context, ValueRange shown, Scale scale) {
  if (!preview_) return {};
  // Integers reach the device as they are, so they serve for any range.
  const bool is_exact = pyramid_->coding().type != ScalarType::float32;
  const TexelCoding coding = is_exact ? pyramid_->coding() : float_coding_for(shown, scale);
  const auto found = std::ranges::find_if(coded_, [&](const CodedLevels& kept) {
    return kept.coding == coding || resolves(kept.coding, shown, scale);
  });
  if (found != coded_.end()) {
    coded_.splice(coded_.begin(), coded_, found);
    return coded_.front().levels;
  }
  coded_.push_front({coding, is_complete_ ? pyramid_levels(context.toolkit, coding)
                                          : std::vector{preview_level(context.toolkit, coding)}});
  if (coded_.size() == 1)
    version_ = static_cast<std::uint64_t>(coded_.front().levels[0].bricks[0].streamed->id());
  constexpr std::size_t most_codings = 4;
  if (coded_.size() > most_codings) coded_.pop_back();
  return coded_.front().levels;
}

float ScanStore::progress() const { return is_complete_ ? 1.0f : std::min(pyramid_->progress(), 0.999f); }

VoxelLevel ScanStore::preview_level(Toolkit& toolkit, const TexelCoding& coding) const {
  return make_level(toolkit, "preview", preview_->size, preview_->stride, coding,
                    [preview = preview_, coding](const VoxelBox& box, std::span<std::byte> texels) {
                      preview->read(box, coding, texels);
                    });
}

std::vector<VoxelLevel> ScanStore::pyramid_levels(Toolkit& toolkit, const TexelCoding& coding) const {
  std::vector<VoxelLevel> levels;
  for (int index = 0; index < pyramid_->level_count(); ++index) {
    const glm::ivec3 stride = pyramid_->stride(index);
    VoxelLevel& level = levels.emplace_back(
        make_level(toolkit, fmt::format("level {}", index), pyramid_->size(index), stride, coding,
                   [pyramid = pyramid_, index, coding](const VoxelBox& box, std::span<std::byte> texels) {
                     pyramid->read(index, box, coding, texels);
                   }));
    for (Brick& brick : level.bricks) {
      brick.values = pyramid_->values_in({(brick.core.min - 1) * stride, (brick.core.max + 1) * stride});
      // Streaming the finest level must not evict the coarse ones, which are needed as soon as the camera
      // moves.
      if (index == 0) brick.streamed->set_priority(Priority::low);
    }
  }
  return levels;
}

VoxelLevel ScanStore::make_level(Toolkit& toolkit, const std::string& name, glm::ivec3 level_size,
                                 glm::ivec3 stride, const TexelCoding& coding, const Reader& read) const {
  const std::size_t texel = size_of(coding.type);
  const BrickGrid grid(level_size, brick_bytes_for(voxel_count(size()) * texel) / texel);
  const glm::ivec3 stored = grid.stored(0).size();
  const ImageLayout image{{static_cast<std::size_t>(stored.x), static_cast<std::size_t>(stored.y),
                           static_cast<std::size_t>(stored.z)},
                          texel == 1   ? TexelFormat::r8
                          : texel == 2 ? TexelFormat::r16
                                       : TexelFormat::r32f};
  Device& device = toolkit.device();
  // A GPU filters images in hardware. A CPU is faster with buffers, and an image one slice deep is not 3D.
  const bool as_images = device.info().has_images && device.info().kind != DeviceKind::cpu && stored.z > 1 &&
                         toolkit.filters_images(image.format);
  const ElementLayout element{.stride = static_cast<std::uint32_t>(texel),
                              .format = texel == 1   ? FORMAT_U8
                                        : texel == 2 ? FORMAT_U16
                                                     : FORMAT_F32,
                              .components = 1};
  VoxelLevel level{.stride = stride,
                   .defines = as_images ? image_defines(image.format) : buffer_defines(element),
                   .scale = coding.scale * (as_images ? full_texel(image.format) : 1),
                   .offset = coding.offset,
                   .bricks_per_launch = as_images ? 8U : 1U};
  for (std::size_t i = 0; i < grid.count(); ++i) {
    const std::string brick_name = fmt::format("{} brick {}", name, i);
    const Source<std::byte> source = [read, box = grid.stored(i)](std::span<std::byte> texels) {
      read(box, texels);
    };
    Brick brick{.core = grid.core(i),
                .corner = grid.stored(i).min,
                .shape = {.size = {stored, 0}, .own_end = stored.z}};
    if (as_images) {
      const UntypedImage memory = device.untyped_image(brick_name, image, source);
      brick.data = {memory};
      brick.streamed = memory;
    } else {
      const UntypedBuffer memory = device.untyped_buffer(brick_name, image.bytes(), source);
      brick.data = {nullptr, memory, nullptr};
      brick.streamed = memory;
    }
    brick.cells = device.buffer<glm::vec2>(brick_name + " cells", cell_count(brick.shape));
    level.bricks.push_back(std::move(brick));
  }
  return level;
}

// The span is the bulk of the values, since a few hot voxels should not leave all the others dark.
ValueSurvey ScanStore::survey(const ViewContext& /*context*/, Scale scale, bool needs_span) {
  ValueSurvey found;
  if (!extent_.empty()) found.extent = {extent_.min, extent_.max};
  if (!needs_span || !preview_) return found;
  if (scale.kind == Scale::Kind::linear) return {bulk_of(preview_->histogram, scale), found.extent};
  if (!spaced_bulk_ || spaced_bulk_->first != scale) {
    std::vector<double> places = preview_->values;
    for (double& value : places) value = scale.forward(value);
    spaced_bulk_.emplace(scale, bulk_of(Histogram(std::move(places)), scale));
  }
  return {spaced_bulk_->second, found.extent};
}

std::shared_ptr<const Histogram> ScanStore::histogram(const ViewContext& /*context*/) const {
  if (!preview_) return std::make_shared<const Histogram>();
  return {preview_, &preview_->histogram};
}

std::optional<double> ScanStore::value_at(const ViewContext& /*context*/, glm::ivec3 voxel) const {
  return is_complete_ ? std::optional(pyramid_->value_at(voxel)) : std::nullopt;
}

ScanStore& Internals::store(const Scan& scan) { return *scan.store_; }

}  // namespace engine

Scan::Scan(std::shared_ptr<const VolumeSource> source, VolumeSelection selection, PyramidOptions options)
    : store_(std::make_shared<engine::ScanStore>(std::move(source), selection, std::move(options))) {}

const VolumeInfo& Scan::info() const { return store_->pyramid().info(); }

bool Scan::wait(double seconds) const { return store_->pyramid().wait(seconds); }

float Scan::progress() const { return store_->pyramid().progress(); }

std::optional<ValueRange> Scan::value_range() const {
  const VolumePyramid& pyramid = store_->pyramid();
  const std::shared_ptr<const VolumePreview> preview = pyramid.preview();
  const ValueBounds values = pyramid.ready() ? pyramid.values_in({{}, info().size})
                             : preview       ? preview->histogram.bounds()
                                             : ValueBounds();
  return values.empty() ? std::nullopt : std::optional(ValueRange{values.min, values.max});
}

std::optional<ValueRange> Scan::bulk() const {
  const std::shared_ptr<const VolumePreview> preview = store_->pyramid().preview();
  return preview ? engine::bulk_of(preview->histogram, Scale::linear) : std::nullopt;
}

std::optional<double> Scan::value_at(glm::ivec3 voxel) const {
  if (!wait(0) || glm::clamp(voxel, glm::ivec3(0), info().size - 1) != voxel) return std::nullopt;
  const double value = store_->pyramid().value_at(voxel);
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

TransferFunction Scan::fitted_transfer(TransferPreset preset) const {
  const std::shared_ptr<const VolumePreview> preview = store_->pyramid().preview();
  return engine::fit_preset(preset, preview ? preview->histogram : Histogram());
}

glm::dvec3 Scan::to_world(glm::dvec3 position) const { return store_->place(position); }

}  // namespace tandem
