#include "output/output_kind.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include <tandem/core/detail/replacement.hpp>
#include <tandem/core/detail/text.hpp>
#include <tandem/core/error.hpp>
#include <tandem/io/detail/npy_array.hpp>

#include "output/checkpoint_file.hpp"
#include "output/plots_csv.hpp"

namespace tandem::engine {
namespace {

bool starts_a_video(std::string_view start) {
  constexpr std::string_view matroska = "\x1A\x45\xDF\xA3";
  return start.find("ftyp") == 4 || start.starts_with(matroska) || start.starts_with("GIF8");
}

/// Removes white space and numbers from JSON, so that its keys can be compared.
std::string json_outline(std::string text) {
  std::erase_if(text,
                [](char c) { return std::string_view(" \t\r\n0123456789.").find(c) != std::string::npos; });
  return text;
}

bool starts_a_trace_of_uses(std::string_view start) {
  while (!start.empty()) {
    const std::string_view line = start.substr(0, start.find('\n'));
    start.remove_prefix(std::min(line.size() + 1, start.size()));
    const std::vector<std::string_view> words = split_words(line.substr(0, line.find('#')));
    if (words.empty()) continue;
    const bool ends_in_size = words.back().front() >= '0' && words.back().front() <= '9';
    return ends_in_size &&
           ((words[0] == "budget" && words.size() == 2) || (words[0] == "buffer" && words.size() == 3));
  }
  return false;
}

/// A file counts as a placeholder if it has the extension of a picture or video, but is too short to be one.
bool is_placeholder(const std::filesystem::path& path, std::string_view start) {
  constexpr std::size_t shortest_picture = 32;
  constexpr std::array<std::string_view, 6> extensions{".png", ".mp4", ".mov", ".mkv", ".webm", ".gif"};
  return start.size() < shortest_picture &&
         std::ranges::count(extensions, to_lower(final_target(path).extension().string())) != 0;
}

Error other_kind_error(const std::filesystem::path& path, std::string_view kind) {
  return {ErrorCode::usage, path.string(),
          fmt::format(
              "writing '{}' would replace a file that is no {}. Choose another name, or remove that file.",
              path.string(), kind)};
}

}  // namespace

void require_signature(const std::filesystem::path& path, std::string_view signature, std::string_view kind) {
  const std::string start = replaced_start(path, signature.size());
  if (!start.empty() && start != signature) throw other_kind_error(path, kind);
}

void require_same_kind(const std::filesystem::path& path, OutputKind kind) {
  const std::string start = replaced_start(path, 4096);
  const auto require = [&](bool is_same, std::string_view name) {
    if (!start.empty() && !is_same) throw other_kind_error(path, name);
  };
  switch (kind) {
    case OutputKind::screenshot:
      return require(start.starts_with(png_signature) || is_placeholder(path, start), "PNG");
    case OutputKind::video: return require(starts_a_video(start) || is_placeholder(path, start), "video");
    case OutputKind::report:
      return require(json_outline(start).starts_with(R"({"version":,"frames":,"frame_ms":{"median":)"),
                     "report");
    case OutputKind::timeline:
      return require(json_outline(start).starts_with(
                         R"({"displayTimeUnit":"ms","traceEvents":[)"
                         R"({"ph":"M","name":"thread_name","pid":,"tid":,"args":{"name":"frames"}})"),
                     "timeline");
    case OutputKind::uses: return require(starts_a_trace_of_uses(start), "trace");
    case OutputKind::plots: return require(start.starts_with(plots_csv_header), "table of plots");
    case OutputKind::npy: return require(start.starts_with(io::npy_signature), "NumPy array");
    case OutputKind::checkpoint: return require(start.starts_with(checkpoint_signature), "checkpoint");
  }
}

}  // namespace tandem::engine
