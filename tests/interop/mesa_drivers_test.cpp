// The drivers that share through Mesa's OpenGL: Intel's compute runtime, AMD's ROCm and rusticl.

#include <CL/cl_gl.h>

#include <support/virtual_display.hpp>

#include <tandem/interop/detail/gl/context.hpp>

#include "rig.hpp"

namespace tandem::test {

using ADriverOverMesaThat = SharingDriver;

TEST_F(ADriverOverMesaThat, LooksForGlxInTheGlobalSymbolScope) {
  if (!find_program("Xvfb")) GTEST_SKIP() << "Xvfb is not installed";
  context.reset();
  const VirtualDisplay display;
  context = probe::ProbeContext::windowed();
  ASSERT_TRUE(context);
  sharing().without_global_gl = Mishap::refuse;
  expect_right_picture(TransportKind::gl_sharing, "intact");

  options.disabled_workarounds = {"global-gl-symbols"};
  expect_right_picture(TransportKind::host_copy, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR");
  sharing().without_global_gl = Mishap::crash;
  options.probe.reprobe = true;
  expect_right_picture(TransportKind::host_copy, "context creation crashed");
  context.reset();
}

TEST_F(ADriverOverMesaThat, LooksForMesasOwnGlxLibraryThere) {
  if (!find_program("Xvfb")) GTEST_SKIP() << "Xvfb is not installed";
  context.reset();
  const VirtualDisplay display;
  context = probe::ProbeContext::windowed();
  ASSERT_TRUE(context);
  const bool is_mesa = gl::context_info().version.find("Mesa") != std::string::npos;
  sharing().without_global_gl = Mishap::refuse;
  sharing().looks_for_mesa_glx = true;
  if (is_mesa) expect_right_picture(TransportKind::gl_sharing, "intact");
  context.reset();
  if (!is_mesa) GTEST_SKIP() << "OpenGL is not Mesa's";
}

TEST_F(ADriverOverMesaThat, LooksForGlItselfThereInTheSharingQuery) {
  if (!is_on_pocl()) GTEST_SKIP() << "only PoCL can be told to offer two devices";
  sharing().without_global_gl = Mishap::crash;
  // Without an answer to the query, the second of these devices would be taken as the better.
  const Outcome start =
      run_beside({"start-bridge", {cache.path().string()}, {{"POCL_DEVICES", "basic pthread"}}});
  EXPECT_THAT(start.output, HasSubstr("device 0, gl-sharing: real data")) << start.errors;
}

TEST_F(ADriverOverMesaThat, LeavesAnImportedBufferBound) {
  sharing().binds_imported_buffers = true;
  const gl::Buffer own = gl::create_buffer();
  glBindBuffer(GL_ARRAY_BUFFER, own.get());
  expect_right_picture(TransportKind::gl_sharing, "intact");
  GLint bound = 0;
  glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &bound);
  EXPECT_EQ(static_cast<gl::Name>(bound), own.get());
}

TEST_F(ADriverOverMesaThat, ImportsOnlyTheStartOfAHugeBuffer) {
  sharing().buffer_size_wraps_at = 4 * mib;
  Bridge bridge(options);
  const auto words = bridge.shared_buffer<std::uint32_t>("words", mib + 16);
  words.fill(7);
  EXPECT_EQ(gl_words(bridge.gl().read(words), words.size()).back(), 7U);
  EXPECT_THAT(bridge.status().reason, HasSubstr("import gave a buffer that is too small"));
}

TEST_F(ADriverOverMesaThat, RoundsBuffersUpAndSharesNo3dTexture) {
  sharing().buffer_size_step = 64 * kib;
  sharing().refuses_3d_textures = true;
  const Verdict verdict = expect_right_picture(TransportKind::gl_sharing, "CL_INVALID_GL_OBJECT");
  EXPECT_THAT(verdict.copied_textures,
              testing::AllOf(testing::SizeIs(all_texel_formats.size()),
                             testing::Each(testing::Field(&CopiedTexture::is_3d, true))));
}

TEST_F(ADriverOverMesaThat, DoesNotSeeThatGlHasClearedATexture) {
  sharing().misses_clears = true;
  Bridge bridge(options);
  const SharedTexture texture = bridge.shared_texture("texel", {{1, 1}, TexelFormat::rgba8});
  Words texel{0x11223344};
  texture.write(std::as_bytes(std::span(texel)));
  glClearTexImage(bridge.gl().write(texture), 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  texture.read(std::as_writable_bytes(std::span(texel)));
  EXPECT_EQ(texel, Words{0});
  EXPECT_EQ(bridge.status().active, TransportKind::gl_sharing);
}

TEST_F(ADriverOverMesaThat, MustBeEnabledIsEnabledInTheProbeToo) {
  if (list_devices().front().platform == "rusticl")
    GTEST_SKIP() << "the real driver may itself need the variable that this test unsets";
  driver.behaviour().is_rusticl = true;
  const Outcome start =
      run_beside({"start-bridge", {cache.path().string()}, {{"RUSTICL_ENABLE", std::nullopt}}});
  EXPECT_THAT(start.output, HasSubstr("gl-sharing: real data")) << start.errors;
}

}  // namespace tandem::test
