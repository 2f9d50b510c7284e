#pragma once

#include <string>

namespace tandem {

/// Whether this process has been given a desktop on which to open windows.
bool has_desktop();

/// Tells the user why a program ends. That goes to standard error, or on Windows into a message box if the
/// program has been started without that stream, as from Explorer. It never throws for a closed stream.
void announce_failure(const std::string& program, const std::string& message);

/// Ends the process, and runs no code of any library on the way.
[[noreturn]] void exit_at_once(int status);

}  // namespace tandem
