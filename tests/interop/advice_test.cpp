// Advice is given only where following it can help.

#include <CL/cl_gl.h>
#include <gmock/gmock.h>

#include "probe/prober.hpp"

namespace tandem::test {

class Advice : public testing::Test {
 protected:
  std::string after_refused_context(int code) const {
    return detail::advice_for(
        {.transport = TransportKind::gl_sharing, .stage = "context creation", .code = code}, device, gl);
  }

  DeviceInfo device{.kind = DeviceKind::gpu, .name = "AMD Radeon RX 6600", .uuid = DeviceUuid{1}};
  gl::ContextInfo gl{.renderer = "AMD Radeon RX 6600", .uuid = DeviceUuid{1}};
};

TEST_F(Advice, ForASoftwareDeviceIsThatNothingIsWrong) {
  device = {.kind = DeviceKind::cpu, .name = "llvmpipe"};
  for (const gl::WindowSystem system : {gl::WindowSystem::egl, gl::WindowSystem::glx}) {
    for (const bool is_software : {false, true}) {
      gl.window_system = system;
      gl.is_software = is_software;
      for (const int code : {CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, CL_INVALID_OPERATION})
        EXPECT_THAT(after_refused_context(code), testing::StartsWith("Nothing needs mending"));
    }
  }
}

TEST_F(Advice, NamesAnotherCardOnlyIfThereMayBeOne) {
  const int code = CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
  EXPECT_THAT(after_refused_context(code), testing::StartsWith("Update"));
  device.uuid = DeviceUuid{2};
  EXPECT_THAT(after_refused_context(code), testing::StartsWith("OpenGL runs on another card"));
  EXPECT_THAT(after_refused_context(CL_INVALID_OPERATION),
              testing::HasSubstr("Choose the device on OpenGL's card"));
  device.uuid.reset();
  EXPECT_THAT(after_refused_context(code), testing::StartsWith("OpenGL may run on another card"));
  gl.is_software = true;
  EXPECT_THAT(after_refused_context(code), testing::StartsWith("OpenGL runs in software"));
}

TEST_F(Advice, ForFailingCopiesIsNeverAboutSharing) {
  gl.is_software = true;
  for (const DeviceKind kind : {DeviceKind::cpu, DeviceKind::gpu}) {
    device.kind = kind;
    EXPECT_THAT(detail::advice_for({.transport = TransportKind::host_copy, .stage = "release"}, device, gl),
                testing::StartsWith("Update"));
  }
}

TEST_F(Advice, NamesTheOtherWindowSystem) {
  EXPECT_THAT(after_refused_context(CL_INVALID_OPERATION), testing::HasSubstr("only under GLX"));
  gl.window_system = gl::WindowSystem::glx;
  EXPECT_THAT(after_refused_context(CL_INVALID_OPERATION), testing::HasSubstr("only under EGL"));
}

}  // namespace tandem::test
