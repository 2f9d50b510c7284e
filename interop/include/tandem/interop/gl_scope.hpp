#pragma once

#include <memory>

#include <tandem/compute/arg.hpp>
#include <tandem/interop/gl_info.hpp>

namespace tandem {

class GlScope;

namespace detail {
class Sharing;
/// Marks a scope as Tandem's own, whose declared reads are not checked for writes.
GlScope trusted(GlScope scope);
}  // namespace detail

/// Marks a block of GL code that uses shared objects. It is the only source of their GL names:
///
///     auto gl = bridge.gl();
///     glVertexArrayVertexBuffer(vertex_array, 0, gl.read(positions), 0, sizeof(glm::vec4));
///
/// Its first use waits for the kernels and takes all shared objects from them. From then until it ends, no
/// kernel may take one. Scopes may nest.
///
/// An object's name never changes, so a vertex array may keep it; but every scope must still declare each
/// object that it uses, because that is what brings a copy up to date.
class GlScope {
 public:
  /// Takes over another scope. Any later use of the other throws `closed`.
  GlScope(GlScope&&) noexcept = default;
  /// A scope cannot be assigned to.
  GlScope& operator=(GlScope&&) = delete;
  /// Ends the scope, so that kernels may use shared objects again.
  ~GlScope();

  // Each takes a shared buffer or texture of this Bridge, and throws `invalid_argument` for anything else.

  /// Returns the object's GL name, and declares that GL will only read it. A write is still detected and
  /// kept.
  gl::Name read(const Arg& object) { return use(object, Access::read); }
  /// Returns the object's GL name, and declares that GL may read it and change any of it.
  gl::Name write(const Arg& object) { return use(object, Access::read_write); }
  /// Returns the object's GL name, and declares that GL will write every byte before it reads any, so the old
  /// contents need not be there.
  gl::Name overwrite(const Arg& object) { return use(object, Access::overwrite); }

 private:
  friend class Bridge;
  friend GlScope detail::trusted(GlScope scope);
  explicit GlScope(std::shared_ptr<detail::Sharing> sharing) : sharing_(std::move(sharing)) {}
  gl::Name use(const Arg& object, Access access);

  std::shared_ptr<detail::Sharing> sharing_;
  bool is_in_use_ = false;
  bool is_trusted_ = false;
};

}  // namespace tandem
