// VTK's legacy format, for data sets of structured points. Each array of numbers is a part.

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/parts.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/vtk_arrays.hpp>
#include "readers.hpp"
#include "volumes/word_cursor.hpp"

namespace tandem::io {
namespace {

struct LegacyArray {
  std::string name;
  ScalarType type = ScalarType::uint8;
  std::uint64_t components = 1;
  bool is_of_cells = false;
  bool is_scalars = false;
  Bytes begin = 0;
  Bytes end = 0;
};

std::optional<ScalarType> legacy_type(std::string name) {
  if (name == "long") return ScalarType::int64;
  if (name == "unsigned_long") return ScalarType::uint64;
  if (name == "vtkidtype") return ScalarType::int32;
  if (name.starts_with("vtktype")) name.erase(0, 7);
  std::ranges::replace(name, '_', ' ');
  return parse_scalar_type(name);
}

// VTK writes a space in a name as "%20".
std::string legacy_name(std::string name) {
  for (std::size_t at = name.find('%'); at != std::string::npos && at + 2 < name.size();
       at = name.find('%', at + 1)) {
    if (const auto code = parse_number<std::uint8_t>(std::string_view(name).substr(at + 1, 2), 16))
      name.replace(at, 3, 1, static_cast<char>(*code));
  }
  return name;
}

// Finds the grid, and where each array lies.
class LegacyVtkParser {
 public:
  explicit LegacyVtkParser(const File& file) : file_(file), cursor_(file) {
    while (cursor_.peek() >= 0 && to_lower(cursor_.take_line()).find("vtk") == std::string::npos) continue;
    cursor_.take_line();  // The title, which may be empty.
    const std::string encoding = keyword();
    if (!is_one_of(encoding, "ascii|binary")) throw unexpected(encoding);
    is_binary = encoding == "binary";
    for (std::string word = keyword(); !word.empty(); word = keyword()) read_section(word);
  }

  VtkGrid grid;
  std::vector<LegacyArray> arrays;
  bool is_binary = false;
  glm::ivec3 first{};  // The index of the grid's first point.

 private:
  std::string keyword() { return to_lower(cursor_.take_word()); }

  Error unexpected(std::string_view word) {
    if (cursor_.peek() < 0) return cut_file(file_.path(), "it ends within its header");
    return damaged_file(file_.path(), "it has '{}' where that cannot be", short_excerpt(word));
  }

  template <class T>
  T number() {
    const std::string word = cursor_.take_word();
    if (const std::optional<T> value = parse_number<T>(word)) return *value;
    throw unexpected(word);
  }
  glm::dvec3 vector() { return {number<double>(), number<double>(), number<double>()}; }

  void read_section(const std::string& word) {
    if (word == "dataset") {
      const std::string kind = keyword();
      if (kind == "structured_points") return;
      if (cursor_.peek() < 0) throw unexpected(kind);
      throw format_error(file_.path(),
                         "holds a VTK data set of the kind '{}', and Tandem reads only structured points. In "
                         "ParaView, apply Resample To Image and save it as .vti, or save its surface as PLY.",
                         short_excerpt(kind));
    }
    if (tuples_ > 0 && is_one_of(word, "dimensions|extent")) throw unexpected(word);
    if (word == "dimensions") {
      for (std::int64_t& length : grid.points) length = number<std::int64_t>();
    } else if (word == "extent") {
      for (int axis = 0; axis < 3; ++axis) {
        first[axis] = number<std::int32_t>();
        grid.points[axis] = std::int64_t{number<std::int32_t>()} - first[axis] + 1;
      }
    } else if (is_one_of(word, "spacing|aspect_ratio")) {
      grid.spacing = vector();
    } else if (word == "origin") {
      grid.origin = vector();
    } else if (word == "direction") {
      std::array<double, 9> rows{};
      for (double& value : rows) value = number<double>();
      grid.set_direction_rows(rows);
    } else if (is_one_of(word, "point_data|cell_data")) {
      is_of_cells_ = word == "cell_data";
      tuples_ = number<std::uint64_t>();
      if (const std::uint64_t count = voxel_count(grid.info_of(file_.path(), is_of_cells_).size);
          tuples_ != count)
        throw damaged_file(file_.path(), "it counts {} values for a grid of {}", tuples_, count);
    } else if (word == "field") {
      read_field();
    } else if (word == "metadata") {
      skip_metadata();
    } else {
      read_attribute(word);
    }
  }

  void read_attribute(const std::string& kind) {
    LegacyArray array{.name = cursor_.take_word(), .is_scalars = kind.ends_with("scalars")};
    // Colours are bytes in a binary file, and fractions in a text.
    const std::string color_type = is_binary ? "unsigned_char" : "float";
    if (kind == "lookup_table")
      return take_values({.components = 4}, color_type, number<std::uint64_t>(), false);
    if (is_one_of(kind, "color_scalars|texture_coordinates")) {
      array.components = number<std::uint64_t>();
    } else if (is_one_of(kind, "vectors|normals")) {
      array.components = 3;
    } else if (is_one_of(kind, "tensors|tensors6")) {
      array.components = kind == "tensors" ? 9 : 6;
    } else if (!is_one_of(kind, "scalars|global_ids|pedigree_ids")) {
      throw unexpected(kind);
    }
    const std::string type = kind == "color_scalars" ? color_type : keyword();
    if (kind == "scalars") {
      const Bytes after_type = cursor_.offset();
      array.components = parse_number<std::uint64_t>(trim(cursor_.take_line())).value_or(1);
      const Bytes next_line = cursor_.offset();
      while (is_space(static_cast<char>(cursor_.peek()))) cursor_.seek(cursor_.offset() + 1);
      // Many programs leave out the line that names a lookup table.
      if (to_lower(file_.read_some(cursor_.offset(), 12)) == "lookup_table") {
        cursor_.skip_words(2);
      } else {
        cursor_.seek(is_binary ? after_type : next_line);
      }
    }
    take_values(array, type, tuples_, true);
  }

