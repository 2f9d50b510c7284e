#pragma once

// The rules by which Tandem's threads and the Python interpreter share a process.
//
// A call into Tandem may wait for one of its threads, which may be waiting to run a Python source. So every
// such call releases the GIL. Dropping a handle may wait in the same way, and the garbage collector may drop
// it on a thread that the source needs, or under a lock that it needs. So such a handle is dropped in the
// background.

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
  /// Throws `unsupported` in the child of a fork.
  GilRelease();
  ~GilRelease();
  GilRelease(const GilRelease&) = delete;
  GilRelease& operator=(const GilRelease&) = delete;

 private:
  PyThreadState* state_;
};

using WithoutGil = nb::call_guard<GilRelease>;

/// Destroys `value` on a thread that does nothing else.
void drop_in_background(std::shared_ptr<void> value);

/// Whether Tandem's own threads run a Python source for a value.
enum class Threaded : bool { no, yes };

/// A handle of Tandem's that a Python object owns.
template <class T>
class Owned {
 public:
  explicit Owned(T value, Threaded threaded = Threaded::no) : value_(std::move(value)), threaded_(threaded) {}
  Owned(Owned&& other) noexcept
      : value_(std::exchange(other.value_, std::nullopt)), threaded_(other.threaded_) {}
  ~Owned() {
    if (!value_ || threaded_ == Threaded::no) return;
    // Moving some handles copies them, so this one goes first.
    auto last = std::make_shared<T>(std::move(*value_));
    value_.reset();
    drop_in_background(std::move(last));
  }

  /// Owns another handle to the same memory, or to a part of it.
  template <class Other>
  Owned<Other> derived(Other other) const {
    return Owned<Other>(std::move(other), threaded_);
  }
  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }

 private:
  std::optional<T> value_;
  Threaded threaded_;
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
/// Returns an object that passes `on_exception` the exception, if it is dropped while one unwinds the stack.
/// Python hides that exception from finalizers that are written in Python.
nb::capsule watch_for_unwinding(nb::callable on_exception);
/// Is called in the child of a fork, which has none of the threads of Tandem and the drivers.
void note_fork();
/// Whether this is such a child, of a process that had used Tandem. It can only leave all things as they are.
bool is_forked();

/// Throws `wrong_thread` unless this is the thread `owner`.
void require_thread(std::thread::id owner);
/// Text that may come from a file, in any encoding.
nb::str to_python(std::string_view text);

/// Makes an Error arrive as `tandem.Error`.
void translate_exceptions();

}  // namespace tandem::python
