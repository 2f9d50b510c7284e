#pragma once

#include <map>
#include <optional>
#include <string>

#include <tandem/engine/transfer_function.hpp>

namespace tandem::engine {

/// The user's edits of transfer functions, as `AppOptions::transfer_functions` has them. A key describes what
/// the program chose, and its value is the edited function as text.
using TransferEdits = std::map<std::string, std::string>;

/// One Volume's transfer function: the program's own, or the user's edit of it.
class EditedTransfer {
 public:
  /// Takes the program's function for this frame, and returns the one to draw with. When `choice` changes, it
  /// is looked up in `edits`.
  const TransferFunction& resolve(TransferFunction programs, const std::string& choice,
                                  const TransferEdits& edits);

  const TransferFunction& current() const { return edited_ ? *edited_ : programs_; }
  bool is_edited() const { return edited_.has_value(); }
  /// The edited function, which starts as a copy of the program's.
  TransferFunction& edit();
  /// Goes back to the program's function.
  void reset() { edited_.reset(); }
  /// Writes the edit to `edits`, or removes it from there after a reset.
  void save_to(TransferEdits& edits) const;

 private:
  TransferFunction programs_;
  std::string choice_;
  /// The key under which the edits have that choice. It may differ from the choice by rounding.
  std::string key_;
  std::optional<TransferFunction> edited_;
};

}  // namespace tandem::engine
