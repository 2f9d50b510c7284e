#include <glad/gl.h>
#include <gtest/gtest.h>

#include <support/empty_handles.hpp>
#include <support/errors.hpp>
#include <support/system.hpp>
#include <tandem/interop/detail/gl/headless_context.hpp>
#include <tandem/interop/detail/gl/program.hpp>

namespace tandem {
namespace {

TEST(Gl, LoadingWithNoContextSaysSo) {
  EXPECT_TRUE(test::fails_with(ErrorCode::graphics, {"no OpenGL context is current"}, gl::load));
}

TEST(Gl, AnOwnerDeletesItsObjectOnce) {
  const gl::HeadlessContext context;
  gl::Buffer first = gl::create_buffer();
  const gl::Name name = first.get();
  gl::Buffer second = std::move(first);
  first = gl::Buffer();
  EXPECT_TRUE(glIsBuffer(name));
  second = gl::Buffer();
  EXPECT_FALSE(glIsBuffer(name));
}

TEST(Gl, AnUnknownCardStillGivesAContext) {
  const gl::HeadlessContext context(DeviceUuid{1, 2, 3});
  EXPECT_EQ(to_string(gl::context_info().window_system), test::headless_window_system_name);
  EXPECT_TRUE(gl::has_extension("GL_ARB_direct_state_access"));
}

TEST(Gl, AShaderErrorNamesFileAndLine) {
  const gl::HeadlessContext context;
  EXPECT_TRUE(test::fails_with(ErrorCode::build_failed, {"sky.vert:3: ", "missing"}, [] {
    gl::build_program("sky",
                      {.vertex = {"sky.vert", "#version 450\nvoid main() {\n  gl_Position = missing;\n}"}});
  }));
}

TEST(Gl, AnErrorFlagBecomesAnError) {
  const gl::HeadlessContext context;
  glEnable(0);
  EXPECT_TRUE(test::fails_with(ErrorCode::graphics, {"cannot draw", "GL_INVALID_ENUM"},
                               [] { gl::check_errors("draw"); }));
  EXPECT_NO_THROW(gl::check_errors("draw"));
}

TEST(HeadlessContexts, ThrowOnUseAfterAMove) {
  const gl::HeadlessContext context = test::moved_from(gl::HeadlessContext());
  test::expect_all_closed([&] { context.make_current(); });
}

}  // namespace
}  // namespace tandem
