#include <tandem/core/detail/input_watch.hpp>

#include <mutex>
#include <set>

#include <tandem/core/detail/system_file.hpp>

namespace tandem {
namespace {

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
  const std::optional<FileIdentity> file = identify_file(path);
  const std::scoped_lock lock(seen_inputs().mutex);
  return file && seen_inputs().files.contains(*file);
}

void InputWatch::note(int descriptor) {
  const std::scoped_lock lock(seen_inputs().mutex);
  if (seen_inputs().watches == 0) return;
  if (const std::optional<FileIdentity> file = identify_file(descriptor)) seen_inputs().files.insert(*file);
}

}  // namespace tandem
