#pragma once

#include <optional>
#include <string_view>

#include <tandem/core/bytes.hpp>
#include <tandem/interop/gl_info.hpp>

namespace tandem::gl {

/// Makes the functions of <glad/gl.h> callable; `Bridge` and `HeadlessContext` do so themselves.
/// Throws `graphics` unless a context of OpenGL 4.5 or later is current.
void load();

// The rest concern the current context, and need `load` to have been called.

ContextInfo context_info();
/// Whether the context has an extension, given by its full name, such as "GL_EXT_memory_object".
bool has_extension(std::string_view name);
/// The free memory of the GL card, where its driver tells.
std::optional<Bytes> free_memory();
/// Clears GL's error flags, and throws `graphics` or `out_of_memory` if one was set.
/// `action` completes "cannot ...", as in "allocate the depth buffer".
void check_errors(std::string_view action);

}  // namespace tandem::gl
