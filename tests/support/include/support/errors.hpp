#pragma once

#include <gmock/gmock.h>

#include <ostream>
#include <string>

#include <tandem/core/error.hpp>

namespace tandem {

inline void PrintTo(ErrorCode code, std::ostream* out) { *out << to_string(code); }

namespace test {

/// Whether `action` throws an Error with this code whose message holds each of `parts`:
/// `EXPECT_TRUE(fails_with(ErrorCode::over_budget, {"'field'"}, [&] { ... }))`.
template <class Action>
testing::AssertionResult fails_with(ErrorCode code, std::initializer_list<std::string> parts,
                                    const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    const std::string message = error.what();
    if (error.code() != code)
      return testing::AssertionFailure() << to_string(error.code()) << ": " << message;
    for (const std::string& part : parts) {
      if (message.find(part) == std::string::npos) {
        return testing::AssertionFailure() << "no \"" << part << "\" in: " << message;
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace test
}  // namespace tandem
