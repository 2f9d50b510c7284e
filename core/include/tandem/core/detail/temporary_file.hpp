#pragma once

#include <filesystem>
#include <system_error>
#include <utility>

#include <tandem/core/detail/descriptor.hpp>

namespace tandem {

/// A new file under a hidden, random name, which is removed with this object unless the file was renamed. So
/// `TemporaryFile(...).take_descriptor()` is a file with no name, whose contents no kill leaves behind.
class TemporaryFile {
 public:
  static constexpr std::filesystem::perms owner_only{0600};
  static constexpr std::filesystem::perms as_any_new_file{0666};

  TemporaryFile(const std::filesystem::path& folder, std::filesystem::perms permissions,
                std::error_code& failure);
  TemporaryFile(TemporaryFile&& other) noexcept
      : path_(std::exchange(other.path_, {})), descriptor_(std::move(other.descriptor_)) {}
  ~TemporaryFile();

  const std::filesystem::path& path() const { return path_; }
  /// Open for reading and writing. The file counts as abandoned once this is closed.
  Descriptor take_descriptor() { return std::move(descriptor_); }

  /// Removes the temporary files in `folder` that killed programs have left.
  static void remove_abandoned(const std::filesystem::path& folder);

 private:
  std::filesystem::path path_;
  Descriptor descriptor_;
};

}  // namespace tandem
