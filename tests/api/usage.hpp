#pragma once

// The files uses_MODULE.cpp use each public declaration as a program would. Nothing calls their functions:
// the test is that they compile and link. Add to them; a line that has to change breaks someone's program.

#include <type_traits>

namespace tandem::usage {

/// Compiles if the expression gives a T, or something that converts to one.
template <class T>
void gives(const std::type_identity_t<T>& /*value*/) {}

/// Compiles if each is a T.
template <class T, class... Values>
  requires(std::is_same_v<T, Values> && ...)
void are(const Values&... /*values*/) {}

}  // namespace tandem::usage
