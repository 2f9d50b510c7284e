#include <tandem/core/detail/input_watch.hpp>

#include <sys/stat.h>

#include <mutex>
#include <set>
#include <tuple>

namespace tandem {
namespace {

// The modification time tells a file from a later one that reuses its inode.
using FileIdentity = std::tuple<dev_t, ino_t, time_t, long>;

FileIdentity identity_of(const struct stat& file) {
  return {file.st_dev, file.st_ino, file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
}

// Readers are free functions that know of no App, so this state belongs to the whole process.
struct SeenInputs {
  std::mutex mutex;
  int watches = 0;
  std::set<FileIdentity> files;
};

SeenInputs& seen_inputs() {
  static SeenInputs seen;
  return seen;
}

}  // namespace

InputWatch::InputWatch() {
  const std::scoped_lock lock(seen_inputs().mutex);
  ++seen_inputs().watches;
}

InputWatch::~InputWatch() {
  const std::scoped_lock lock(seen_inputs().mutex);
  if (--seen_inputs().watches == 0) seen_inputs().files.clear();
}

bool InputWatch::has_seen(const std::filesystem::path& path) const {
  struct stat file{};
  const std::scoped_lock lock(seen_inputs().mutex);
  return stat(path.c_str(), &file) == 0 && seen_inputs().files.contains(identity_of(file));
}

void InputWatch::note(int descriptor) {
  struct stat file{};
  const std::scoped_lock lock(seen_inputs().mutex);
  if (seen_inputs().watches > 0 && fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode))
    seen_inputs().files.insert(identity_of(file));
}

}  // namespace tandem
