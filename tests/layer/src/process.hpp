#pragma once

#include <cstdint>
#include <string>

#include <support/driver_script.hpp>

/// What the test driver and its control ask of the operating system.
namespace tandem::test::layer {

/// Returns new memory for a script, and names it in the environment, where the layer finds it. That of child
/// processes does too.
void* create_shared_script();
/// Returns the script that the environment names, or null.
DriverScript* map_script();

int process_id();
/// The name of this program's file, without an extension.
std::string program_name();

/// These never return.
void crash();
void hang();

/// Whether a driver that looks for the functions of GL and of its window system by their names would find
/// them.
bool finds_gl_symbols(bool is_egl, bool looks_for_mesa_glx);
/// Whether these are the handles that WGL has made current on this thread.
bool is_current_in_wgl(std::intptr_t context, std::intptr_t device_context);

}  // namespace tandem::test::layer
