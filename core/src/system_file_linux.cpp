#include <tandem/core/detail/system_file.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include <tandem/core/detail/files.hpp>

namespace tandem {
namespace {

std::optional<FileIdentity> identity_of(const struct stat& file) {
  if (!S_ISREG(file.st_mode)) return std::nullopt;
  return FileIdentity{
      .device = file.st_dev,
      .number = file.st_ino,
      .written = static_cast<std::uint64_t>(file.st_mtim.tv_sec) * 1'000'000'000 + file.st_mtim.tv_nsec};
}

}  // namespace

void Descriptor::reset() noexcept {
  if (number_ >= 0) close(release());
}

FileStream open_to_read(const std::filesystem::path& path) {
  return {std::fopen(path.c_str(), "rbe"), std::fclose};
}

FileStream open_to_append(const std::filesystem::path& path) {
  return {std::fopen(path.c_str(), "abe"), std::fclose};
}

std::int64_t read_at(const Descriptor& file, Bytes offset, std::span<std::byte> into) {
  return TEMP_FAILURE_RETRY(pread(file.get(), into.data(), into.size(), static_cast<off_t>(offset)));
}

std::int64_t write_at(const Descriptor& file, Bytes offset, std::span<const std::byte> from) {
  return TEMP_FAILURE_RETRY(pwrite(file.get(), from.data(), from.size(), static_cast<off_t>(offset)));
}

bool sync_file(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  return file && fsync(file.get()) == 0;
}

bool rename_to_unused(const std::filesystem::path& from, const std::filesystem::path& to) {
  // Creating the file first reserves the name, even on a file system without hard links.
  const Descriptor claimed(open(to.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  return claimed && std::rename(from.c_str(), to.c_str()) == 0;
}

void occupy_closed_streams() {
  Descriptor spare(open("/dev/null", O_RDONLY | O_CLOEXEC));
  while (spare && spare.get() <= STDERR_FILENO)
    spare = Descriptor(fcntl(spare.release(), F_DUPFD_CLOEXEC, 0));
}

bool means_full_disk(int error_number) {
  return error_number == ENOSPC || error_number == EDQUOT || error_number == EFBIG;
}

std::optional<FileIdentity> identify_file(const std::filesystem::path& path) {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 ? identity_of(file) : std::nullopt;
}

std::optional<FileIdentity> identify_file(int descriptor) {
  struct stat file{};
  return fstat(descriptor, &file) == 0 ? identity_of(file) : std::nullopt;
}

}  // namespace tandem
