#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include <tandem/core/log.hpp>
#include <tandem/engine/options.hpp>

#include "util/parameter_controls.hpp"

namespace tandem::engine {

/// A value as the settings file holds it.
using SettingValue = std::variant<bool, std::int64_t, float, std::string>;

SettingValue setting_value(const Control& control);

/// Holds the parameters that a program has declared, and the values that the user has assigned to them.
class Parameters {
 public:
  explicit Parameters(std::vector<Assignment> assignments) : assignments_(std::move(assignments)) {}

  /// Adds a parameter and gives it the last value assigned to its name. Throws `usage` if that value is not
  /// valid for it.
  const DeclaredParameter& declare(std::string name, Control control, const Logger& logger,
                                   const ParameterOptions& options = {});
  /// Returns the parameters of a ParameterGroup. `clear_changes` and `reset` reach them for as long as they
  /// live.
  std::shared_ptr<Parameters> make_group(const TextValues& saved, const std::string& origin);
  /// Its own, and the first of each further name that a group has declared.
  std::vector<DeclaredParameter> known() const;
  /// Throws `usage` for an assignment to a name that was never declared.
  void check_assignments(const Logger& logger) const;
  /// The values that `restore` takes back. Buttons have none, nor do parameters that are not saved.
  std::map<std::string, std::string> as_text() const;
  /// Gives a parameter a saved value, now or when it is declared, unless `--set` has given it one. A count or
  /// a size that is already declared stays as it is.
  void restore(const Assignment& saved, const Logger& logger);
  /// Forgets the changes and button presses that the program has now seen.
  void clear_changes();
  /// A number that grows whenever the user changes a parameter that restarts films. Buttons do not count.
  std::uint64_t edits() const { return cleared_edits_ + (has_edit() ? 1 : 0); }
  /// Gives each parameter the value that the program declared, as a change by the user. Constants stay.
  void reset();

  const std::vector<DeclaredParameter>& all() const { return declared_; }

 private:
  bool has_edit() const;

  std::uint64_t cleared_edits_ = 0;
  std::vector<Assignment> assignments_;
  std::vector<DeclaredParameter> declared_;
  std::vector<std::function<void()>> resets_;
  std::vector<std::weak_ptr<Parameters>> groups_;
  /// The first of each name that any group has declared. The groups share it.
  std::shared_ptr<std::vector<DeclaredParameter>> grouped_ =
      std::make_shared<std::vector<DeclaredParameter>>();
  bool is_group_ = false;
};

}  // namespace tandem::engine
