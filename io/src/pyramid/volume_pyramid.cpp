#include <tandem/io/detail/volume_pyramid.hpp>

#include <fmt/ranges.h>

#include <atomic>
#include <chrono>
#include <future>
#include <glm/common.hpp>
#include <mutex>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/parallel.hpp>

#include "common/scalars.hpp"
#include "pyramid/block_spans.hpp"
#include "pyramid/pyramid_cache.hpp"
#include "pyramid/voxel_array.hpp"
#include "volumes/voxel_data.hpp"

namespace tandem {

// The store is one file: the block spans, then level 0 if it is unpacked and to be kept, then the coarser
// levels. Any other unpacked level 0 has a file of its own, which never gets a name.
class VolumePyramid::Builder {
 public:
  Builder(VolumeFile volume, PyramidOptions options)
      : file(std::move(volume)),
        held(io::level_coding(file.info())),
        coding(size_of(held.type) <= 2 ? held : TexelCoding{ScalarType::float32}),
        spans(file.info().size),
        options_(std::move(options)) {
    constexpr int longest_top_side = 32;
    const io::VoxelData& data = io::VoxelData::of(file);
    store_size_ = spans.bytes().size();
    levels.push_back({data.file, data.file ? data.offset : 0, file.info().size, file.info().type, data.order,
                      file.info().missing});
    if (stores_level_0()) {
      levels[0].offset = store_size_;
      store_size_ += levels[0].bytes();
    }
    for (glm::ivec3 size = file.info().size;
         levels.size() < 2 || std::max({size.x, size.y, size.z}) > longest_top_side;) {
      size = (size + 1) / 2;
      levels.push_back({.offset = store_size_, .size = size, .type = held.type});
      store_size_ += levels.back().bytes();
    }
    done = std::async(std::launch::async, [this] { load_or_build(); }).share();
  }

  ~Builder() {
    stopping_ = true;
    done.wait();
  }

  float progress() const {
    return std::min(static_cast<float>(work_done_) / static_cast<float>(work_), 1.0F);
  }

  std::shared_ptr<const VolumePreview> preview() const {
    const std::scoped_lock lock(preview_mutex_);
    return preview_;
  }

  ValueBounds values_in(const VoxelBox& box) const {
    const ValueBounds texels = spans.within(box);
    if (texels.empty()) return {};
    ValueBounds values;
    for (const double texel : {texels.min, texels.max}) {
      const double value = texel * held.scale + held.offset;
      values.include({value, value});
    }
    return values;
  }

  // What the building writes may be read once `done` is ready.
  const VolumeFile file;
  const TexelCoding held;  // Of the levels.
  const TexelCoding coding;
  std::vector<io::VoxelArray> levels;
  io::BlockSpans spans;
  bool came_from_cache = false;
  std::shared_future<void> done;

 private:
  struct Stopped : std::exception {};

  bool stores_level_0() const { return !io::VoxelData::of(file).file && options_.keep_unpacked; }

  void load_or_build() {
    prune_pyramid_cache(options_);
    const VolumeInfo& info = file.info();
    const bool in_place = io::VoxelData::of(file).file != nullptr;
    if (in_place) publish_preview(info.size.z);

    io::CacheEntry entry(options_, file, identity(), store_size_);
    const auto advance = [this](Bytes bytes) { note_work(bytes); };
    const bool worth_caching = levels[0].bytes() >= options_.least_cached;
    const Bytes unpacking = in_place ? 0 : levels[0].bytes() * unpacking_cost;
    const Bytes own_copy = in_place || stores_level_0() ? 0 : levels[0].bytes();
    begin_work(store_size_ + own_copy * unpacking_cost);
    io::SharedFile store = worth_caching ? entry.find(advance) : nullptr;
    came_from_cache = store != nullptr;
    if (!came_from_cache) {
      store = entry.create(worth_caching);
      begin_work(unpacking + levels[0].bytes() + store_size_);
    }
    for (std::size_t level = stores_level_0() ? 0 : 1; level < levels.size(); ++level)
      levels[level].file = store;
    // A store that is still to be written needs its room too.
    if (own_copy > 0)
      levels[0].file = entry.create_unnamed(own_copy + (came_from_cache ? 0 : entry.sealed_size()));
    if (own_copy > 0 || (stores_level_0() && !came_from_cache)) unpack();

    if (came_from_cache) {
      store->read(0, spans.bytes());
    } else {
      build_coarse_levels();
      store->write(0, spans.bytes());
    }
    publish_preview(info.size.z, values_in({{}, info.size}));
    entry.keep(*store, advance);
  }

  // All that the store depends on, beside the files.
  std::string identity() const {
    const VolumeInfo& info = file.info();
    return fmt::format("{} {} {} {} {} {} {} {}", info.size.x, info.size.y, info.size.z, to_string(info.type),
                       io::VoxelData::of(file).order == std::endian::big, stores_level_0(), info.missing,
                       io::VoxelData::of(file).layout);
  }

  void build_coarse_levels() {
    for (std::size_t level = 1; level < levels.size(); ++level) {
      io::downsample(levels[level - 1], levels[level], [&](int y, int z, std::span<const std::byte> texels) {
        if (level == 1) spans.add_rows(y, z, held.type, texels);
        note_work(texels.size());
      });
    }
  }

