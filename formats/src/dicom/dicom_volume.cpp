// A stack of slices as a volume: where it lies, and how its voxels are read.

#include <glm/geometric.hpp>
#include <set>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>

#include "dicom/dicom_stacks.hpp"
#include "dicom/slice_grid.hpp"

namespace tandem::formats {
namespace {

// The other bits may hold an overlay, or nothing in particular.
void keep_stored_bits(std::span<std::byte> samples, const DicomPixels& pixels) {
  io::with_scalar(pixels.type, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      constexpr int bits = 8 * sizeof(T);
      const int up = bits - 1 - pixels.high_bit;
      const int down = bits - pixels.bits_stored;
      std::byte* const bytes = samples.data();
      for (std::size_t i = 0, count = down > 0 ? samples.size() / sizeof(T) : 0; i < count; ++i) {
        const auto value = static_cast<T>(static_cast<T>(io::load<T>(bytes + i * sizeof(T)) << up) >> down);
        std::memcpy(bytes + i * sizeof(T), &value, sizeof value);
      }
    }
  });
}

class DicomVolume final : public VolumeSource {
 public:
  /// If it `rescales`, the slices differ in their slopes, and the voxels are their values.
  DicomVolume(VolumeInfo info, VolumeIdentity identity, std::shared_ptr<const std::vector<DicomFile>> files,
              DicomStack stack, std::vector<GridPlane> planes, bool rescales)
      : VolumeSource(std::move(info), std::move(identity)),
        files_(std::move(files)),
        stack_(std::move(stack)),
        planes_(std::move(planes)),
        rescales_(rescales) {
    const DicomPixels& pixels = stack_.first().file->pixels;
    const auto [rows, columns, samples] =
        std::array<Bytes, 3>{Bytes{1} * pixels.rows, Bytes{1} * pixels.columns, Bytes{1} * pixels.samples};
    ChunkGrid grid{.path = this->info().name,
                   .shape = {stack_.places.size(), stack_.places[0].slices.size(), rows, columns, samples},
                   .chunk_shape = {1, 1, rows, columns, samples},
                   .fill = std::vector<std::byte>(size_of(pixels.type))};
    grid.chunk_strides = packed_strides(grid.chunk_shape, grid.fill.size());
    decoded_ = array_of_chunks(std::move(grid), [this](const Extents& at) {
      const DicomSlice& slice = stack_.places[at[0]].slices[at[1]];
      return decode_dicom_frame(*slice.file, *slice.frame);
    });
  }

 private:
  // The same rectangle of one sample, in the slice with this index at any place.
  struct Patch {
    std::size_t index;
    Extents start;
    Extents count;
    std::filesystem::path cache_directory;
  };

  void fill(const VoxelRegion& region, std::span<std::byte> voxels) const override {
    if (voxels.empty()) return;
    const glm::u64vec3 first(region.box.min);
    const glm::u64vec3 size(region.box.size());
    const std::size_t samples = decoded_->shape().back();
    const Patch patch{region.selection.channel / samples * info().time_steps + region.selection.time,
                      {first.y, first.x, region.selection.channel % samples},
                      {size.y, size.x, 1},
                      region.cache_directory};
    const std::size_t plane_size = voxels.size() / size.z;
    run_in_parallel(size.z, [&](std::size_t z) {
      fill_plane(planes_[first.z + z], patch, voxels.subspan(z * plane_size, plane_size));
    });
  }

  void fill_plane(const GridPlane& plane, const Patch& patch, std::span<std::byte> voxels) const {
    if (plane.weight == 0 && !rescales_) return read_samples(plane.slice, patch, voxels);
    std::vector<double> values(element_count(patch.count));
    add_values(plane.slice, patch, 1 - plane.weight, values);
    if (plane.weight != 0) add_values(plane.slice + 1, patch, plane.weight, values);
    io::with_scalar(info().type, [&]<class T>(T) {
      if constexpr (std::is_arithmetic_v<T>) {
        for (std::size_t i = 0; i < values.size(); ++i) {
          const auto voxel = static_cast<T>(std::is_integral_v<T> ? std::round(values[i]) : values[i]);
          std::memcpy(&voxels[i * sizeof voxel], &voxel, sizeof voxel);
        }
      }
    });
  }

  void add_values(std::size_t place, const Patch& patch, double weight, std::span<double> values) const {
    const DicomSlice& slice = stack_.places[place].slices[patch.index];
    const ByteBuffer samples(values.size() * decoded_->element_size());
    read_samples(place, patch, samples.span());
    const double slope = weight * (rescales_ ? slice.frame->slope : 1);
    const double intercept = weight * (rescales_ ? slice.frame->intercept : 0);
    io::with_scalar(slice.file->pixels.type, [&]<class T>(T) {
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i] += static_cast<double>(io::load<T>(samples.data() + i * sizeof(T))) * slope + intercept;
    });
  }

  void read_samples(std::size_t place, const Patch& patch, std::span<std::byte> samples) const {
    const auto& [file, frame] = stack_.places[place].slices[patch.index];
    const DicomPixels& pixels = file->pixels;
    const Bytes size = decoded_->element_size();
    const Extents to_strides = packed_strides(patch.count, size);
    if (pixels.form == DicomPixels::Form::plain) {
      const Extents shape(decoded_->shape().begin() + 2, decoded_->shape().end());
      const Extents strides = pixels.is_planar ? Extents{shape[1] * size, size, shape[0] * shape[1] * size}
                                               : packed_strides(shape, size);
      // A series has more files than a process may keep open.
      array_in_file(std::make_shared<io::File>(file->path), frame->fragments[0].offset, shape, strides, size)
          ->read({patch.start, patch.count}, samples.data(), to_strides);
      io::to_native_order(samples, pixels.type, std::endian::little);
    } else {
      const auto after = [](Extents outer, const Extents& inner) {
        outer.insert(outer.end(), inner.begin(), inner.end());
        return outer;
      };
      decoded_->read(
          {after({place, patch.index}, patch.start), after({1, 1}, patch.count), patch.cache_directory},
          samples.data(), after({0, 0}, to_strides));
    }
    keep_stored_bits(samples, pixels);
  }

  std::shared_ptr<const std::vector<DicomFile>> files_;
  DicomStack stack_;
  std::vector<GridPlane> planes_;
  bool rescales_;
  /// The frames that are not plain, by place, slice, row, column and sample.
  SharedArray decoded_;
};

