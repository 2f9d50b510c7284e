#pragma once

// The rules by which Tandem's threads and the Python interpreter share a process.
//
// A call into Tandem may wait for one of its threads, which may be waiting to run a Python source. So every
// such call releases the GIL, and so does dropping a handle.

#include <nanobind/nanobind.h>

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <thread>

#include <tandem/core/log.hpp>

namespace tandem::python {

namespace nb = nanobind;

/// Releases the GIL for as long as it lives. A daemon thread that would take it back after the interpreter
/// has begun to exit stays here for ever, because Python would end that thread by unwinding it.
class GilRelease {
 public:
  GilRelease() : state_(PyEval_SaveThread()) {}
  ~GilRelease();
  GilRelease(const GilRelease&) = delete;
  GilRelease& operator=(const GilRelease&) = delete;

 private:
  PyThreadState* state_;
};

using WithoutGil = nb::call_guard<GilRelease>;

/// A value of Tandem's that a Python object owns. It is destroyed with the GIL released.
template <class T>
class Owned {
 public:
  explicit Owned(T value) : value_(std::move(value)) {}
  Owned(Owned&& other) noexcept : value_(std::exchange(other.value_, std::nullopt)) {}
  ~Owned() {
    if (!value_) return;
    const GilRelease released;
    value_.reset();
  }

  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }

 private:
  std::optional<T> value_;
};

/// A Python object that C++ keeps. Any thread may copy and drop it, with or without the GIL.
using KeptObject = std::shared_ptr<PyObject>;
KeptObject keep(nb::handle object);

/// Runs `work` with the GIL, on any thread. A Python exception crosses Tandem as a C++ one, and reaches the
/// Python caller as itself. Throws `closed` once the interpreter is exiting.
void call_python(const std::function<void()>& work);
/// Whether this thread is within `call_python`, and so in the middle of a call of Tandem's.
bool is_in_callback();

/// Runs Python's signal handlers, and returns whether one has raised an exception, such as KeyboardInterrupt.
/// That exception is raised once Python code runs again. Any thread may call it, without the GIL.
bool is_interrupted();
/// Sends Tandem's messages to the Python logger "tandem".
Logger python_logger();
/// Waits for the callbacks that are running, and refuses all later ones of other threads.
void begin_exit();

/// Throws `wrong_thread` unless this is the thread `owner`.
void require_thread(std::thread::id owner);
/// Text that may come from a file, in any encoding.
nb::str to_python(std::string_view text);

/// Makes an Error arrive as `tandem.Error`.
void translate_exceptions();

}  // namespace tandem::python
