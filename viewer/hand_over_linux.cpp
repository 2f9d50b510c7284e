#include "hand_over.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>

namespace tandem::viewer {

std::optional<std::filesystem::path> program_for(FileKind kind) {
  std::error_code absent;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", absent)
                                            .replace_filename(fmt::format("tandem-{}", to_string(kind)));
  return !absent && std::filesystem::exists(program, absent) ? std::optional(program) : std::nullopt;
}

int hand_over(const std::filesystem::path& program, char** argv) {
  const std::string name = program.string();
  execv(name.c_str(), argv);
  fmt::print(stderr, "view: cannot run '{}': {}.\n", name, std::generic_category().message(errno));
  return 1;
}

}  // namespace tandem::viewer