  void unpack() {
    using Clock = std::chrono::steady_clock;
    const io::VoxelArray& whole = levels[0];
    const io::Stream stream = io::VoxelData::of(file).open();
    std::vector<std::byte> block;
    auto next_preview = Clock::now() + std::chrono::milliseconds(300);
    for (Bytes at = 0; at < whole.bytes(); at += block.size()) {
      block.resize(std::min(mib, whole.bytes() - at));
      stream->read(block);
      whole.file->write(whole.offset + at, block);
      note_work(block.size() * unpacking_cost);
      if (Clock::now() < next_preview) continue;
      publish_preview(static_cast<int>(at / (whole.bytes() / whole.size.z)));
      next_preview = Clock::now() + std::chrono::seconds(1);
    }
    publish_preview(whole.size.z);
  }

  void publish_preview(int slices, ValueBounds known = {}) {
    auto sampled = std::make_shared<const VolumePreview>(io::sample_preview(levels[0], held, slices, known));
    const std::scoped_lock lock(preview_mutex_);
    preview_ = std::move(sampled);
  }

  void begin_work(Bytes work) {
    work_done_ = 0;
    work_ = work;
  }

  void note_work(Bytes work) {
    if (stopping_) throw Stopped();
    work_done_ += work;
  }

  // Roughly how much longer a byte takes to unpack than to read, which keeps the progress even.
  static constexpr Bytes unpacking_cost = 8;

  PyramidOptions options_;
  Bytes store_size_ = 0;
  std::atomic<Bytes> work_ = 1;
  std::atomic<Bytes> work_done_ = 0;
  std::atomic<bool> stopping_ = false;
  mutable std::mutex preview_mutex_;
  std::shared_ptr<const VolumePreview> preview_;
};

VolumePyramid::VolumePyramid(VolumeFile file, PyramidOptions options)
    : builder_(std::make_unique<Builder>(std::move(file), std::move(options))) {}

VolumePyramid::~VolumePyramid() = default;

const VolumeInfo& VolumePyramid::info() const { return builder_->file.info(); }
const TexelCoding& VolumePyramid::coding() const { return builder_->coding; }
int VolumePyramid::level_count() const { return static_cast<int>(builder_->levels.size()); }
bool VolumePyramid::ready() const { return wait(0); }
float VolumePyramid::progress() const { return ready() ? 1 : builder_->progress(); }
std::shared_ptr<const VolumePreview> VolumePyramid::preview() const { return builder_->preview(); }

glm::ivec3 VolumePyramid::size(int level) const {
  if (level < 0 || level >= level_count()) {
    throw make_error(ErrorCode::invalid_argument, info().name,
                     "'{}' has the levels 0 to {}, and no level {}.", info().name, level_count() - 1, level);
  }
  return builder_->levels[level].size;
}

bool VolumePyramid::wait(double seconds) const {
  if (builder_->done.wait_for(std::chrono::duration<double>(seconds)) != std::future_status::ready)
    return false;
  builder_->done.get();
  return true;
}

bool VolumePyramid::came_from_cache() const {
  builder_->done.get();
  return builder_->came_from_cache;
}

void VolumePyramid::read(int level, const VoxelBox& box, std::span<std::byte> texels) const {
  read(level, box, coding(), texels);
}

void VolumePyramid::read(int level, const VoxelBox& box, const TexelCoding& coding,
                         std::span<std::byte> texels) const {
  builder_->done.get();
  const TexelCoding& held = builder_->held;
  const bool as_floats = size_of(held.type) > 2;
  if (as_floats ? coding.type != ScalarType::float32 : coding != held) {
    throw make_error(ErrorCode::invalid_argument, info().name,
                     "the voxels of '{}' cannot be read in that coding. Start from its own.", info().name);
  }
  const glm::ivec3 whole = size(level);
  const io::VoxelArray& voxels = builder_->levels[level];
  const glm::ivec3 extent = box.size();
  if (box.empty() || glm::max(box.min, 0) != box.min || glm::min(box.max, whole) != box.max ||
      texels.size() != voxel_count(extent) * size_of(coding.type)) {
    throw make_error(ErrorCode::invalid_argument, info().name,
                     "the voxels asked of '{}' lie outside it, or do not fill the memory given.",
                     info().name);
  }
  const std::size_t slice_size = texels.size() / extent.z;
  run_in_parallel(
      extent.z,
      [&](std::size_t z) {
        const glm::ivec3 first = box.min + glm::ivec3(0, 0, z);
        std::byte* const slice = &texels[z * slice_size];
        if (as_floats) return voxels.read_floats(first, extent.x, extent.y, held, coding, slice);
        voxels.read_rows(first, extent.x, extent.y, slice);
      },
      std::min<std::size_t>(worker_threads(), texels.size() / mib + 1));
}

ValueBounds VolumePyramid::values_in(const VoxelBox& box) const {
  builder_->done.get();
  return builder_->values_in(box);
}

double VolumePyramid::value_at(glm::ivec3 voxel) const {
  builder_->done.get();
  const io::VoxelArray& voxels = builder_->levels[0];
  std::array<std::byte, sizeof(double)> bytes{};
  voxels.file->read(voxels.offset_of(glm::clamp(voxel, glm::ivec3(0), voxels.size - 1)),
                    std::span(bytes).first(size_of(voxels.type)));
  const double number = io::load_number(bytes.data(), voxels.type, voxels.order);
  if (std::ranges::count(voxels.missing, number) > 0) return std::numeric_limits<double>::quiet_NaN();
  return number * info().slope + info().intercept;
}

}  // namespace tandem
