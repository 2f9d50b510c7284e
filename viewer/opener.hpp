#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <future>
#include <list>
#include <memory>
#include <optional>
#include <set>

#include "file_type.hpp"

namespace tandem::viewer {

/// A file that is to join the scene.
struct Order {
  std::filesystem::path path;
  /// If it is not known, the file decides.
  std::optional<FileKind> kind;
  /// Those that are not its type's are left out.
  TextValues flags;
  /// What a session keeps of the file, and that session's name. Without it, the settings are asked.
  std::optional<TextValues> state;
  std::string origin;
  /// Whether a failure ends the run, as it does for a file on the command line.
  bool is_required = false;
  /// If there is any, `path` is empty and `kind` is known.
  HeldData held;

  /// What the user is told is being opened.
  std::string name() const { return path.empty() ? held.name() : short_name(path); }
};

/// Reads files one after another on a thread of its own, so that the window stays alive.
class Opener {
 public:
  /// A file that has been read, or has failed.
  struct Result {
    /// After a success, it has the kind, and only the flags that a session keeps.
    Order order;
    FileMaker make;
    std::exception_ptr failure;
  };

  Opener() = default;
  /// Cancels, and waits for the readers to notice.
  ~Opener() { cancel(); }
  Opener(const Opener&) = delete;
  Opener& operator=(const Opener&) = delete;

  void add(Order order) { waiting_.push_back(std::move(order)); }
  /// Starts on the next file if none is being read, and waits up to `patience` for the result.
  std::optional<Result> poll(const SceneUnit& scene_unit, std::chrono::milliseconds patience);
  /// Forgets the orders for these files, but for those of a session. Call it only after `poll` has returned a
  /// result.
  void skip(const std::set<std::filesystem::path>& resolved);
  /// Forgets all orders at once. The reader may go on for a while.
  void cancel();
  /// The orders without a result, the one in progress first.
  const std::deque<Order>& waiting() const { return waiting_; }

 private:
  std::deque<Order> waiting_;
  std::future<Result> reading_;
  std::shared_ptr<std::atomic<bool>> is_cancelled_;
  /// Destroying one of these would wait for its reader.
  std::list<std::future<Result>> abandoned_;
};

/// The values in `given` of the flags in `wanted`.
TextValues flags_among(const TextValues& given, std::span<const AppArgument> wanted);

}  // namespace tandem::viewer
