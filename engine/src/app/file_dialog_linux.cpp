#include <tandem/engine/file_dialog.hpp>

#include <tandem/core/detail/child_process.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem {

struct FileDialog::State {
  explicit State(const ChildOptions& options) : zenity(options) {}
  ChildProcess zenity;
};

FileDialog::FileDialog(const FileDialogOptions& options) {
  if (!find_program("zenity")) {
    throw Error(ErrorCode::file_missing, "zenity",
                "the dialog for files needs the program zenity. Install the package of that name.");
  }
  // Each value shares a word with its flag, so that none can be taken for a flag itself.
  std::vector<std::string> arguments{"--file-selection", "--title=" + options.title};
  if (!options.start.empty())
    arguments.push_back("--filename=" + std::filesystem::absolute(options.start).string());
  switch (options.wants) {
    // A name may hold any character, but zenity's paths never hold two slashes in a row.
    case FileDialogOptions::Wants::files:
      arguments.insert(arguments.end(), {"--multiple", "--separator=//"});
      break;
    case FileDialogOptions::Wants::folder: arguments.emplace_back("--directory"); break;
    case FileDialogOptions::Wants::new_file:
      arguments.insert(arguments.end(), {"--save", "--confirm-overwrite"});
      break;
  }
  state_ = std::make_unique<State>(ChildOptions{.program = "zenity", .arguments = std::move(arguments)});
}

FileDialog::~FileDialog() = default;

std::optional<std::vector<std::filesystem::path>> FileDialog::answer() {
  const std::optional<ExitStatus> status = state_->zenity.wait_for({});
  if (!status) return std::nullopt;
  std::vector<std::filesystem::path> paths;
  constexpr int cancelled = 1;
  if (status->code == cancelled) return paths;
  if (!status->succeeded()) {
    throw make_error(ErrorCode::file_access, "zenity", "the dialog for files {}: {}", status->describe(),
                     excerpt(trim(state_->zenity.errors())));
  }
  std::string rest = state_->zenity.output();
  if (rest.ends_with('\n')) rest.pop_back();
  for (std::size_t start = 0; start < rest.size();) {
    const std::size_t end = std::min(rest.find("//", start), rest.size());
    paths.emplace_back(rest.substr(start, end - start));
    start = end + 2;
  }
  return paths;
}

}  // namespace tandem
