// NRRD versions 1 to 5, with the data attached or in other files.

#include <boost/algorithm/string/split.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <set>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/text_file.hpp>
#include "readers.hpp"
#include "volumes/header_fields.hpp"

namespace tandem::io {
namespace {

struct NrrdHeader {
  HeaderFields fields;
  std::vector<std::string> listed_files;
  Bytes end = 0;
};

NrrdHeader read_nrrd_header(const File& file) {
  HeaderLines lines(file);
  // This also takes the line with the version.
  while (!lines.at_end() && trim(lines.take()).empty()) continue;
  NrrdHeader header{HeaderFields(file.path())};
  bool listing = false;
  while (!lines.at_end()) {
    const std::string_view line = trim(lines.take());
    const std::size_t colon = line.find(':');
    if (line.empty()) break;
    if (line.starts_with('#')) continue;
    if (listing) {
      header.listed_files.emplace_back(line);
    } else if (colon == std::string_view::npos) {
      if (lines.at_end()) throw cut_file(file.path(), "it ends within its header");
      throw damaged_file(file.path(), "'{}' is not a line of a NRRD header", short_excerpt(line));
    } else if (!line.substr(colon).starts_with(":=")) {
      header.fields.add(line.substr(0, colon), line.substr(colon + 1));
      listing = is_one_of(header.fields.find("data file").value_or("").substr(0, 5), "LIST|LIST ");
    }
  }
  if (!header.fields.find("data file")) header.end = lines.data_offset();
  return header;
}

// Returns one vector for each axis, or nothing where the field says "none". There may be spaces inside the
// brackets.
std::vector<std::optional<glm::dvec3>> nrrd_vectors(const HeaderFields& fields, std::string_view name) {
  std::vector<std::optional<glm::dvec3>> vectors;
  for (std::string_view rest = fields.find(name).value_or(""); !rest.empty(); rest = trim(rest)) {
    if (to_lower(rest.substr(0, 4)) == "none") {
      vectors.emplace_back();
      rest.remove_prefix(4);
      continue;
    }
    const std::size_t close = rest.find(')');
    std::optional<std::vector<double>> numbers = parse_reals(rest.substr(0, close), "(, \t");
    if (!rest.starts_with('(') || close == std::string_view::npos || !numbers)
      throw fields.bad_field(name, "is not a list of vectors");
    numbers->resize(3);
    const glm::dvec3 vector = glm::make_vec3(numbers->data());
    vectors.push_back(std::isnan(vector.x) ? std::nullopt : std::optional(vector));
    rest.remove_prefix(close + 1);
  }
  return vectors;
}

// Returns the signs that turn the file's space into right, anterior, superior.
glm::dvec3 nrrd_space_signs(const HeaderFields& fields) {
  const std::string space = to_lower(fields.find("space").value_or(""));
  if (space.starts_with("left-posterior") || space.starts_with("lps")) return {-1, -1, 1};
  if (space.starts_with("left-anterior") || space.starts_with("las") || space.starts_with("3d-left")) {
    return {-1, 1, 1};
  }
  return glm::dvec3(1);
}

// The unit of the three axes from `first_axis`, if they share one. Each unit stands in quotes.
std::string nrrd_length_unit(const HeaderFields& fields, std::size_t first_axis) {
  const std::optional<std::string_view> of_space = fields.find("space units");
  std::vector<std::string> pieces;
  boost::split(pieces, of_space.value_or(fields.find("units").value_or("")), [](char c) { return c == '"'; });
  std::set<std::string> units;
  const std::size_t first = of_space ? 0 : first_axis;
  for (std::size_t axis = first; axis < std::min(first + 3, pieces.size() / 2); ++axis)
    units.insert(pieces[2 * axis + 1]);
  return units.size() == 1 ? *units.begin() : "";
}

void read_nrrd_geometry(const HeaderFields& fields, std::size_t dimension, std::size_t first_axis,
                        VolumeInfo& info) {
  const std::vector<double> spacings = fields.numbers("spacings", dimension);
  const auto vectors = nrrd_vectors(fields, "space directions");
  if (!vectors.empty() && vectors.size() != dimension) {
    throw fields.bad_field("space directions", fmt::format("should have {} entries", dimension));
  }
  const glm::dvec3 signs = nrrd_space_signs(fields);
  glm::dmat3 steps(1);
  for (int axis = 0; axis < 3 && first_axis + axis < dimension; ++axis) {
    const std::size_t index = first_axis + axis;
    if (!vectors.empty() && vectors[index]) {
      steps[axis] = *vectors[index] * signs;
    } else if (!spacings.empty() && std::isnormal(spacings[index])) {
      steps[axis] *= spacings[index];
    }
    info.spacing[axis] = spacing_or_one(glm::length(steps[axis]));
  }
  set_directions(info, steps);
  info.length_unit = nrrd_length_unit(fields, first_axis);
  if (const auto origin = nrrd_vectors(fields, "space origin"); !origin.empty() && origin[0]) {
    info.origin = *origin[0] * signs;
  }
}

// Colours, vectors and lists may lie on the fastest axis. Its kind shows that, or else its lack of a
// direction.
bool nrrd_starts_with_channels(const HeaderFields& fields, std::span<const std::int64_t> sizes) {
  if (sizes.size() < 3) return false;
  const std::string kinds = to_lower(fields.find("kinds").value_or(""));
  if (const auto words = split_words(kinds); !words.empty() && !is_one_of(words[0], "???|none")) {
    return !is_one_of(words[0], "domain|space");
  }
  const auto vectors = nrrd_vectors(fields, "space directions");
  if (vectors.size() > 1) return !vectors[0] && vectors[1];
  return sizes.size() > 3 && sizes[0] <= 4;
}

Encoding nrrd_encoding(const std::filesystem::path& path, const HeaderFields& fields) {
  const std::string encoding = to_lower(fields.text("encoding"));
  if (encoding == "raw") return Encoding::raw;
  if (encoding == "hex") return Encoding::hex;
  if (is_one_of(encoding, "gz|gzip")) return Encoding::deflate;
  if (is_one_of(encoding, "txt|text|ascii")) return Encoding::text;
  throw format_error(path,
                     "has the encoding '{}', which Tandem does not read. Convert it: `unu save -f nrrd -e "
                     "gzip -i IN.nrrd -o OUT.nrrd`.",
                     short_excerpt(encoding));
}

Storage nrrd_storage(const File& file, const NrrdHeader& header, ScalarType type) {
  const HeaderFields& fields = header.fields;
  Storage storage{.encoding = nrrd_encoding(file.path(), fields)};
  if (size_of(type) > 1 && storage.encoding != Encoding::text) {
    const std::string order = to_lower(fields.text("endian"));
    if (!is_one_of(order, "little|big")) throw fields.bad_field("endian", "is neither little nor big");
    if (order == "big") storage.order = std::endian::big;
  }
  const std::int64_t lines = fields.integer("line skip", 0);
  const std::int64_t bytes = fields.integer("byte skip", 0);
  if (lines < 0) throw fields.bad_field("line skip", "is negative");
  if (bytes < -1) throw fields.bad_field("byte skip", "is below -1");
  storage.skipped_lines = lines;
  storage.skipped_bytes = std::max<std::int64_t>(bytes, 0);
  storage.is_tail = bytes == -1;

  const std::optional<std::string_view> data_file = fields.find("data file");
  const std::vector<std::string_view> words = split_words(data_file.value_or(""));
  DataFiles named(file.path());
  if (!data_file) {
    storage.files = {file.path()};
    storage.offset = header.end;
  } else if (!header.listed_files.empty()) {
    for (const std::string& name : header.listed_files) storage.files.push_back(named.find(name));
  } else if (words.size() >= 4 && words[0].find('%') != std::string_view::npos) {
    storage.files = named.numbered(words);
  } else {
    storage.files = {named.find(*data_file)};
  }
  return storage;
}

}  // namespace

SharedVolume open_nrrd(const std::filesystem::path& path, const VolumeFileOptions& /*options*/) {
  const File file(path);
  const NrrdHeader header = read_nrrd_header(file);
  const HeaderFields& fields = header.fields;
  const std::optional<ScalarType> type = parse_scalar_type(fields.text("type"));
  if (!type) throw fields.bad_field("type", "is not a type of number");
  const std::vector<std::int64_t> sizes = fields.sizes("sizes", "dimension");
  const std::size_t first_axis = nrrd_starts_with_channels(fields, sizes) ? 1 : 0;
  if (sizes[0] < 1) throw fields.bad_field("sizes", "leaves it without voxels");

  const auto lengths = std::span(sizes).subspan(first_axis);
  VolumeInfo info{.name = file.path().string(), .size = checked_size(file.path(), lengths), .type = *type};
  read_nrrd_geometry(fields, sizes.size(), first_axis, info);
  Storage storage = nrrd_storage(file, header, *type);
  storage.channels = first_axis == 1 ? sizes[0] : 1;
  storage.frames = checked_frames(file.path(), lengths);
  // An axis after those of space holds time steps, unless its kind names components, as "3-vector" does.
  const std::vector<std::string_view> kinds = split_words(fields.find("kinds").value_or(""));
  for (std::size_t axis = first_axis + 3; axis < std::min(kinds.size(), sizes.size()); ++axis) {
    if (!is_one_of(to_lower(kinds[axis]), "time|domain|space|list|???|none"))
      storage.frames.axes[axis - first_axis - 3].kind = Stack::Kind::channel;
  }
  return locate_voxels(std::move(info), storage);
}

}  // namespace tandem::io
