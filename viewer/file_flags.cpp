#include "file_flags.hpp"

#include <fmt/format.h>

#include <charconv>

#include <tandem/formats/open.hpp>

namespace tandem::viewer {
namespace {

// Returns whether `flag` has its first value or its second, if it is given.
std::optional<bool> is_first_of(const App& app, const std::string& flag, std::string_view first,
                                std::string_view second) {
  const std::optional<std::string> value = app.argument(flag);
  if (!value) return std::nullopt;
  if (value != first && value != second)
    throw Error(ErrorCode::usage, flag,
                fmt::format("{} is {} or {}, not '{}'.", flag, first, second, *value));
  return value == first;
}

std::size_t index_of(const App& app, const std::string& flag, std::size_t count, std::string_view noun) {
  const std::string text = app.argument(flag).value_or("0");
  std::size_t index = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), index);
  if (failure == std::errc() && end == text.data() + text.size() && index < count) return index;
  throw Error(ErrorCode::usage, flag,
              fmt::format("'{}' has {} {}{}, so {} is {}, not '{}'.", app.argument("file").value_or(""),
                          count, noun, count == 1 ? "" : "s", flag,
                          count == 1 ? "0" : fmt::format("from 0 to {}", count - 1), text));
}

}  // namespace

Arguments volume_flags() {
  return {{"--channel", "The channel of a volume, from 0", "N"},
          {"--time", "The time step of a volume, from 0", "N"},
          {"--raw", "Read the file as bare voxels, as in 256x256x128_uint16 or 64x64x64_float32_be_skip512",
           "SIZE_TYPE"},
          {"--spacing", "The distance between voxels, in place of the file's", "X,Y,Z"},
          {"--missing", "Values that mark missing voxels, as in -9999. NaN always does", "VALUES"}};
}

Arguments point_flags() {
  return {{"--columns", "What the columns of a table or an array mean, as in id,x,y,z", "NAMES"},
          {"--decimal", "The decimal mark of a text file", "point|comma"},
          {"--xy", "Whether x and y are longitude and latitude", "degrees|lengths"}};
}

Arguments part_flags() {
  return {{"--part", "The data set, series or array to open, as the file spells it", "NAME"}};
}

Arguments joined(std::initializer_list<Arguments> lists) {
  Arguments all;
  for (const Arguments& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

void refuse_flags(const App& app, const Arguments& flags, const std::string& reason) {
  for (const AppArgument& flag : flags) {
    if (app.argument(flag.name))
      throw Error(ErrorCode::usage, flag.name, fmt::format("{} {}", flag.name, reason));
  }
}

void print_notes(std::span<const std::string> notes) {
  for (const std::string& note : notes) fmt::print(stderr, "{}\n", note);
}

OpenVolume open_volume(const App& app) {
  VolumeFileOptions options{.raw = app.argument("--raw").value_or(""),
                            .part = app.argument("--part").value_or("")};
  if (const std::optional<std::string> spacing = app.argument("--spacing"))
    options.spacing = parse_spacing(*spacing);
  if (const std::optional<std::string> missing = app.argument("--missing"))
    options.missing = parse_missing(*missing);
  const auto source = formats::open_volume(app.argument("file").value_or(""), options);
  return {source,
          {index_of(app, "--channel", source->info().channels, "channel"),
           index_of(app, "--time", source->info().times, "time step")}};
}

std::vector<std::string> notes_on(const App& app, const OpenVolume& volume) {
  const VolumeInfo& info = volume.source->info();
  std::vector<std::string> notes = info.notes;
  if (info.channels > 1 && !app.argument("--channel")) {
    notes.push_back(fmt::format("This is channel {} of 0 to {}, and --channel chooses another.",
                                volume.selection.channel, info.channels - 1));
  }
  if (info.times > 1 && !app.argument("--time"))
    notes.push_back(
        fmt::format("This is time step 0 of 0 to {}, and --time chooses another.", info.times - 1));
  return notes;
}

std::shared_ptr<const PointSource> open_points(const App& app) {
  PointFileOptions options{.columns = app.argument("--columns").value_or(""),
                           .part = app.argument("--part").value_or(""),
                           .is_geographic = is_first_of(app, "--xy", "degrees", "lengths")};
  if (const std::optional<bool> is_point = is_first_of(app, "--decimal", "point", "comma"))
    options.decimal_mark = *is_point ? '.' : ',';
  return formats::open_points(app.argument("file").value_or(""), options);
}

}  // namespace tandem::viewer
