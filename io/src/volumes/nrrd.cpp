// NRRD versions 1 to 5, with the data attached or in other files.

#include <boost/algorithm/string/split.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/text_file.hpp>
#include <tandem/io/detail/units.hpp>
#include "readers.hpp"
#include "volumes/header_fields.hpp"
#include "volumes/mixed_axes.hpp"

namespace tandem::io {
namespace {

struct NrrdHeader {
  HeaderFields fields;
  std::vector<std::string> listed_files;
  std::map<std::string, std::string> pairs;  // The lines of the form "key:=value".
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
    } else if (line.substr(colon).starts_with(":=")) {
      header.pairs.emplace(line.substr(0, colon), line.substr(colon + 2));
    } else {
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

// The texts of a field that has each in quotes. The result has at least `count`.
std::vector<std::string> nrrd_texts(const HeaderFields& fields, std::string_view name, std::size_t count) {
  std::vector<std::string> pieces;
  boost::split(pieces, fields.find(name).value_or(""), [](char c) { return c == '"'; });
  std::vector<std::string> texts(std::max(count, pieces.size() / 2));
  for (std::size_t i = 0; i < pieces.size() / 2; ++i) texts[i] = pieces[2 * i + 1];
  return texts;
}

// `space` has the places of x, y and z among the file's axes, as far as it has them.
void read_nrrd_geometry(const HeaderFields& fields, std::size_t dimension, std::span<const std::size_t> space,
                        VolumeInfo& info) {
  const std::vector<double> spacings = fields.numbers("spacings", dimension);
  const auto vectors = nrrd_vectors(fields, "space directions");
  const std::string space_name = to_lower(fields.find("space").value_or(""));
  info.is_anatomical = !vectors.empty() && (space_name.find("-superior") != std::string::npos ||
                                            is_one_of(space_name, "ras|las|lps|rast|last|lpst"));
  // The units of space belong to the components of vectors, and not to the file's axes.
  const std::vector<std::string> space_units = nrrd_texts(fields, "space units", 3);
  set_length_units(info, {space_units[0], space_units[1], space_units[2]});
  const glm::dvec3 to_world = nrrd_space_signs(fields) * info.spacing;
  const std::vector<std::string> units = nrrd_texts(fields, "units", dimension);
  std::array<std::string, 3> axis_units;
  glm::dmat3 steps(1);
  for (int axis = 0; axis < std::ssize(space); ++axis) {
    const std::size_t index = space[axis];
    axis_units[axis] = units[index];
    if (!vectors.empty() && vectors[index]) {
      steps[axis] = *vectors[index] * to_world;
    } else if (!spacings.empty() && std::isnormal(spacings[index])) {
      steps[axis] *= spacings[index] * info.spacing[axis];
    }
  }
  if (space.size() == 2) steps[2] = glm::normalize(glm::cross(steps[0], steps[1]));
  set_steps(info, steps);
  if (!fields.find("space units")) set_length_units(info, axis_units);
  if (const auto origin = nrrd_vectors(fields, "space origin"); !origin.empty() && origin[0]) {
    info.origin = *origin[0] * to_world;
  }
}

struct NrrdAxes {
  std::vector<std::size_t> space;
  OtherAxes others;
};

// An axis is one of space if its kind says so, or else if it has a direction. Where neither tells, a short
// first axis of four or more holds colours or vectors.
NrrdAxes sort_nrrd_axes(const HeaderFields& fields, std::span<const std::int64_t> sizes, VolumeInfo& info) {
  const std::string all_kinds = to_lower(fields.find("kinds").value_or(""));
  std::vector<std::string_view> kinds = split_words(all_kinds);
  kinds.resize(sizes.size(), "none");
  const auto vectors = nrrd_vectors(fields, "space directions");
  if (!vectors.empty() && vectors.size() != sizes.size())
    throw fields.bad_field("space directions", fmt::format("should have {} entries", sizes.size()));
  const bool has_directions =
      std::ranges::any_of(vectors, [](const auto& vector) { return vector.has_value(); });
  NrrdAxes axes;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    const bool is_vague = is_one_of(kinds[axis], "???|none");
    bool is_space = is_one_of(kinds[axis], "domain|space");
    if (is_vague) is_space = axis > 0 || sizes.size() < 4 || sizes[0] > 4;
    if (has_directions && (is_vague || (kinds[axis] == "domain" && sizes.size() > 3)))
      is_space = vectors[axis].has_value();
    if (is_space && axes.space.size() < 3) {
      axes.space.push_back(axis);
      continue;
    }
    if (sizes[axis] < 1) throw fields.bad_field("sizes", "leaves it without voxels");
    // A list is one of channels if it comes before space, and one of time steps otherwise.
    const bool is_time = kinds[axis] == "time" ||
                         (!axes.space.empty() && (is_vague || is_one_of(kinds[axis], "list|domain|space")));
    axes.others[axes.space.size()].axes.push_back(
        {is_time ? Stack::Kind::time : Stack::Kind::channel, static_cast<std::uint64_t>(sizes[axis])});
    if (is_one_of(kinds[axis], "rgb-color|rgba-color")) info.channel_names = color_channel_names(sizes[axis]);
  }
  // What follows the last axis of space is whole frames, however few such axes there are.
  if (!axes.space.empty()) std::swap(axes.others[axes.space.size()], axes.others[3]);
  return axes;
}

// 3D Slicer names the segments of a segmentation, and the value that each has.
void read_nrrd_labels(const std::map<std::string, std::string>& pairs, bool has_layers, VolumeInfo& info) {
  for (int segment = 0; pairs.contains(fmt::format("Segment{}_Name", segment)); ++segment) {
    info.is_labels = true;
    const auto value = pairs.find(fmt::format("Segment{}_LabelValue", segment));
    // In another layer, the same value is another segment.
    if (value == pairs.end() || has_layers) continue;
    if (const auto number = parse_number<std::int64_t>(value->second))
      info.label_names[*number] = pairs.at(fmt::format("Segment{}_Name", segment));
  }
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
    storage.files = named.numbered(words[0], {parse_number<std::int64_t>(words[1]).value_or(-1),
                                              parse_number<std::int64_t>(words[2]).value_or(-1),
                                              parse_number<std::int64_t>(words[3]).value_or(0)});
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
  VolumeInfo info{.name = file.path().string(), .type = *type};
  const NrrdAxes axes = sort_nrrd_axes(fields, sizes, info);
  std::vector<std::int64_t> lengths(axes.space.size());
  std::ranges::transform(axes.space, lengths.begin(), [&](std::size_t axis) { return sizes[axis]; });
  info.size = checked_size(file.path(), lengths);
  read_nrrd_geometry(fields, sizes.size(), axes.space, info);
  read_nrrd_labels(header.pairs, sizes.size() > axes.space.size(), info);
  info.value_unit = fields.find("sample units").value_or("");
  std::erase(info.value_unit, '"');
  return locate_mixed_axes(std::move(info), nrrd_storage(file, header, *type), axes.others);
}

}  // namespace tandem::io
