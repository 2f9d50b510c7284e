#pragma once

#include <cstdlib>
#include <optional>
#include <string>
#include <utility>

namespace tandem::test {

/// Gives an environment variable a value, or none, for as long as it lives.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::optional<std::string>& value) : name_(std::move(name)) {
    if (const char* const earlier = std::getenv(name_.c_str())) earlier_ = earlier;
    set(value);
  }
  ~ScopedVariable() { set(earlier_); }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  void set(const std::optional<std::string>& value) const {
    value ? setenv(name_.c_str(), value->c_str(), 1) : unsetenv(name_.c_str());
  }

  std::string name_;
  std::optional<std::string> earlier_;
};

}  // namespace tandem::test
