// NIfTI-1 and NIfTI-2, as one file or a .hdr and .img pair, and the Analyze files that they grew from.

#include <nifti/nifti1.h>
#include <nifti/nifti2.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>
#include "readers.hpp"

namespace tandem::io {
namespace {

struct NiftiType {
  int code;
  ScalarType type;
  std::uint64_t channels = 1;
};

constexpr std::array<NiftiType, 14> nifti_types = {{{DT_UINT8, ScalarType::uint8},
                                                    {DT_INT8, ScalarType::int8},
                                                    {DT_UINT16, ScalarType::uint16},
                                                    {DT_INT16, ScalarType::int16},
                                                    {DT_UINT32, ScalarType::uint32},
                                                    {DT_INT32, ScalarType::int32},
                                                    {DT_UINT64, ScalarType::uint64},
                                                    {DT_INT64, ScalarType::int64},
                                                    {DT_FLOAT32, ScalarType::float32},
                                                    {DT_FLOAT64, ScalarType::float64},
                                                    {DT_COMPLEX64, ScalarType::float32, 2},
                                                    {DT_COMPLEX128, ScalarType::float64, 2},
                                                    {DT_RGB24, ScalarType::uint8, 3},
                                                    {DT_RGBA32, ScalarType::uint8, 4}}};

// Reads a header's numbers in the file's byte order. The two versions give their fields the same names, but
// different types.
struct NiftiNumbers {
  std::endian order;