// With a tilted gantry, the line through the slices is not their normal, and the volume is sheared.
std::vector<GridPlane> place_stack(const DicomStack& stack, VolumeInfo& info) {
  const DicomFrame& frame = *stack.first().frame;
  const glm::dvec3 normal = glm::normalize(glm::cross(frame.across, frame.down));
  const glm::dvec3 start = stack.places[0].position;
  const glm::dvec3 line = stack.places.back().position - start;
  const double height = glm::dot(line, normal);
  const bool is_sheared = glm::distance(line, normal * height) > frame.spacing.x / 4;
  const glm::dvec3 direction = is_sheared ? glm::normalize(line) : normal;
  std::vector<double> positions;
  for (const DicomPlace& place : stack.places) {
    positions.push_back(glm::dot(place.position - start, normal) / glm::dot(direction, normal));
    for (const DicomSlice& slice : place.slices) {
      if (glm::distance(slice.frame->position.value_or(place.position),
                        start + direction * positions.back()) <= frame.spacing.x)
        continue;
      throw io::format_error(
          slice.file->path,
          "is not in line with the other slices of its series. Move it to another folder, or "
          "convert the series with `dcm2niix FOLDER`.");
    }
  }
  const std::optional<std::vector<GridPlane>> planes = even_planes(positions);
  if (!planes) {
    throw io::format_error(
        info.name,
        "has slices that are too unevenly spaced for one volume. Move those that stand apart to "
        "another folder.");
  }
  const DicomPixels& pixels = stack.first().file->pixels;
  info.size = io::checked_size(info.name,
                               std::array<std::int64_t, 3>{pixels.columns, pixels.rows, std::ssize(*planes)});
  info.spacing = {frame.spacing, info.size.z > 1 ? positions.back() / (info.size.z - 1)
                                                 : io::spacing_or_one(frame.thickness)};
  // DICOM's x and y point left and back, and Tandem's right and forward.
  const glm::dvec3 turn(-1, -1, 1);
  io::set_directions(info, {frame.across * turn, frame.down * turn, direction * turn});
  info.origin = start * turn;
  if (frame.is_calibrated) {
    info.length_unit = "mm";
  } else {
    info.notes.emplace_back(
        "The series does not say how large its pixels are, so distances are not in millimetres. --spacing "
        "gives "
        "their size.");
  }
  // Without positions, the slices could run either way.
  info.is_anatomical = frame.is_oriented && (stack.is_placed || info.size.z == 1);
  if (planes->size() != positions.size()) {
    info.notes.push_back(fmt::format(
        "The series has {} slices that are unevenly spaced, or some are missing. They are resampled to "
        "{} planes, {:.4g} mm "
        "apart, by linear interpolation.",
        positions.size(), planes->size(), info.spacing.z));
  }
  return *planes;
}

}  // namespace

io::SharedVolume open_dicom_stack(std::shared_ptr<const std::vector<DicomFile>> files, DicomStack stack,
                                  VolumeInfo info) {
  const auto [first_file, first_frame] = stack.first();
  std::vector<GridPlane> planes = place_stack(stack, info);
  info.channels = stack.echoes * first_file->pixels.samples;
  info.time_steps = stack.places[0].slices.size() / stack.echoes;
  info.value_unit = first_file->value_unit;
  info.rows_run_down = true;
  info.is_private = true;
  if (info.channels == 3 && stack.echoes == 1) info.channel_names = {"red", "green", "blue"};
  for (const std::string_view remark : first_file->remarks)
    info.notes.push_back(fmt::format("The series {}.", remark));
  if (!stack.is_placed && info.size.z > 1)
    info.notes.emplace_back(
        "The series gives its slices no positions, so they are stacked by their numbers.");

  bool rescales = false;
  VolumeIdentity identity{.name = first_file->source->path.string()};
  std::set<const DicomFile*> sources;
  for (const DicomPlace& place : stack.places) {
    for (const auto& [file, frame] : place.slices) {
      rescales = rescales || frame->slope != first_frame->slope ||
                 frame->intercept != first_frame->intercept || file->pixels.type != first_file->pixels.type;
      if (sources.insert(file).second) identity.files.push_back(*file->source);
    }
  }
  const ScalarType stored = first_file->pixels.type;
  info.type = !rescales ? stored : size_of(stored) <= 2 ? ScalarType::float32 : ScalarType::float64;
  info.slope = rescales ? 1 : first_frame->slope;
  info.intercept = rescales ? 0 : first_frame->intercept;
  return std::make_shared<DicomVolume>(std::move(info), std::move(identity), std::move(files),
                                       std::move(stack), std::move(planes), rescales);
}

}  // namespace tandem::formats
