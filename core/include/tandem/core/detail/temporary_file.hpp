#pragma once

#include <filesystem>
#include <system_error>
#include <utility>

#include <tandem/core/detail/descriptor.hpp>

namespace tandem {

/// A new file with a hidden, random name. The destructor removes that name. So
/// `TemporaryFile(...).take_descriptor()` gives a file without a name, whose contents are freed even if the
/// program is killed.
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
  /// The descriptor is open for reading and writing, and holds a lock. Once it is closed, `remove_abandoned`
  /// may remove the file.
  Descriptor take_descriptor() { return std::move(descriptor_); }

  /// Removes the temporary files in `folder` that killed programs have left.
  static void remove_abandoned(const std::filesystem::path& folder);

 private:
  std::filesystem::path path_;
  Descriptor descriptor_;
};

}  // namespace tandem
