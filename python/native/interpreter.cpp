#include "interpreter.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>
#include <vector>

namespace tandem::python {
namespace {

/// Counts the threads that have leave to take the GIL. None is given once the interpreter is exiting.
class ExitGate {
 public:
  bool enter() {
    const std::scoped_lock lock(mutex_);
    if (depth == 0 && closer_ && closer_ != std::this_thread::get_id()) return false;
    ++depth;
    ++inside_;
    return true;
  }
  void leave() {
    const std::scoped_lock lock(mutex_);
    --depth;
    if (--inside_ == 0 && closer_) emptied_.notify_all();
  }
  void close() {
    std::unique_lock lock(mutex_);
    closer_ = std::this_thread::get_id();
    emptied_.wait(lock, [this] { return inside_ == 0; });
  }

  static inline thread_local int depth = 0;

 private:
  std::mutex mutex_;
  std::condition_variable emptied_;
  std::optional<std::thread::id> closer_;
  int inside_ = 0;
};

// It is never destroyed, because daemon threads outlive static objects.
ExitGate& gate() {
  static ExitGate& lasting = *new ExitGate;
  return lasting;
}

/// The values that wait to be destroyed. Its thread runs only while there are any.
class Reaper {
 public:
  void add(std::shared_ptr<void> value) {
    const std::scoped_lock lock(mutex_);
    values_.push_back(std::move(value));
    if (!std::exchange(is_running_, true)) std::thread([this] { run(); }).detach();
  }
  void wait() {
    std::unique_lock lock(mutex_);
    ended_.wait(lock, [this] { return !is_running_; });
  }

 private:
  void run() {
    std::unique_lock lock(mutex_);
    while (!values_.empty()) {
      std::vector<std::shared_ptr<void>> taken = std::exchange(values_, {});
      lock.unlock();
      taken.clear();
      lock.lock();
    }
    is_running_ = false;
    ended_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable ended_;
  std::vector<std::shared_ptr<void>> values_;
  bool is_running_ = false;
};

Reaper& reaper() {
  static Reaper& lasting = *new Reaper;
  return lasting;
}

enum class Use { none, begun, forked, exiting };
std::atomic<Use> use = Use::none;

/// Holds the GIL, unless the gate has closed.
class GilHold {
 public:
  GilHold() {
    if (gate().enter()) state_ = PyGILState_Ensure();
  }
  ~GilHold() {
    if (!state_) return;
    PyGILState_Release(*state_);
    gate().leave();
  }
  GilHold(const GilHold&) = delete;
  GilHold& operator=(const GilHold&) = delete;

  explicit operator bool() const { return state_.has_value(); }

 private:
  std::optional<PyGILState_STATE> state_;
};

/// A Python exception on its way through Tandem. Unlike nanobind's, it needs no GIL to be read or dropped.
struct CallbackError : std::runtime_error {
  explicit CallbackError(nb::handle raised)
      : std::runtime_error(std::string("a Python callback raised ") + nb::inst_name(raised).c_str()),
        exception(keep(raised)) {}

