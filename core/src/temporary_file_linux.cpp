#include <tandem/core/detail/temporary_file.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <random>

namespace tandem {
namespace {
constexpr std::string_view temporary_prefix = ".tandem-tmp-";
}

TemporaryFile::TemporaryFile(const std::filesystem::path& folder, std::filesystem::perms permissions,
                             std::error_code& failure) {
  // mkstemp cannot give a file the permissions that the umask and the folder's access list ask for.
  std::random_device random;
  const std::filesystem::path path =
      folder / fmt::format("{}{:08x}{:08x}", temporary_prefix, random(), random());
  descriptor_ =
      Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, static_cast<mode_t>(permissions)));
  failure.assign(descriptor_ ? 0 : errno, std::generic_category());
  if (failure) return;
  path_ = path;
  flock(descriptor_.get(), LOCK_EX | LOCK_NB);
}

TemporaryFile::~TemporaryFile() {
  // The file is closed first, because NFS keeps a placeholder name for a file that is removed while it is
  // open.
  descriptor_.reset();
  if (!path_.empty()) unlink(path_.c_str());
}

void TemporaryFile::remove_abandoned(const std::filesystem::path& folder) {
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    if (!entry.path().filename().string().starts_with(temporary_prefix)) continue;
    const Descriptor file(open(entry.path().c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (file && flock(file.get(), LOCK_SH | LOCK_NB) == 0) unlink(entry.path().c_str());
  }
}

}  // namespace tandem
