#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tandem {

/// What a FileDialog asks for.
struct FileDialogOptions {
  /// One or more files that exist, a folder, or a name to write to.
  enum class Wants { files, folder, new_file };

  /// The title of its window.
  std::string title;
  /// What the user is to choose.
  Wants wants = Wants::files;
  /// The file that is proposed, or a folder with a slash at its end.
  std::filesystem::path start;
};

/// The desktop's own dialog for files, which is shown while the frame loop goes on. On Linux the program
/// zenity shows it. Destroying it closes it.
class FileDialog {
 public:
  /// Opens the dialog. Throws `file_missing` if zenity is needed and not installed.
  explicit FileDialog(const FileDialogOptions& options);
  ~FileDialog();
  FileDialog(const FileDialog&) = delete;
  FileDialog& operator=(const FileDialog&) = delete;

  /// Returns nothing while the dialog is open, and then the user's choice, which is empty after a cancel.
  /// Throws if the dialog has failed.
  std::optional<std::vector<std::filesystem::path>> answer();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tandem