  KeptObject exception;
};

/// An exception that must stop the program, and that Tandem might swallow, as it does a failed prefetch. It
/// changes only under the GIL.
std::atomic<PyObject*> deferred = nullptr;

void raise_in_python(nb::handle exception) { PyErr_SetObject(exception.type().ptr(), exception.ptr()); }

void defer(nb::handle exception) {
  Py_XDECREF(deferred.exchange(exception.inc_ref().ptr()));
  const auto raise_deferred = [](void* /*unused*/) {
    const nb::object pending = nb::steal(deferred.exchange(nullptr));
    if (!pending.is_valid()) return 0;
    raise_in_python(pending);
    return -1;
  };
  Py_AddPendingCall(raise_deferred, nullptr);
}

}  // namespace

GilRelease::GilRelease() {
  if (is_forked()) {
    throw Error(
        ErrorCode::unsupported, "fork",
        "this process was forked from one that had used Tandem, and so lacks its threads and those of the "
        "drivers. Start it with multiprocessing's method 'spawn' or 'forkserver'.");
  }
  if (use == Use::none) use = Use::begun;
  state_ = PyEval_SaveThread();
}

GilRelease::~GilRelease() {
  while (!gate().enter()) std::this_thread::sleep_for(std::chrono::hours(1));
  PyEval_RestoreThread(state_);
  gate().leave();
}

KeptObject keep(nb::handle object) {
  return {object.inc_ref().ptr(), [](PyObject* kept) {
            if (const GilHold gil; gil) Py_DECREF(kept);
          }};
}

void call_python(const std::function<void()>& work) {
  const GilHold gil;
  if (!gil) throw Error(ErrorCode::closed, "Python", "the interpreter is exiting.");
  try {
    work();
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) defer(error.value());
    throw CallbackError(error.value());
  }
}

bool is_in_callback() { return ExitGate::depth > 0; }

bool is_interrupted() {
  // Taking the GIL costs milliseconds while another Python thread is busy.
  using Clock = std::chrono::steady_clock;
  thread_local Clock::time_point next_look;
  if (deferred == nullptr && Clock::now() >= next_look) {
    if (const GilHold gil; gil && PyErr_CheckSignals() != 0) defer(nb::python_error().value());
    next_look = Clock::now() + std::chrono::milliseconds(100);
  }
  return deferred != nullptr;
}

Logger python_logger() {
  const nb::object logger = nb::module_::import_("logging").attr("getLogger")("tandem");
  constexpr int debug_level = 10;
  const bool wants_debug = nb::cast<bool>(logger.attr("isEnabledFor")(debug_level));
  return Logger([kept = keep(logger), wants_debug](LogLevel level, std::string_view message) {
    if (level == LogLevel::debug && !wants_debug) return;
    const GilHold gil;
    if (!gil) return;
    const nb::error_scope exception_in_flight;
    const char* const method = level == LogLevel::warning ? "warning"
                               : level == LogLevel::info  ? "info"
                                                          : "debug";
    try {
      nb::handle(kept.get()).attr(method)("%s", to_python(message));
    } catch (nb::python_error& error) {
      error.matches(PyExc_Exception) ? error.discard_as_unraisable("tandem's log") : defer(error.value());
    }
  });
}

void drop_in_background(std::shared_ptr<void> value) {
  // A thread that starts now might outlive the static objects, and the system frees everything anyway.
  static auto* const abandoned = new std::vector<std::shared_ptr<void>>;
  is_forked() || use == Use::exiting ? abandoned->push_back(std::move(value))
                                     : reaper().add(std::move(value));
}

void begin_exit() {
  gate().close();
  reaper().wait();
  use = Use::exiting;
}

nb::capsule watch_for_unwinding(nb::callable on_exception) {
  return nb::capsule(on_exception.release().ptr(), [](void* held) noexcept {
    const nb::object callback = nb::steal(static_cast<PyObject*>(held));
    if (PyErr_Occurred() == nullptr) return;
    nb::python_error in_flight;
    try {
      callback(in_flight.value());
    } catch (nb::python_error& error) {
      error.discard_as_unraisable(callback);
    }
    in_flight.restore();
  });
}

void note_fork() {
  if (use != Use::begun) return;
  use = Use::forked;
  // The drivers' exit handlers wait for threads that a fork has not copied. The newest handler runs first.
  on_exit(
      [](int status, void*) {
        std::fflush(nullptr);
        std::_Exit(status);
      },
      nullptr);
}

bool is_forked() { return use == Use::forked; }

void require_thread(std::thread::id owner) {
  if (std::this_thread::get_id() == owner) return;
  throw Error(ErrorCode::wrong_thread, "App",
              "an App or its Frame was used on a thread other than the one that made the App. Other threads "
              "hand their data over through a stream.");
}

nb::str to_python(std::string_view text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

void translate_exceptions() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*unused*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const CallbackError& error) {
      PyObject* const exception = error.exception.get();
      if (deferred == exception) Py_DECREF(deferred.exchange(nullptr));
      raise_in_python(exception);
    } catch (const Error& error) {
      raise_in_python(nb::module_::import_("tandem._errors")
                          .attr("Error")(to_python(to_string(error.code())), to_python(error.resource()),
                                         to_python(error.what()), to_python(error.redacted())));
    }
  });
}

}  // namespace tandem::python
