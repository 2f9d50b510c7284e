#pragma once

#include <hdf5.h>

#include <mutex>
#include <utility>

#include "arrays/catalog.hpp"
#include "common/loaded_library.hpp"

/// A function or a variable of libhdf5. Use it only while an Hdf5Lock exists.
#define H5(name) TANDEM_SYMBOL(hdf5_library(), name)

namespace tandem::formats {

const LoadedLibrary& hdf5_library();

/// Lets one thread at a time into libhdf5, and keeps that from printing its errors meanwhile. It may be
/// nested.
class Hdf5Lock {
 public:
  Hdf5Lock();
  ~Hdf5Lock();
  Hdf5Lock(const Hdf5Lock&) = delete;
  Hdf5Lock& operator=(const Hdf5Lock&) = delete;

 private:
  std::unique_lock<std::mutex> lock_;
  H5E_auto2_t printer_ = nullptr;
  void* printer_data_ = nullptr;
};

/// Owns an identifier of any kind. A negative one stands for a failure.
class Hdf5Handle {
 public:
  explicit Hdf5Handle(hid_t id) : id_(id) {}
  Hdf5Handle(Hdf5Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  ~Hdf5Handle();

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// The Error for the call that has just failed on `path`, with the library's reason.
Error hdf5_error(const std::filesystem::path& path);

/// Returns the `result` of a call, or throws if it is negative.
template <class Result>
Result checked(const std::filesystem::path& path, Result result) {
  if (result < 0) throw hdf5_error(path);
  return result;
}

Hdf5Handle open_hdf5_file(const std::filesystem::path& path);

/// The file that holds `object`, which an external link may have led to.
std::filesystem::path file_holding(hid_t object);

/// Whether elements of `type` may hold text or lists. Those have one size in the file, and another in memory.
bool may_hold_pointers(hid_t type);

/// Lists the data sets of numbers.
std::vector<CatalogEntry> list_data_sets(const std::filesystem::path& path);

/// For use in isolation: has the library parse all that it will parse when that data set is read.
void try_data_set(const std::filesystem::path& path, const CatalogEntry& entry);
/// Opens a data set that does not lie plainly in the file.
OpenArray open_data_set(const std::filesystem::path& path, const CatalogEntry& entry);

}  // namespace tandem::formats
