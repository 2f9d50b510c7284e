#include <tandem/io/detail/volume_pyramid.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <glm/common.hpp>
#include <mutex>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/parallel.hpp>
#include <tandem/io/detail/scalars.hpp>
#include "pyramid/block_bounds.hpp"
#include "pyramid/pyramid_cache.hpp"
#include "pyramid/voxel_array.hpp"

namespace tandem {
namespace {

// Returns the strides at which `own` is the full size, rounded up or down. They are powers of two and at
// least `finer`. Where a short axis leaves a choice, it is halved.
std::optional<glm::ivec3> stride_of(glm::ivec3 own, glm::ivec3 full, glm::ivec3 finer) {
  glm::ivec3 strides = 2 * finer;
  for (int axis = 0; axis < 3; ++axis) {
    int& stride = strides[axis];
    const auto fits = [&] {
      return own[axis] == std::max(full[axis] / stride, 1) || own[axis] == io::divide_up(full[axis], stride);
    };
    if (!fits()) stride = finer[axis];
    while (!fits() && stride < full[axis]) stride *= 2;
    if (!fits()) return std::nullopt;
  }
  return strides;
}

constexpr int longest_top_side = 32;

int longest_side(glm::ivec3 size) { return std::max({size.x, size.y, size.z}); }

struct OwnLevel {
  int index = 0;
  glm::ivec3 stride{1};
};

// Finds the source's own level that follows `levels`, unless a halving of every axis lies between the two.
std::optional<OwnLevel> next_own_level(const VolumeInfo& info, const std::vector<io::VoxelArray>& levels) {
  if (info.is_sequential) return std::nullopt;
  const io::VoxelArray& finer = levels.back();
  std::optional<OwnLevel> next;
  std::size_t most_voxels = 0;
  for (std::size_t i = 0; i < info.coarse_levels.size(); ++i) {
    if (std::ranges::count(levels, static_cast<int>(i) + 1, &io::VoxelArray::source_level) > 0) continue;
    const std::optional<glm::ivec3> stride = stride_of(info.coarse_levels[i], info.size, finer.stride);
    const std::size_t voxels = stride ? voxel_count((info.size - 1) / *stride + 1) : 0;
    if (!stride || voxels <= most_voxels || voxels >= voxel_count(finer.size)) continue;
    next = {static_cast<int>(i) + 1, *stride};
    most_voxels = voxels;
  }
  const glm::ivec3 halved = 2 * finer.stride;
  if (next && next->stride != halved && glm::max(next->stride, halved) == next->stride) return std::nullopt;
  return next;
}

}  // namespace

// The store is one file. It holds the bounds of the blocks, then level 0 if that is unpacked and to be kept,
// and then the coarser levels that the source lacks. Any other unpacked level 0 has a file of its own, which
// never gets a name.
class VolumePyramid::Builder {
 public:
  Builder(std::shared_ptr<const VolumeSource> volume, VolumeSelection selection, PyramidOptions options)
      : source(std::move(volume)),
        info(source->info()),
        stored_coding(io::level_coding(info)),
        coding(size_of(stored_coding.type) <= 2 ? stored_coding : TexelCoding{ScalarType::float32}),
        blocks(info.size),
        selection_(selection),
        options_(std::move(options)) {
    store_size_ = blocks.bytes().size();
    add_own_level({});
    if (stores_level_0()) add_to_store(levels[0]);
    while (levels.size() < 2 || longest_side(levels.back().size) > longest_top_side) {
      if (const std::optional<OwnLevel> own = next_own_level(info, levels)) {
        add_own_level(*own);
      } else {
        add_to_store(add_level(2 * levels.back().stride, stored_coding.type));
      }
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
    const ValueBounds texels = blocks.within(box);
    if (texels.empty()) return {};
    ValueBounds values;
    for (const double texel : {texels.min, texels.max}) {
      const double value = texel * stored_coding.scale + stored_coding.offset;
      values.include({value, value});
    }
    return values;
  }

  // What the background thread writes to these may be read once `done` is ready.
  const std::shared_ptr<const VolumeSource> source;
  const VolumeInfo& info;
  const TexelCoding stored_coding;  // How the levels on disk store their numbers.
  const TexelCoding coding;
  std::vector<io::VoxelArray> levels;
  io::BlockBounds blocks;
  bool came_from_cache = false;
  std::shared_future<void> done;

 private:
  struct Stopped : std::exception {};

  bool stores_level_0() const { return info.is_sequential && options_.keep_unpacked; }

  io::VoxelArray& add_level(glm::ivec3 stride, ScalarType type) {
    io::VoxelArray& level = levels.emplace_back();
    level.size = (info.size - 1) / stride + 1;
    // Past the full size, a stride could only overflow.
    level.stride = glm::min(stride, io::longest_axis);
    level.type = type;
    return level;
  }

  void add_own_level(OwnLevel own) {
    io::VoxelArray& level = add_level(own.stride, info.type);
    level.cache_directory = options_.cache_directory;
    level.missing = info.missing;
    level.source = source.get();
    level.selection = selection_;
    level.source_level = own.index;
  }

  void add_to_store(io::VoxelArray& level) {
    level.offset = store_size_;
    store_size_ += level.bytes();
  }

  void load_or_build() {
    prune_pyramid_cache(options_);
    const bool in_place = !info.is_sequential;
    if (in_place) publish_first_preview();

    io::CacheEntry entry(options_, source->identity(), selection_, description(), store_size_);
    const auto advance = [this](Bytes bytes) { note_work(bytes); };
    const bool worth_caching =
        !info.is_private && !source->identity().name.empty() && levels[0].bytes() >= options_.least_cached;
    const Bytes unpacking = in_place ? 0 : levels[0].bytes() * unpacking_cost;
    const Bytes own_copy = in_place || stores_level_0() ? 0 : levels[0].bytes();
    begin_work(store_size_ + own_copy * unpacking_cost);
    io::SharedFile store = worth_caching ? entry.find(advance) : nullptr;
    came_from_cache = store != nullptr;
    if (!came_from_cache) {
      const io::CacheEntry::Files files = entry.create(worth_caching, own_copy);
      store = files.contents;
      levels[0].file = files.copy;
      begin_work(unpacking + levels[0].bytes() + store_size_);
    } else if (own_copy > 0) {
      const Descriptor lock = io::lock_folder(io::cache_folder(options_));
      levels[0].file = io::create_unnamed(io::cache_folder(options_), own_copy);
    }
    for (io::VoxelArray& level : levels) {
      if (level.source == nullptr) level.file = store;
    }
    if (stores_level_0()) levels[0].file = store;
    if (own_copy > 0 || (stores_level_0() && !came_from_cache)) unpack();

    if (came_from_cache) {
      store->read(0, blocks.bytes());
    } else {
      build_coarse_levels();
      store->write(0, blocks.bytes());
    }
    publish_preview(info.size.z, values_in({{}, info.size}));
    entry.keep(*store, advance);
  }

  // Returns all that the store depends on, beside the source's identity.
  std::string description() const {
    std::string text = fmt::format("{} {} {} {} {} {}", info.size.x, info.size.y, info.size.z,
                                   to_string(info.type), stores_level_0(), info.missing);
    for (const io::VoxelArray& level : levels) text += fmt::format(" {}", level.source_level);
    return text;
  }

  void build_coarse_levels() {
    // In a volume of only a few voxels, every step between two of them would stand out.
    const io::Contrast contrast = longest_side(info.size) > longest_top_side
                                      ? io::contrast_of(preview()->histogram, stored_coding)
                                      : io::Contrast();
    for (std::size_t level = 1; level < levels.size(); ++level) {
      const io::RowVisitor visit = [&](int y, int z, std::span<const std::byte> texels) {
        if (level == 1) blocks.add_rows(y, z, stored_coding.type, texels);
        note_work(texels.size());
      };
      if (levels[level].source == nullptr) {
        io::downsample(levels[level - 1], levels[level], contrast, visit);
      } else if (level == 1) {
        visit_level_0(visit);
      }
    }
  }

  // The bounds of the blocks need every voxel of level 0, even if no level is computed from it.
  void visit_level_0(const io::RowVisitor& visit) const {
    const io::VoxelRuns bands({info.size.x, info.size.y, 1}, size_of(stored_coding.type), 256 * kib);
    run_in_parallel(info.size.z, [&](std::size_t z) {
      std::vector<std::byte> texels;
      for (std::size_t i = 0; i < bands.count(); ++i) {
        const VoxelBox band = bands[i];
        texels.resize(voxel_count(band.size()) * size_of(stored_coding.type));
        levels[0].read_rows({0, band.min.y, z}, info.size.x, band.size().y, texels.data());
        visit(band.min.y, static_cast<int>(z), texels);
      }
    });
  }

  void unpack() {
    using Clock = std::chrono::steady_clock;
    const io::VoxelArray& whole = levels[0];
    const io::VoxelRuns runs(info.size, size_of(info.type), mib);
    std::vector<std::byte> block;
    auto next_preview = Clock::now() + std::chrono::milliseconds(300);
    for (std::size_t run = 0; run < runs.count(); ++run) {
      const VoxelBox box = runs[run];
      block.resize(voxel_count(box.size()) * size_of(info.type));
      source->read({box, selection_, 0, options_.cache_directory}, block);
      whole.file->write(whole.offset_of(box.min), block);
      note_work(block.size() * unpacking_cost);
      if (Clock::now() < next_preview) continue;
      publish_preview(box.min.z);
      next_preview = Clock::now() + std::chrono::seconds(1);
    }
    publish_preview(whole.size.z);
  }

  // A sample of the full size touches nearly all of a store's chunks, so a small level of its own is quicker.
  void publish_first_preview() {
    constexpr std::size_t least_voxels = 100'000;
    const auto coarse = std::ranges::find_if(levels.rbegin(), levels.rend(), [](const io::VoxelArray& level) {
      return level.source != nullptr && voxel_count(level.size) >= least_voxels;
    });
    const io::VoxelArray& level = coarse != levels.rend() ? *coarse : levels[0];
    VolumePreview sampled =
        io::sample_preview(level, stored_coding, level.size.z, {}, [this] { note_work(0); });
    sampled.stride *= level.stride;
    publish(std::move(sampled));
  }

  void publish_preview(int slices, ValueBounds known = {}) {
    publish(io::sample_preview(levels[0], stored_coding, slices, known, [this] { note_work(0); }));
  }

  void publish(VolumePreview sampled) {
    const std::scoped_lock lock(preview_mutex_);
    preview_ = std::make_shared<const VolumePreview>(std::move(sampled));
  }

  void begin_work(Bytes work) {
    work_done_ = 0;
    work_ = work;
  }

  void note_work(Bytes work) {
    if (stopping_) throw Stopped();
    work_done_ += work;
  }

  // A byte takes roughly this many times longer to unpack than to read. The weight keeps the progress even.
  static constexpr Bytes unpacking_cost = 8;

  VolumeSelection selection_;
  PyramidOptions options_;
  Bytes store_size_ = 0;
  std::atomic<Bytes> work_ = 1;
  std::atomic<Bytes> work_done_ = 0;
  std::atomic<bool> stopping_ = false;
  mutable std::mutex preview_mutex_;
  std::shared_ptr<const VolumePreview> preview_;
};

VolumePyramid::VolumePyramid(std::shared_ptr<const VolumeSource> source, VolumeSelection selection,
                             PyramidOptions options) {
  if (!source) throw Error(ErrorCode::invalid_argument, "", "a Scan needs a source, such as a VolumeFile.");
  source->require(selection);
  builder_ = std::make_unique<Builder>(std::move(source), selection, std::move(options));
}

VolumePyramid::~VolumePyramid() = default;

const VolumeInfo& VolumePyramid::info() const { return builder_->info; }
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

glm::ivec3 VolumePyramid::stride(int level) const { return builder_->levels.at(level).stride; }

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
  const TexelCoding& stored_coding = builder_->stored_coding;
  const bool as_floats = size_of(stored_coding.type) > 2;
  if (as_floats ? coding.type != ScalarType::float32 : coding != stored_coding) {
    throw make_error(ErrorCode::invalid_argument, info().name,
                     "the voxels of '{}' cannot be read in that coding. Start from its own.", info().name);
  }
  io::require_box(info().name, box, size(level), size_of(coding.type), texels.size());
  const io::VoxelArray& voxels = builder_->levels[level];
  const glm::ivec3 extent = box.size();
  const std::size_t slice_size = texels.size() / extent.z;
  run_in_parallel(
      extent.z,
      [&](std::size_t z) {
        const glm::ivec3 first = box.min + glm::ivec3(0, 0, z);
        std::byte* const slice = &texels[z * slice_size];
        if (as_floats) return voxels.read_floats(first, extent.x, extent.y, stored_coding, coding, slice);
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
  alignas(double) std::array<std::byte, sizeof(double)> bytes{};
  voxel = glm::clamp(voxel, glm::ivec3(0), voxels.size - 1);
  voxels.read_numbers({voxel, voxel + 1}, std::span(bytes).first(size_of(voxels.type)));
  const double number = io::load_number(bytes.data(), voxels.type, std::endian::native);
  if (std::ranges::count(voxels.missing, number) > 0) return std::numeric_limits<double>::quiet_NaN();
  return number * info().slope + info().intercept;
}

}  // namespace tandem
