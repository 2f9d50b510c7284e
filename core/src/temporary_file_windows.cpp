#include <tandem/core/detail/temporary_file.hpp>

#include <cerrno>

#include <tandem/core/detail/windows_api.hpp>

namespace tandem {
namespace {
constexpr std::string_view temporary_prefix = ".tandem-tmp-";
}

TemporaryFile::TemporaryFile(const std::filesystem::path& folder, std::filesystem::perms permissions,
                             std::error_code& failure) {
  const std::filesystem::path path = folder / windows::random_name(temporary_prefix);
  windows::OwnerOnly privately;
  // The handle has no right to delete, because the C library of a child could not then open the file.
  descriptor_ = windows::to_descriptor(
      windows::open(path, {.access = GENERIC_READ | GENERIC_WRITE,
                           .disposition = CREATE_NEW,
                           .flags = FILE_FLAG_OVERLAPPED,
                           .security = permissions == owner_only ? privately.get() : nullptr}));
  failure.assign(descriptor_ ? 0 : errno, std::generic_category());
  if (!failure) path_ = path;
}

// If the descriptor has been taken, Windows frees the file once that is closed, even by a kill.
TemporaryFile::~TemporaryFile() {
  descriptor_.reset();
  if (!path_.empty()) DeleteFileW(windows::system_path(path_).c_str());
}

void TemporaryFile::remove_abandoned(const std::filesystem::path& folder) {
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    // A file that is not shared can be opened only while no other program holds it.
    if (entry.path().filename().native().starts_with(windows::widen(temporary_prefix)))
      windows::open(entry.path(),
                    {.access = GENERIC_READ | DELETE, .sharing = 0, .flags = FILE_FLAG_DELETE_ON_CLOSE});
  }
}

}  // namespace tandem