  void read_field() {
    cursor_.take_word();
    for (auto count = number<std::uint64_t>(); count > 0; --count) {
      LegacyArray array{.name = cursor_.take_word()};
      if (array.name == "METADATA") {
        skip_metadata();
        array.name = cursor_.take_word();
      }
      if (array.name == "NULL_ARRAY") continue;
      array.components = number<std::uint64_t>();
      const auto tuples = number<std::uint64_t>();
      take_values(array, keyword(), tuples, tuples == tuples_);
    }
  }

  void skip_metadata() {
    cursor_.take_line();
    while (!trim(cursor_.take_line()).empty()) continue;
  }

  // In a binary file each string follows its length, whose two highest bits say how many bytes that has.
  void skip_strings(std::uint64_t count) {
    for (; count > 0; --count) {
      if (cursor_.peek() < 0) throw cut_file(file_.path(), "it ends within an array of strings");
      if (!is_binary) {
        cursor_.take_line();
        continue;
      }
      const std::string bytes = file_.read_some(cursor_.offset(), std::size_t{8} >> (cursor_.peek() >> 6));
      Bytes length = static_cast<unsigned char>(bytes[0]) & 0x3FU;
      for (const char byte : bytes.substr(1)) length = length << 8 | static_cast<unsigned char>(byte);
      cursor_.seek(cursor_.offset() + bytes.size() + length);
    }
  }

  // Steps over the values that follow, and keeps the array if it has numbers and `covers_grid`.
  void take_values(LegacyArray array, const std::string& type_name, std::uint64_t tuples, bool covers_grid) {
    constexpr std::size_t most_arrays = 65536;
    const std::uint64_t count = saturating_product(tuples, array.components);
    const std::optional<ScalarType> type = legacy_type(type_name);
    const bool is_text = is_one_of(type_name, "string|utf8_string");
    if (!type && !is_text && type_name != "bit") throw unexpected(type_name);
    if (is_binary || is_text) cursor_.take_line();
    if (is_text) return skip_strings(count);
    array.begin = cursor_.offset();
    const std::string what = fmt::format("the {} values of '{}'", count, short_excerpt(array.name));
    if (is_binary) {
      const Bytes size = type ? saturating_product(count, size_of(*type)) : saturating_sum(count, 7) / 8;
      file_.require(array.begin, size, what);
      cursor_.seek(array.begin + size);
    } else {
      file_.require(array.begin, count, what);
      if (!cursor_.skip_words(count)) throw cut_file(file_.path(), "it ends within {}", what);
    }
    if (!type || !covers_grid || count == 0) return;
    if (arrays.size() == most_arrays) throw over_limit(file_.path(), "more than {} arrays", most_arrays);
    array.type = *type;
    array.is_of_cells = is_of_cells_;
    array.end = cursor_.offset();
    arrays.push_back(std::move(array));
  }

  const File& file_;
  WordCursor cursor_;
  bool is_of_cells_ = false;
  std::uint64_t tuples_ = 0;
};

}  // namespace

SharedVolume open_legacy_vtk(const std::filesystem::path& path, const VolumeFileOptions& options) {
  const auto file = std::make_shared<const File>(path);
  if (byte_order_mark(file->read_some(0, 4)).size() % 3 != 0)
    throw format_error(path, "is saved as UTF-16, which VTK does not allow. Save it as UTF-8.");
  LegacyVtkParser parsed(*file);
  if (parsed.arrays.empty())
    throw format_error(path, "has no array of numbers on its grid. It may be cut short; export it again.");
  std::vector<std::string> names(parsed.arrays.size());
  std::ranges::transform(parsed.arrays, names.begin(), legacy_name, &LegacyArray::name);
  const std::size_t scalars =
      std::ranges::find(parsed.arrays, true, &LegacyArray::is_scalars) - parsed.arrays.begin();
  const PartChoice choice = choose_part(path, distinct_names(names), options.part, scalars % names.size());
  const LegacyArray& array = parsed.arrays[choice.index];

  parsed.grid.origin += parsed.grid.directions * (glm::dvec3(parsed.first) * parsed.grid.spacing);
  VolumeInfo info = parsed.grid.info_of(path, array.is_of_cells);
  info.type = array.type;
  choice.record_in(info);
  VoxelLayout layout{.interleaved = array.components, .offset = array.begin};
  if (parsed.is_binary) {
    layout.order = std::endian::big;
    layout.file = file;
  }
  layout.open = [=] { return parsed_numbers(file_stream(file, array.begin, array.end), array.type); };
  return open_stored_volume(std::move(info), {.files = {VolumeIdentity::File(path)}}, std::move(layout));
}

}  // namespace tandem::io
