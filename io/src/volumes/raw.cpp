// Bare voxels, described by the file's name or by the user.

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>
#include <tandem/io/detail/text.hpp>
#include "readers.hpp"

namespace tandem::io {
namespace {

struct RawDescription {
  std::vector<std::int64_t> lengths;
  std::optional<ScalarType> type;
  std::endian order = std::endian::little;
  Bytes skipped_bytes = 0;
};

// Reads "256x256x128", where letters may come first, as in "skull256x256x128".
std::vector<std::int64_t> raw_lengths(std::string_view word) {
  std::vector<std::int64_t> lengths;
  for (const std::string_view part :
       split(word.substr(std::min(word.find_first_of("0123456789"), word.size())), "x")) {
    const std::optional<std::int64_t> length = parse_number<std::int64_t>(part);
    if (!length) return {};
    lengths.push_back(*length);
  }
  return lengths.size() == 3 ? lengths : std::vector<std::int64_t>{};
}

// Reads the words of `text` that it understands, and returns whether it understood all of them.
bool read_raw_description(std::string_view text, RawDescription& description) {
  const std::string lower = to_lower(text);
  bool understood = true;
  for (const std::string_view word : split(lower, "_-., :")) {
    const std::int64_t skip =
        word.starts_with("skip") ? parse_number<std::int64_t>(word.substr(4)).value_or(-1) : -1;
    if (std::vector<std::int64_t> lengths = raw_lengths(word); !lengths.empty()) {
      description.lengths = std::move(lengths);
    } else if (const std::optional<ScalarType> type = parse_scalar_type(word)) {
      description.type = type;
    } else if (is_one_of(word, "be|le|bigendian|littleendian")) {
      description.order = word.starts_with('b') ? std::endian::big : std::endian::little;
    } else if (skip >= 0) {
      description.skipped_bytes = skip;
    } else {
      understood = false;
    }
  }
  return understood;
}

}  // namespace

SharedVolume open_raw(const std::filesystem::path& path, std::string_view description) {
  const File file(path);
  RawDescription raw;
  read_raw_description(file.path().filename().string(), raw);
  if (!read_raw_description(description, raw) ||
      (!description.empty() && (raw.lengths.empty() || std::ranges::min(raw.lengths) < 1))) {
    throw make_error(ErrorCode::usage, "--raw",
                     "--raw '{}' does not describe a volume. Write its size and type, as in "
                     "256x256x128_uint16, and add _be for big-endian or _skip512 to step over a header.",
                     description);
  }
  if (raw.lengths.empty()) return nullptr;

  const glm::ivec3 size = checked_size(file.path(), raw.lengths);
  const bool compressed = lower_extension(file.path()) == ".gz";
  std::vector<std::string> notes;
  if (!raw.type && file.size() == voxel_count(size) + raw.skipped_bytes) {
    raw.type = ScalarType::uint8;
    notes.emplace_back(
        "The file names no type. It has one byte a voxel, so it is taken as uint8, and --raw gives another.");
  }
  if (!raw.type) {
    throw format_error(file.path(),
                       "does not say what type its voxels have. Pass it, as in --raw {}x{}x{}_uint16.",
                       size.x, size.y, size.z);
  }
  // Bare voxels have no header, so the file's size is the only thing that can show a wrong description.
  const Bytes expected = saturating_sum(voxel_count(size) * size_of(*raw.type), raw.skipped_bytes);
  if (!compressed && file.size() > expected) {
    throw format_error(file.path(),
                       "has {} bytes, but {}x{}x{} voxels of type {} account for {}. Correct the size or "
                       "type with --raw, or add _skip{} to it for a header.",
                       file.size(), size.x, size.y, size.z, to_string(*raw.type), expected,
                       file.size() - expected + raw.skipped_bytes);
  }
  return locate_voxels(
      {.name = file.path().string(), .size = size, .type = *raw.type, .notes = std::move(notes)},
      {.files = {file.path()},
       .encoding = compressed ? Encoding::deflate : Encoding::raw,
       .order = raw.order,
       .skipped_bytes = raw.skipped_bytes,
       .refuses_excess = true});
}

}  // namespace tandem::io
