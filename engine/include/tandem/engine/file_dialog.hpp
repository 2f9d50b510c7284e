#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tandem {

class ChildProcess;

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

/// The desktop's own dialog for files, which the program zenity shows while the frame loop goes on.
/// Destroying it closes it.
class FileDialog {
 public:
  /// Opens the dialog. Throws `file_missing` if zenity is not installed.
  explicit FileDialog(const FileDialogOptions& options);
  ~FileDialog();
  FileDialog(const FileDialog&) = delete;
  FileDialog& operator=(const FileDialog&) = delete;

  /// Returns nothing while the dialog is open, and then the user's choice, which is empty after a cancel.
  /// Throws if zenity has failed.
  std::optional<std::vector<std::filesystem::path>> answer();

 private:
  std::unique_ptr<ChildProcess> zenity_;
};

}  // namespace tandem