  template <class T>
  auto operator()(T value) const {
    using Wide = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;
    return Wide{load<T>(&value, order)};
  }
};

template <class Header>
void read_nifti_placement(const Header& header, NiftiNumbers number, VolumeInfo& info) {
  constexpr std::array<std::string_view, 8> units = {"", "m", "mm", "um"};
  info.length_unit = units[XYZT_TO_SPACE(number(header.xyzt_units))];
  info.is_anatomical = number(header.sform_code) > 0 || number(header.qform_code) > 0;
  if (number(header.sform_code) > 0) {
    const auto column = [&](int i) {
      return glm::dvec3(number(header.srow_x[i]), number(header.srow_y[i]), number(header.srow_z[i]));
    };
    set_directions(info, {column(0), column(1), column(2)});
    // Where the two agree, pixdim is the more exact, because rounding has not spread it over three numbers.
    const glm::dvec3 of_pixdim = info.spacing;
    for (int axis = 0; axis < 3; ++axis) {
      const double length = glm::length(column(axis));
      if (std::isnormal(length) && std::abs(length / of_pixdim[axis] - 1) > 1e-4) info.spacing[axis] = length;
    }
    if (info.spacing != of_pixdim) {
      info.notes.push_back(
          fmt::format("The spacing is that of the file's sform. Its pixdim says {:g}, {:g}, {:g}.",
                      of_pixdim.x, of_pixdim.y, of_pixdim.z));
    }
    info.origin = column(3);
  } else if (number(header.qform_code) > 0) {
    // The file keeps the last three components of a unit quaternion.
    const glm::dvec3 axis(number(header.quatern_b), number(header.quatern_c), number(header.quatern_d));
    const glm::dquat rotation(std::sqrt(std::max(0.0, 1 - glm::dot(axis, axis))), axis);
    glm::dmat3 steps = glm::mat3_cast(glm::normalize(rotation));
    if (number(header.pixdim[0]) < 0) steps[2] *= -1;
    set_directions(info, steps);
    info.origin = {number(header.qoffset_x), number(header.qoffset_y), number(header.qoffset_z)};
  }
}

// Analyze's x runs to the patient's left. The byte that NIfTI took for its qform_code says how the slices
// lie.
void read_analyze_placement(std::uint8_t orientation, VolumeInfo& info) {
  const glm::dvec3 left(-1, 0, 0);
  const glm::dvec3 anterior(0, 1, 0);
  const glm::dvec3 superior(0, 0, 1);
  const std::array<glm::dmat3, 3> planes = {
      {{left, anterior, superior}, {left, superior, anterior}, {anterior, superior, left}}};
  info.is_anatomical = true;
  if (orientation > 5) orientation = 0;
  info.directions = planes[orientation % 3];
  if (orientation >= 3) info.directions[1] *= -1;
  info.notes.emplace_back(
      "Analyze files do not say for certain which side is left. This one is drawn as the format defines it, "
      "with "
      "the patient's right side stored first.");
}

// "brain.hdr" keeps its voxels in "brain.img" or "brain.img.gz".
void locate_nifti_image(const File& file, Storage& storage) {
  const std::filesystem::path plain =
      lower_extension(file.path()) == ".gz" ? file.path().stem() : file.path();
  const std::string name = plain.stem().string() + ".img";
  std::error_code absent;
  const bool compressed = std::filesystem::exists(file.path().parent_path() / (name + ".gz"), absent);
  storage.files = {DataFiles(file.path()).find(compressed ? name + ".gz" : name)};
  storage.encoding = compressed ? Encoding::deflate : Encoding::raw;
}

template <class Header>
SharedVolume open_nifti_version(const File& file, bool compressed, const Header& header,
                                NiftiNumbers number) {
  const std::int64_t dimension = number(header.dim[0]);
  if (dimension < 1 || dimension > 7) throw damaged_file(file.path(), "it has {} dimensions", dimension);
  std::vector<std::int64_t> lengths;
  for (int axis = 1; axis <= dimension; ++axis) lengths.push_back(number(header.dim[axis]));
  const auto type = std::ranges::find(nifti_types, number(header.datatype), &NiftiType::code);
  if (type == nifti_types.end()) {
    throw format_error(
        file.path(),
        "has the NIfTI data type {}, which Tandem does not read. Save it with integers, float32 or float64.",
        number(header.datatype));
  }
  VolumeInfo info{
      .name = file.path().string(), .size = checked_size(file.path(), lengths), .type = type->type};
  for (int axis = 0; axis < 3 && axis < dimension; ++axis) {
    info.spacing[axis] = spacing_or_one(number(header.pixdim[axis + 1]));
  }
  // A slope of zero or NaN means that the values are not scaled.
  if (const double slope = number(header.scl_slope); std::isnormal(slope) && type->channels < 3) {
    info.slope = slope;
    info.intercept = std::isfinite(number(header.scl_inter)) ? number(header.scl_inter) : 0;
  }
  const bool is_nifti = header.magic[0] == 'n' && (header.magic[1] == '+' || header.magic[1] == 'i');
  if (is_nifti) {
    read_nifti_placement(header, number, info);
    info.is_labels = number(header.intent_code) == NIFTI_INTENT_LABEL ||
                     number(header.intent_code) == NIFTI_INTENT_NEURONAME;
  } else {
    read_analyze_placement(load<std::uint8_t>(&header.qform_code), info);
  }
  if (type->channels == 2) info.channel_names = {"real", "imaginary"};
  if (type->channels > 2) info.channel_names = color_channel_names(type->channels);

  const auto offset = static_cast<double>(number(header.vox_offset));
  if (std::isnan(offset) || offset < 0 || offset >= 0x1p53)
    throw damaged_file(file.path(), "its voxels start at {}", offset);
  Storage storage{.files = {file.path()},
                  .encoding = compressed ? Encoding::deflate : Encoding::raw,
                  .order = number.order,
                  .skipped_bytes = static_cast<Bytes>(offset),
                  .channels = type->channels,
                  .frames = checked_frames(file.path(), lengths)};
  // The fourth axis is time, and the later ones hold the components of a vector or a matrix.
  for (std::size_t axis = 1; axis < storage.frames.axes.size(); ++axis)
    storage.frames.axes[axis].kind = Stack::Kind::channel;
  if (is_nifti && header.magic[1] == '+') {
    constexpr Bytes extension_flag = 4;
    if (storage.skipped_bytes < sizeof header) storage.skipped_bytes = sizeof header + extension_flag;
  } else {
    locate_nifti_image(file, storage);
  }
  return locate_voxels(std::move(info), storage);
}

}  // namespace

SharedVolume open_nifti(const std::filesystem::path& path, const VolumeFileOptions& /*options*/) {
  const auto shared = std::make_shared<const File>(path);
  const File& file = *shared;
  const bool compressed = file.read_some(0, 2) == "\x1F\x8B";
  Stream stream = file_stream(shared, 0);
  if (compressed) stream = inflated(std::move(stream));
  std::array<std::byte, sizeof(nifti_2_header)> bytes{};
  const std::size_t count = stream->read_up_to(bytes);
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    const std::size_t size = load<std::uint32_t>(bytes.data(), order);
    if (size != sizeof(nifti_1_header) && size != sizeof(nifti_2_header)) continue;
    if (count < size) throw cut_file(file.path(), "it ends within its header");
    return size == sizeof(nifti_1_header)
               ? open_nifti_version(file, compressed, load<nifti_1_header>(bytes.data()), {order})
               : open_nifti_version(file, compressed, load<nifti_2_header>(bytes.data()), {order});
  }
  throw format_error(file.path(),
                     "is compressed with gzip, and is neither NIfTI nor MRC. Unpack it with `gunzip`.");
}

}  // namespace tandem::io
