// The TIFF files of microscopes that keep their axes in private tags.

#include "volumes/tiff_dialects.hpp"

#include <cmath>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/units.hpp>

namespace tandem::io {
namespace {

enum PrivateTiffTag : std::uint16_t {
  metamorph_settings_tag = 33628,
  metamorph_planes_tag = 33629,
  fluoview_tag = 34361,
  lsm_tag = 34412,
  micro_manager_tag = 51123,
};

// A structure that a private tag points to. All these programs write theirs in little-endian order.
struct TagRecord {
  const File& file;
  Bytes start;

  std::string bytes(Bytes offset, Bytes size) const {
    file.require(start + offset, size, "the microscope's tags");
    return file.read_some(start + offset, size);
  }
  template <class T>
  T number(Bytes offset) const {
    return load<T>(bytes(offset, sizeof(T)).data(), std::endian::little);
  }
  std::uint64_t length(Bytes offset) const { return std::max(number<std::int32_t>(offset), 1); }
  double fraction(Bytes offset) const {
    const auto below = number<std::uint32_t>(offset + 4);
    return below == 0 ? 0 : number<std::int32_t>(offset) / static_cast<double>(below);
  }
  std::string text(Bytes offset, Bytes size) const {
    const std::string padded = bytes(offset, size);
    const std::string word(trim(padded.c_str()));
    // This is the micro sign of Windows-1252.
    return word.starts_with('\xB5') ? "\u00B5" + word.substr(1) : word;
  }
};

Error unread_dialect(const File& file, std::string_view what) {
  return format_error(
      file.path(),
      "is {}, which Tandem does not read. Convert it with Bio-Formats: `bfconvert IN OUT.ome.tif`.", what);
}

// A pixel's samples are its channels, and z counts faster than time.
TiffDescription from_lsm(const TagRecord& record, const TiffPage& page) {
  enum Field : Bytes {
    size = 4,
    slices = 16,
    times = 24,
    voxel = 40,
    scan = 88,
    positions = 264,
    tiles = 268
  };
  record.file.require(record.start, record.length(size), "the microscope's tags");
  const auto scan_type = record.number<std::uint16_t>(scan);
  if (scan_type != 0 && scan_type != 3 && scan_type != 6)
    throw unread_dialect(record.file, "a Zeiss LSM scan of lines or upright planes");
  if (record.length(size) >= tiles + 4 && record.length(positions) * record.length(tiles) > 1)
    throw unread_dialect(record.file, "a Zeiss LSM file of several positions or tiles");
  // Zeiss gives the unpacked sizes of compressed strips, and lets offsets wrap around at 4 GiB.
  if (page.is_compressed || record.file.size() > 4 * gib)
    throw unread_dialect(record.file, "a Zeiss LSM file that is compressed or larger than 4 GiB");
  TiffDescription stack{
      .planes = {{{Stack::Kind::z, record.length(slices)}, {Stack::Kind::time, record.length(times)}}},
      .may_have_thumbnails = true};
  constexpr double micrometre = 1e-6;
  for (int axis = 0; axis < 3; ++axis)
    stack.info.spacing[axis] =
        spacing_or_one(record.number<double>(voxel + axis * sizeof(double)) / micrometre);
  stack.info.length_unit = "\u00B5m";
  return stack;
}

// The header has room for ten axes, the fastest first.
TiffDescription from_fluoview(const TagRecord& header) {
  enum Field : Bytes { name = 0, size = 16, step = 28, unit = 36, axis_size = 100, first_axis = 284 };
  TiffDescription stack;
  std::array<std::string, 3> units;
  for (Bytes i = 0; i < 10; ++i) {
    const TagRecord axis{header.file, header.start + first_axis + i * axis_size};
    const std::string label = to_lower(axis.text(name, size - name));
    if (i >= 2 && axis.length(size) == 1) continue;
    if (label == (i == 0 ? "x" : i == 1 ? "y" : "z")) {
      const int along = static_cast<int>(std::min<Bytes>(i, 2));
      stack.info.spacing[along] = spacing_or_one(std::abs(axis.number<double>(step)));
      units[along] = axis.text(unit, axis_size - unit);
      if (i >= 2) stack.planes.axes.push_back({Stack::Kind::z, axis.length(size)});
    } else if (i >= 2 && is_one_of(label, "t|time|ch|wavelength")) {
      stack.planes.axes.push_back(
          {label[0] == 't' ? Stack::Kind::time : Stack::Kind::channel, axis.length(size)});
    } else {
      throw unread_dialect(header.file, fmt::format("a FluoView scan along '{}'", short_excerpt(label)));
    }
  }
  stack.info.size = glm::ivec3(2);
  set_length_units(stack.info, units);
  return stack;
}

// Each setting is a key, and then a number or the offset of a longer value.
void read_metamorph_calibration(const File& file, const TiffTag& settings, double z_step, VolumeInfo& info) {
  enum Key : std::uint32_t { is_calibrated = 3, x_step, y_step, unit };
  std::map<std::uint32_t, std::uint32_t> values;
  constexpr std::uint64_t most_settings = 4096;
  for (Bytes i = 0; i < std::min(settings.count, most_settings); ++i) {
    const TagRecord setting{file, settings.offset + 8 * i};
    values.emplace(setting.number<std::uint32_t>(0), setting.number<std::uint32_t>(4));
  }
  if (values[is_calibrated] == 0 || values[x_step] == 0 || values[y_step] == 0 || values[unit] == 0) return;
  const TagRecord whole{file, 0};
  info.spacing = {spacing_or_one(whole.fraction(values[x_step])),
                  spacing_or_one(whole.fraction(values[y_step])), spacing_or_one(z_step)};
  info.length_unit = whole.text(Bytes{values[unit]} + 4, std::min<Bytes>(whole.length(values[unit]), 64));
}

// An STK file has one page, and the other planes follow its pixels. Their tag starts with the step in z.
TiffDescription from_metamorph(const TiffFile& file, const TiffTag& planes, const TiffPage& page) {
  if (planes.count > 1 && page.is_compressed)
    throw unread_dialect(file.file(), "a compressed MetaMorph stack");
  const double z_step = std::abs(TagRecord{file.file(), planes.offset}.fraction(0));
  const std::uint64_t count = std::max<std::uint64_t>(planes.count, 1);
  TiffDescription stack{.planes = {{{z_step > 0 ? Stack::Kind::z : Stack::Kind::time, count}}},
                        .run_length = count};
  if (z_step == 0 && count > 1)
    stack.info.notes.emplace_back(
        "The file gives no distance between its planes, so they are taken for time steps.");
  if (const std::optional<TiffTag> settings = file.find_tag(metamorph_settings_tag))
    read_metamorph_calibration(file.file(), *settings, z_step, stack.info);
  return stack;
}

// These programs write their pages in the order of acquisition, whether they are slices, channels or times.
void refuse_unordered_pages(const TiffFile& file, const TiffPage& page) {
  const bool is_scanimage = page.software.starts_with("SI.") || page.description.starts_with("state.") ||
                            page.description.find("scanimage.SI") != std::string::npos;
  if (is_scanimage || file.find_tag(micro_manager_tag)) {
    throw format_error(
        file.file().path(),
        "was written by {}, whose order of slices, channels and time steps Tandem does not read. "
        "In Fiji, give it with \"Stack to Hyperstack\", and save a new TIFF.",
        is_scanimage ? "ScanImage" : "Micro-Manager without OME-XML");
  }
  if (page.software.starts_with("PerkinElmer-QPI")) throw unread_dialect(file.file(), "a QPTIFF slide");
}

}  // namespace

std::optional<TiffDescription> describe_dialect(const TiffFile& file) {
  const TiffPage page = file.current_page();
  // A file that has been converted may still have the tags of its origin.
  if (page.description.starts_with("ImageJ=") ||
      page.description.find("openmicroscopy.org") != std::string::npos)
    return std::nullopt;
  if (const auto tag = file.find_tag(lsm_tag)) return from_lsm({file.file(), tag->offset}, page);
  if (const auto tag = file.find_tag(fluoview_tag)) return from_fluoview({file.file(), tag->offset});
  const std::optional<TiffTag> planes = file.find_tag(metamorph_planes_tag);
  if (file.is_at_last_page())
    return planes ? std::optional(from_metamorph(file, *planes, page)) : std::nullopt;
  refuse_unordered_pages(file, page);
  if (!planes && page.software != "MetaSeries") return std::nullopt;
  return TiffDescription{
      .info = {.notes = {"MetaMorph's pages may be slices or time steps. They are taken as "
                         "slices, and their spacing is not read."}}};
}

}  // namespace tandem::io
