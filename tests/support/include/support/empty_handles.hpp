#pragma once

#include <array>
#include <utility>

#include <support/errors.hpp>

namespace tandem::test {

/// What is left of `handle` after a move.
template <class Handle>
Handle moved_from(Handle handle) {
  const Handle taker = std::move(handle);
  return handle;  // NOLINT(bugprone-use-after-move,clang-analyzer-cplusplus.Move): that state is under test.
}

/// Both kinds of empty handle: one that is default-constructed, and one that is moved from.
template <class Handle>
std::array<Handle, 2> empty_handles(Handle handle) {
  return {Handle(), moved_from(std::move(handle))};
}

/// Expects each of `uses` to throw `closed`, and to name a move as a possible cause.
template <class... Uses>
void expect_all_closed(const Uses&... uses) {
  int number = 0;
  for (const testing::AssertionResult& result : {fails_with(ErrorCode::closed, {"moved from"}, uses)...}) {
    ++number;
    EXPECT_TRUE(result) << "use " << number;
  }
}

}  // namespace tandem::test
