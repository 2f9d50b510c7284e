#pragma once

#include <chrono>
#include <thread>

namespace tandem::detail {

/// How long a driver that has refused something gets to answer, or to end a command.
inline constexpr std::chrono::seconds answer_deadline{5};

/// The last resort when a driver refuses to say whether its transfers have ended, and their host memory is
/// about to be freed. It is time enough for a hundred mebibytes.
inline void allow_unseen_commands_to_end() { std::this_thread::sleep_for(std::chrono::milliseconds(100)); }

}  // namespace tandem::detail
