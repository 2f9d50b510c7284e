#include "output/checkpoint_file.hpp"

#include <fmt/ranges.h>
#include <xxhash.h>

#include <bit>
#include <nlohmann/json.hpp>
#include <ranges>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/replacement.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>

namespace tandem::engine {
namespace {

static_assert(std::endian::native == std::endian::little, "a checkpoint's numbers are little-endian");

constexpr std::uint64_t checkpoint_version = 1;
constexpr Bytes number_bytes = sizeof(std::uint64_t);
constexpr Bytes header_offset = checkpoint_signature.size() + 2 * number_bytes;

std::string number_as_bytes(std::uint64_t number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::uint64_t number_at(const io::File& file, Bytes offset) {
  std::uint64_t number = 0;
  file.read(offset, std::as_writable_bytes(std::span(&number, 1)));
  return number;
}

/// The checksum of an array. Its seed ties it to one place in one file.
class ArrayChecksum {
 public:
  ArrayChecksum(std::uint64_t header_checksum, Bytes offset) {
    XXH3_64bits_reset_withSeed(state_.get(), header_checksum + offset);
  }
  void add(std::span<const std::byte> piece) { XXH3_64bits_update(state_.get(), piece.data(), piece.size()); }
  std::uint64_t value() const { return XXH3_64bits_digest(state_.get()); }

 private:
  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(), XXH3_freeState};
};

// Such as "64x64 of 4 float32". Files hold this text, so it never changes.
std::string description_of(const Storable& data) {
  const auto [kind, scalar_bytes, bytes] = data.element;
  const std::string shape = fmt::to_string(fmt::join(data.shape | std::views::reverse, "x"));
  if (scalar_bytes == 0) return fmt::format("{} of {} bytes", shape, bytes);
  const std::string_view family = kind == ScalarKind::floating         ? "float"
                                  : kind == ScalarKind::signed_integer ? "int"
                                                                       : "uint";
  return fmt::format("{} of {} {}{}", shape, bytes / scalar_bytes, family, 8 * scalar_bytes);
}

std::string header_of(const RunState& state, const NamedArrays& arrays) {
  using nlohmann::json;
  json header{{"time", state.time},
              {"parameters", state.parameters},
              {"series", json::array()},
              {"arrays", json::array()}};
  for (const SavedSeries& series : state.series) {
    json points = json::array();
    for (const PlotPoint& point : series.points)
      points.push_back({point.x, point.y, point.low, point.high, point.is_finite});
    header["series"].push_back({{"plot", series.plot},
                                {"name", series.name},
                                {"history", series.history},
                                {"over_time", series.is_over_time},
                                {"points", std::move(points)}});
  }
  for (const auto& [name, data] : arrays)
    header["arrays"].push_back({{"name", name}, {"holds", description_of(data)}, {"bytes", data.bytes()}});
  std::string bytes;
  json::to_cbor(header, bytes);
  return bytes;
}

}  // namespace

void write_checkpoint(const std::filesystem::path& path, const RunState& state, const NamedArrays& arrays) {
  PendingFile file(path);
  // A save that was killed has left its unfinished file behind, which may be large.
  TemporaryFile::remove_abandoned(final_target(path).parent_path());
  const std::string header = header_of(state, arrays);
  const std::uint64_t header_checksum = XXH3_64bits(header.data(), header.size());
  file.append(fmt::format("{}{}{}{}{}", checkpoint_signature, number_as_bytes(checkpoint_version),
                          number_as_bytes(header.size()), header, number_as_bytes(header_checksum)));
  Bytes start = header_offset + header.size() + number_bytes;
  for (const Storable& data : arrays | std::views::values) {
    ArrayChecksum checksum(header_checksum, start);
    data.for_each_piece([&](Bytes offset, std::span<std::byte> piece) {
      data.read(offset, piece);
      checksum.add(piece);
      file.append({reinterpret_cast<const char*>(piece.data()), piece.size()});
    });
    file.append(number_as_bytes(checksum.value()));
    start += data.bytes() + number_bytes;
  }
  file.sync();
  file.commit();
}

CheckpointFile::CheckpointFile(const std::filesystem::path& path) : file_(path) {
  if (file_.read_some(0, checkpoint_signature.size()) != checkpoint_signature)
    throw io::format_error(path, "is no checkpoint of Tandem's. Check the name.");
  if (const std::uint64_t version = number_at(file_, checkpoint_signature.size());
      version != checkpoint_version) {
    throw io::format_error(path,
                           "is a checkpoint of version {}, and this Tandem reads version {}. It is damaged, "
                           "or needs a later Tandem.",
                           version, checkpoint_version);
  }
  const Bytes size = number_at(file_, header_offset - number_bytes);
  file_.require(header_offset, io::saturating_sum(size, number_bytes), "its header");
  const std::string header = file_.read_some(header_offset, size);
  header_checksum_ = number_at(file_, header_offset + size);
  if (XXH3_64bits(header.data(), header.size()) != header_checksum_)
    throw io::format_error(path, "is damaged: its header fails its checksum. Use another copy.");
  try {
    read_header(header, header_offset + size + number_bytes);
  } catch (const nlohmann::json::exception& error) {
    throw io::format_error(path, "is damaged: its header makes no sense ({}). Use another copy.",
                           excerpt(error.what()));
  }
}

void CheckpointFile::read_header(const std::string& header, Bytes offset) {
  const auto fields = nlohmann::json::from_cbor(header);
  fields.at("time").get_to(state_.time);
  fields.at("parameters").get_to(state_.parameters);
  for (const nlohmann::json& saved : fields.at("series")) {
    SavedSeries& series = state_.series.emplace_back();
    saved.at("plot").get_to(series.plot);
    saved.at("name").get_to(series.name);
    saved.at("history").get_to(series.history);
    saved.at("over_time").get_to(series.is_over_time);
    for (const nlohmann::json& numbers : saved.at("points")) {
      PlotPoint& point = series.points.emplace_back(numbers.at(0).get<double>(), numbers.at(1).get<double>());
      numbers.at(2).get_to(point.low);
      numbers.at(3).get_to(point.high);
      numbers.at(4).get_to(point.is_finite);
    }
  }
  for (const nlohmann::json& array : fields.at("arrays")) {
    const auto bytes = array.at("bytes").get<Bytes>();
    file_.require(offset, io::saturating_sum(bytes, number_bytes), "one of its arrays");
    arrays_[array.at("name").get<std::string>()] = {array.at("holds").get<std::string>(), offset, bytes};
    offset += bytes + number_bytes;
  }
}

void CheckpointFile::verify(const std::string& name, const Storable& data) const {
  const auto found = arrays_.find(name);
  if (found == arrays_.end()) {
    throw io::format_error(file_.path(), "has no '{}'. It has: {}.", name,
                           excerpt(fmt::to_string(fmt::join(arrays_ | std::views::keys, ", "))));
  }
  const Stored& stored = found->second;
  if (stored.description != description_of(data) || stored.bytes != data.bytes()) {
    throw io::format_error(
        file_.path(), "has '{}' as {}, and this run has it as {}. Run with the sizes that it was saved with.",
        name, excerpt(stored.description), description_of(data));
  }
  ArrayChecksum checksum(header_checksum_, stored.offset);
  data.for_each_piece([&](Bytes offset, std::span<std::byte> piece) {
    file_.read(stored.offset + offset, piece);
    checksum.add(piece);
  });
  if (checksum.value() != number_at(file_, stored.offset + stored.bytes))
    throw io::format_error(file_.path(), "is damaged: '{}' fails its checksum. Use another copy.", name);
}

void CheckpointFile::read(const std::string& name, const Storable& data) const {
  data.for_each_piece([&](Bytes offset, std::span<std::byte> piece) {
    file_.read(arrays_.at(name).offset + offset, piece);
    data.write(offset, piece);
  });
}

}  // namespace tandem::engine
