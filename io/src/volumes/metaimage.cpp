// MetaImage: .mha with its data, and .mhd with its data in other files.

#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/text_file.hpp>
#include "readers.hpp"
#include "volumes/header_fields.hpp"

namespace tandem::io {
namespace {

// Returns the first of these names that the header uses, or the last if it uses none.
std::string_view meta_name(const HeaderFields& fields, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (fields.find(name)) return name;
  }
  return *std::prev(names.end());
}

bool meta_flag(const HeaderFields& fields, std::string_view name, bool absent) {
  const std::optional<std::string_view> value = fields.find(name);
  return value ? is_one_of(to_lower(*value), "true|t|1") : absent;
}

ScalarType meta_type(const HeaderFields& fields) {
  std::string name = to_lower(fields.text("ElementType"));
  if (name.starts_with("met_")) name.erase(0, 4);
  if (name.ends_with("_array")) name.erase(name.size() - 6);
  std::erase(name, '_');
  // MET_LONG has 32 bits on every platform.
  if (name == "long") return ScalarType::int32;
  if (name == "ulong") return ScalarType::uint32;
  if (const std::optional<ScalarType> type = parse_scalar_type(name)) return *type;
  throw fields.bad_field("ElementType", "is not a type of number");
}

void read_meta_geometry(const HeaderFields& fields, std::size_t dimension, VolumeInfo& info) {
  const auto spacing = fields.numbers(meta_name(fields, {"ElementSpacing", "ElementSize"}), dimension);
  const auto origin = fields.numbers(meta_name(fields, {"Offset", "Position", "Origin"}), dimension);
  const auto matrix = fields.numbers(meta_name(fields, {"TransformMatrix", "Rotation", "Orientation"}),
                                     dimension * dimension);
  place_as_itk_does(info, dimension, spacing, origin, matrix);
  if (const auto unit = fields.find("DistanceUnits"); unit && unit != "?") info.length_unit = *unit;
}

// Up to three numbers follow a pattern: the first, the last and the step. Without them the files count from
// 1, and there is one for each place along the last axis.
std::vector<std::filesystem::path> meta_series(DataFiles& named, std::string_view pattern,
                                               std::span<const std::int64_t> sizes) {
  std::vector<std::int64_t> numbers;
  while (numbers.size() < 3) {
    const std::size_t gap = pattern.find_last_of(" \t");
    const std::optional<std::int32_t> number = parse_number<std::int32_t>(pattern.substr(gap + 1));
    if (gap == std::string_view::npos || !number) break;
    numbers.insert(numbers.begin(), *number);
    pattern = trim(pattern.substr(0, gap));
  }
  const std::int64_t count =
      std::clamp<std::int64_t>(sizes.back(), 1, std::numeric_limits<std::int32_t>::max());
  DataFiles::NumberSeries series{.first = numbers.empty() ? 1 : numbers[0]};
  series.last = numbers.size() > 1 ? numbers[1] : series.first + count - 1;
  // A range that is given without a step is shared evenly among the files.
  const std::int64_t span = series.last - series.first;
  series.step = numbers.size() > 2 ? numbers[2] : (span < 0 ? -1 : 1) * ((std::abs(span) + 1) / count);
  if (numbers.size() == 2 && count > 1 && span % (count - 1) == 0) series.step = span / (count - 1);
  if (numbers.size() == 2 && series.step == 0) series.step = 1;
  // A series may name more slices than the volume has.
  if (sizes.size() == 3 && series.step != 0 && span / series.step >= count)
    series.last = series.first + (count - 1) * series.step;
  return named.numbered(pattern, series);
}

// `rest` is what follows the ElementDataFile line.
Storage meta_storage(const File& file, const HeaderFields& fields, HeaderLines& rest) {
  Storage storage;
  if (meta_flag(fields, "CompressedData", false)) storage.encoding = Encoding::deflate;
  if (!meta_flag(fields, "BinaryData", true)) storage.encoding = Encoding::text;
  if (meta_flag(fields, meta_name(fields, {"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}), false)) {
    storage.order = std::endian::big;
  }
  const std::int64_t header_size = fields.integer("HeaderSize", 0);
  if (header_size < -1) throw fields.bad_field("HeaderSize", "is below -1");
  storage.is_tail = header_size == -1;
  storage.offset = std::max<std::int64_t>(header_size, 0);
  const std::int64_t channels = fields.integer("ElementNumberOfChannels", 1);
  if (channels < 1) throw fields.bad_field("ElementNumberOfChannels", "is not positive");
  storage.channels = channels;

  const std::string_view data_file = fields.text("ElementDataFile");
  const std::vector<std::string_view> words = split_words(data_file);
  if (words.empty()) throw fields.bad_field("ElementDataFile", "names no file");
  DataFiles named(file.path());
  if (to_lower(data_file) == "local") {
    storage.files = {file.path()};
    storage.offset = std::max(storage.offset, rest.data_offset());
  } else if (to_lower(words[0]) == "list") {
    while (!rest.at_end()) {
      const std::string_view name = trim(rest.take());
      if (!name.empty()) storage.files.push_back(named.find(name));
    }
  } else if (data_file.find('%') != std::string_view::npos && !named.look_for(data_file)) {
    storage.files = meta_series(named, data_file, fields.sizes("DimSize", "NDims"));
  } else {
    storage.files = {named.find(data_file)};
  }
  return storage;
}

}  // namespace

SharedVolume open_metaimage(const std::filesystem::path& path, const VolumeFileOptions& /*options*/) {
  const File file(path);
  HeaderLines lines(file);
  HeaderFields fields(file.path());
  while (!lines.at_end() && !fields.find("ElementDataFile")) {
    const std::string_view line = trim(lines.take());
    const std::size_t equals = line.find('=');
    if (equals != std::string_view::npos && !line.starts_with('#')) {
      fields.add(line.substr(0, equals), line.substr(equals + 1));
    }
  }
  const std::vector<std::int64_t> sizes = fields.sizes("DimSize", "NDims");
  VolumeInfo info{
      .name = file.path().string(), .size = checked_size(file.path(), sizes), .type = meta_type(fields)};
  read_meta_geometry(fields, sizes.size(), info);
  Storage storage = meta_storage(file, fields, lines);
  storage.frames = checked_frames(file.path(), sizes);
  return locate_voxels(std::move(info), storage);
}

}  // namespace tandem::io
