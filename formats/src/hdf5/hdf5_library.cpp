#include "hdf5/hdf5_library.hpp"

#include <tandem/io/detail/format_errors.hpp>

#include "optional_readers.hpp"

namespace tandem::formats {
namespace {

// A recursive mutex would not do, as the thread of a forked process does not count as its owner.
std::mutex hdf5_mutex;
thread_local bool holds_hdf5_mutex = false;

}  // namespace

const LoadedLibrary& hdf5_library() {
  static const LoadedLibrary library(TANDEM_LIBRARY_HDF5);
  return library;
}

Hdf5Lock::Hdf5Lock() {
  if (holds_hdf5_mutex) return;
  lock_ = std::unique_lock(hdf5_mutex);
  // After some failures, the library's handler at exit prints that it cannot close. Nothing here needs
  // closing.
  [[maybe_unused]] static const herr_t started = (H5(H5dont_atexit)(), H5(H5open)());
  H5(H5Eget_auto2)(H5E_DEFAULT, &printer_, &printer_data_);
  H5(H5Eset_auto2)(H5E_DEFAULT, nullptr, nullptr);
  holds_hdf5_mutex = true;
}

Hdf5Lock::~Hdf5Lock() {
  if (!lock_) return;
  H5(H5Eset_auto2)(H5E_DEFAULT, printer_, printer_data_);
  holds_hdf5_mutex = false;
}

Hdf5Handle::~Hdf5Handle() {
  if (id_ < 0) return;
  const Hdf5Lock lock;
  H5(H5Idec_ref)(id_);
}

Error hdf5_error(const std::filesystem::path& path) {
  std::string reason;
  const H5E_walk2_t keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* kept) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(kept) = error->desc;
    return 0;
  };
  H5(H5Ewalk2)(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &reason);
  H5(H5Eclear2)(H5E_DEFAULT);
  if (reason.starts_with("truncated file")) return io::cut_file(path, "it is shorter than its header says");
  if (reason.starts_with("bad version number")) {
    return io::format_error(path,
                            "is damaged, or needs a newer HDF5 library than {}.{}. Save it in the default "
                            "format, without libver='latest'.",
                            H5_VERS_MAJOR, H5_VERS_MINOR);
  }
  return io::damaged_file(path, "the HDF5 library says '{}'", excerpt(reason.substr(0, reason.find('\n'))));
}

Hdf5Handle open_hdf5_file(const std::filesystem::path& path) {
  const Hdf5Handle access(H5(H5Pcreate)(H5(H5P_CLS_FILE_ACCESS_ID_g)));
  // A lock would keep a simulation from writing its next step, and fails on many network file systems.
  H5(H5Pset_file_locking)(access, false, true);
  // This driver reads local files only, and external links inherit it.
  H5(H5Pset_fapl_sec2)(access);
  constexpr unsigned read_only = 0;
  return Hdf5Handle(checked(path, H5(H5Fopen)(path.c_str(), read_only, access)));
}

bool may_hold_pointers(hid_t type) {
  return H5(H5Tdetect_class)(type, H5T_VLEN) > 0 || H5(H5Tdetect_class)(type, H5T_STRING) > 0;
}

std::filesystem::path file_holding(hid_t object) {
  std::vector<char> name(std::max<ssize_t>(H5(H5Fget_name)(object, nullptr, 0), 0) + 1);
  H5(H5Fget_name)(object, name.data(), name.size());
  return name.data();
}

}  // namespace tandem::formats
