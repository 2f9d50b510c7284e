#include "render/glsl_assembler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include <tandem/core/files.hpp>
#include <tandem/core/text.hpp>

#include "app/parsing.hpp"
#include "views/toolkit.hpp"

namespace tandem::engine {
namespace {

constexpr std::size_t lines_per_file = 10'000;

GlslFile resolve_include(const GlslFile& from, std::string_view name) {
  if (constexpr std::string_view ours = "tandem/"; name.starts_with(ours)) {
    return {name.substr(ours.size()), false, shader_files()};
  }
  const std::filesystem::path beside = (from.path.parent_path() / name).lexically_normal();
  std::error_code absent;
  if (from.on_disk && !std::filesystem::exists(beside, absent) && find_embedded(from.embedded, name)) {
    return {name, false, from.embedded};
  }
  return {beside, from.on_disk, from.embedded};
}

}  // namespace

gl::ShaderSource GlslAssembler::assemble(const GlslFile& file, std::string_view stage) {
  version_ = "#version 450 core";
  body_ = preamble_;
  append(file);
  return {file.path.string(), fmt::format("{}\n#define {} 1\n{}", version_, stage, body_)};
}

std::string GlslAssembler::text_of(const GlslFile& file) {
  if (file.on_disk) {
    if (std::ranges::find(read_, file.path) == read_.end()) read_.push_back(file.path);
    return read_text_file(file.path);
  }
  const std::optional<std::string_view> text = find_embedded(file.embedded, file.path.generic_string());
  if (!text) throw file_error("read", file.path, ENOENT);
  return std::string(text->substr(text->starts_with("\xEF\xBB\xBF") ? 3 : 0));
}

std::string GlslAssembler::with_true_places(std::string_view log) const {
  std::string result;
  for (std::string_view rest = log; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const std::string_view place = line.substr(0, line.find(": "));
    const std::size_t colon = place.rfind(':');
    const auto number =
        colon != std::string_view::npos ? parse_number<std::size_t>(place.substr(colon + 1)) : std::nullopt;
    if (number && *number / lines_per_file < names_.size()) {
      result += fmt::format("{}:{}{}", names_[*number / lines_per_file], *number % lines_per_file,
                            line.substr(place.size()));
    } else {
      result += line;
    }
    if (!rest.empty()) result += '\n';
  }
  return result;
}

void GlslAssembler::append(const GlslFile& file) {
  const std::string text = text_of(file);
  const auto known = std::ranges::find(names_, file.path.string());
  const auto id = static_cast<std::size_t>(known - names_.begin());
  if (known == names_.end()) names_.push_back(file.path.string());
  if (!open_.insert(id).second) return;

  // The guard is the compiler's to test, as an #include may stand inside an #if.
  std::size_t number = id * lines_per_file + 1;
  body_ += fmt::format("#ifndef TANDEM_FILE_{0}\n#define TANDEM_FILE_{0}\n#line {1}\n", id, number);
  for (std::string_view rest = text; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const std::string_view directive = trim(line).starts_with('#') ? trim(trim(line).substr(1)) : "";
    const std::size_t quote = directive.find_first_of("\"<");
    if (directive.starts_with("include") && quote != std::string_view::npos) {
      const std::string_view name = directive.substr(quote + 1);
      append(resolve_include(file, name.substr(0, name.find_first_of("\">"))));
    } else if (directive.starts_with("version")) {
      version_ = trim(line);
    } else {
      body_.append(line) += '\n';
    }
    // A #line in a branch that is skipped has no effect, so it is said again after each directive.
    if (!directive.empty() && !directive.ends_with('\\')) body_ += fmt::format("#line {}\n", number + 1);
  }
  body_ += "#endif\n";
  open_.erase(id);
}

}  // namespace tandem::engine
