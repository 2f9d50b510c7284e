// Shaded and GlCalls: a program's own GLSL and GL calls among the views.

#include <glad/gl.h>

#include <random>

#include <support/studio.hpp>

namespace tandem::test {

using OwnGl = Studio;

TEST_F(OwnGl, AProgramsOwnShaderSharesTheCameraAndDepth) {
  const std::filesystem::path file = scratch.write("own.glsl", R"(
    #include <tandem/view.glsl>
    #ifdef VERTEX_STAGE
    layout(location = 0) in vec3 position;
    layout(binding = 0, std430) readonly buffer Shift { float shift; };
    void main() { gl_Position = view.world_to_clip * vec4(position + vec3(shift, 0, 0), 1); }
    #else
    uniform vec4 tint;
    out vec4 color;
    void main() { color = tint; }
    #endif)");
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    frame.draw(Mesh{.positions = shared(app, rectangle({2, -1}, {3, 1}, 1.0f)), .color = blue});
    frame.draw(Shaded{.shader = app.shader(file),
                      .attributes = {managed(app, rectangle({-2, -2}, {2, 2}))},
                      .buffers = {shared<float>(app, {4})},
                      .uniforms = {{"tint", Color::hex(0xFF8040)}}});
  });
  EXPECT_THAT(picture.at(150, 50), Shows(Color::hex(0xFF8040)));
  EXPECT_THAT(picture.at(125, 50), ShowsLit(blue));
  EXPECT_THAT(picture.at(100, 50), Shows(black));
}

// Draws a square for each instance, at the x that a storage block holds for it.
std::string squares_shader(std::string_view qualifier) {
  return R"(
    #include <tandem/view.glsl>
    #ifdef VERTEX_STAGE
    layout(location = 0) in vec3 position;
    // This block may be readonly.
    layout(binding = 0, std430) )" +
         std::string(qualifier) + R"( buffer Shifts { float shifts[]; };
    void main() { gl_Position = view.world_to_clip * vec4(position + vec3(shifts[gl_InstanceID], 0, 0), 1); }
    #else
    out vec4 color;
    void main() { color = vec4(1); }
    #endif)";
}

TEST_F(OwnGl, AShaderReadsManagedBuffersAndTakesItsInstancesFromTheDevice) {
  const std::filesystem::path file = scratch.write("squares.glsl", squares_shader("readonly"));
  options.frames = 3;
  for (const bool is_chunked : {false, true}) {
    const Picture picture = shoot([&](App& app) {
      const Shader shader = app.shader(file);
      const auto square = managed(app, rectangle({-1, -1}, {1, 1}));
      const auto whole = app.buffer<float>("shifts", 4);
      const auto chunked = app.chunked_buffer<float>("chunked shifts", 4, 2);
      const auto instances = managed<int>(app, {1});
      app.camera() = head_on(CameraMode::flat);
      for (Frame& frame : app.frames()) {
        if (frame.index() == 2) {
          const std::vector<float> shifts{-6, -3, 3, 6};
          whole.write(shifts);
          chunked.write(shifts);
          instances.fill(3);
        }
        frame.draw(Shaded{.shader = shader,
                          .instances = instances,
                          .attributes = {square},
                          .buffers = {is_chunked ? Array(chunked) : Array(whole)}});
      }
    });
    for (const int x : {40, 70, 130}) EXPECT_THAT(picture.at(x, 50), Shows(white)) << x;
    EXPECT_EQ(count_lit(picture, {0, 0}, {200, 100}), 3 * 400);
  }
}

TEST_F(OwnGl, ABlockThatCouldWriteToACopyAndANegativeCountOfInstancesAreRefused) {
  const auto draw = [&](std::string_view qualifier, const std::function<Count(App&)>& instances) {
    shoot_frames([&](App& app, Frame& frame) {
      frame.draw(Shaded{.shader = app.shader(scratch.write("squares.glsl", squares_shader(qualifier))),
                        .instances = instances(app),
                        .attributes = {shared(app, rectangle({-1, -1}, {1, 1}))},
                        .buffers = {managed<float>(app, {0}, "shifts")}});
    });
  };
  constexpr ErrorCode code = ErrorCode::invalid_argument;
  EXPECT_TRUE(fails_with(code, {"'shifts'", "readonly"}, [&] { draw("", [](App&) { return 1; }); }));
  EXPECT_TRUE(
      fails_with(code, {"Shaded::instances is -1"}, [&] { draw("readonly", [](App&) { return -1; }); }));
  EXPECT_TRUE(fails_with(code, {"'copies' is -3", "Shaded::instances"}, [&] {
    draw("readonly", [](App& app) { return managed<int>(app, {-3}, "copies"); });
  }));
}

TEST_F(OwnGl, AShaderErrorNamesTheIncludedFileAndItsLine) {
  scratch.write("part.glsl", "// one\n// two\nfloat broken() { return nonsense; }\n");
  const std::filesystem::path file =
      scratch.write("own.glsl", "#version 450\n#include \"part.glsl\"\nvoid main() {}\n");
  App app(options);
  EXPECT_TRUE(fails_with(ErrorCode::build_failed, {"part.glsl:3:", "nonsense"}, [&] { app.shader(file); }));
}

TEST_F(OwnGl, CommentsChooseNoStageAndIncludeNothing) {
  const std::filesystem::path file = scratch.write("own.glsl", R"(// No COMPUTE_STAGE here.
    /* Nor a GEOMETRY_STAGE, nor
    #include "absent.glsl"
    #version 100
    */
    #ifdef VERTEX_STAGE
    void main() { gl_Position = vec4(gl_VertexID); }
    #else
    void main() { nonsense; }
    #endif)");
  App app(options);
  EXPECT_TRUE(fails_with(ErrorCode::build_failed, {"own.glsl:9:", "nonsense"}, [&] { app.shader(file); }));
}

TEST_F(OwnGl, ALongerNameChoosesNoStage) {
  const std::filesystem::path file = scratch.write("own.glsl", R"(#include <tandem/view.glsl>
    const float NO_COMPUTE_STAGE = 1, GEOMETRY_STAGES = 0;
    #ifdef VERTEX_STAGE
    layout(location = 0) in vec3 position;
    void main() { gl_Position = view.world_to_clip * vec4(position, 1); }
    #else
    out vec4 color;
    void main() { color = vec4(NO_COMPUTE_STAGE, GEOMETRY_STAGES, 0, 1); }
    #endif)");
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    frame.draw(Shaded{.shader = app.shader(file), .attributes = {shared(app, rectangle({-1, -1}, {1, 1}))}});
  });
  EXPECT_THAT(picture.at(100, 50), Shows(red));
}

TEST_F(OwnGl, TextAndPlotsFromACallbackLookAsTheyDoFromTheLoop) {
  options.size = {400, 300};
  const auto annotate = [](Frame& frame) {
    frame.text("12 triangles");
    frame.plot("triangles", 12);
  };
  const Picture from_loop = shoot_frames([&](App&, Frame& frame) { annotate(frame); });
  const Picture from_callback = shoot_frames([&](App&, Frame& frame) {
    frame.draw(GlCalls{.draw = [&](GlScope&, const Projection&) { annotate(frame); }});
  });
  EXPECT_GT(count_lit(from_loop, {0, 0}, {120, 40}), 50);
  EXPECT_TRUE(same_pixels(from_callback, from_loop));
}

TEST_F(OwnGl, AShaderPastTheLimitIsRefusedWithThatLimit) {
  const std::filesystem::path file = scratch.write("own.glsl", "");
  std::filesystem::resize_file(file, 64 * mib + 1);
  App app(options);
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"own.glsl", "64 MiB"}, [&] { app.shader(file); }));
}

TEST_F(OwnGl, TheCompilersWarningsAreShownWithTheirLine) {
  // Mesa does not compile, and so does not warn of, a text that its cache knows.
  const std::filesystem::path file = scratch.write(
      "own.glsl", "// one\n#extension GL_no_such_thing : warn\nvoid main() {}\nconst uint fresh = " +
                      std::to_string(std::random_device{}()) + "u;\n");
  App app(options);
  app.shader(file);
  // NVIDIA blames the line after a directive.
  EXPECT_THAT(warnings, testing::Contains(testing::ContainsRegex("own.glsl:[23]:.*no_such_thing")));
}

TEST_F(OwnGl, WhatAProgramsOwnGlWritesReachesKernelsThoughItWasDeclaredAsRead) {
  const std::filesystem::path file = scratch.write("own.glsl", R"(
    #ifdef VERTEX_STAGE
    layout(binding = 0, std430) buffer Mark { uint mark; };
    void main() { mark = 5; gl_Position = vec4(0, 0, 0, 1); }
    #else
    void main() {}
    #endif)");
  shoot([&](App& app) {
    const auto by_shader = app.shared_buffer<std::uint32_t>("by shader", 1);
    const auto by_calls = app.shared_buffer<std::uint32_t>("by calls", 1);
    for (Frame& frame : app.frames()) {
      frame.draw(Shaded{
          .shader = app.shader(file), .primitive = Primitive::points, .count = 1, .buffers = {by_shader}});
      frame.draw(GlCalls{.draw = [=](GlScope& gl, const Projection&) {
        const std::uint32_t mark = 6;
        glClearNamedBufferData(gl.read(by_calls), GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, &mark);
      }});
    }
    EXPECT_EQ(by_shader.read()[0], 5U);
    EXPECT_EQ(by_calls.read()[0], 6U);
  });
}

TEST_F(OwnGl, AUniformIsBlamedOnlyForItsOwnType) {
  const std::filesystem::path file = scratch.write("own.glsl", R"(
    #ifdef VERTEX_STAGE
    layout(location = 0) in vec3 position;
    uniform float scale;
    void main() { gl_Position = vec4(scale * position, 1); }
    #else
    void main() {}
    #endif)");
  const auto draw = [&](auto scale, bool after_an_error) {
    shoot_frames([&](App& app, Frame& frame) {
      allow_gl_errors();
      frame.draw(Shaded{.shader = app.shader(file),
                        .attributes = {shared(app, rectangle({-1, -1}, {1, 1}))},
                        .uniforms = {{"scale", scale}}});
      if (after_an_error) glEnable(0);
    });
  };
  EXPECT_TRUE(fails_with(ErrorCode::argument_mismatch, {"'scale'", "1.0f"}, [&] { draw(1, false); }));
  EXPECT_TRUE(fails_with(ErrorCode::graphics, {"own GL calls"}, [&] { draw(1.0f, true); }));
}

TEST_F(OwnGl, AMisspeltUniformIsWarnedOfOnce) {
  options.frames = 3;
  shoot([&](App& app) {
    const Shader shader = app.shader(scratch.write("own.glsl", R"(
      #ifdef VERTEX_STAGE
      uniform float scale;
      void main() { gl_Position = vec4(scale); }
      #else
      void main() {}
      #endif)"));
    for (Frame& frame : app.frames()) {
      frame.draw(Shaded{.shader = shader, .count = 3, .uniforms = {{"scale", 1.0f}, {"sclae", 1.0f}}});
      frame.draw(Shaded{.shader = shader, .count = 3, .uniforms = {{"sclae", 2}, {"tint", red}}});
      frame.draw(Points{.positions = shared(app, rectangle({-1, -1}, {1, 1}))});
    }
  });
  using testing::HasSubstr;
  EXPECT_THAT(warnings,
              testing::ElementsAre(HasSubstr("own.glsl' has no uniform 'sclae'"), HasSubstr("'tint'")));
}

TEST_F(OwnGl, AProgramsOwnGlCallsCannotSpoilLaterViews) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    frame.draw(GlCalls{.draw = [](GlScope&, const Projection& projection) {
      glScissor(0, 0, projection.size.x / 4, projection.size.y);
      glClearColor(0, 1, 0, 1);
      glClear(GL_COLOR_BUFFER_BIT);
      glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
      glEnable(GL_CULL_FACE);
      glCullFace(GL_FRONT_AND_BACK);
      glBindFramebuffer(GL_FRAMEBUFFER, 0);
    }});
    frame.draw(Mesh{.positions = shared(app, rectangle({-1, -1}, {1, 1})), .color = red});
  });
  EXPECT_THAT(picture.at(10, 50), Shows(green));
  EXPECT_THAT(picture.at(100, 50), ShowsLit(red));
}

TEST_F(OwnGl, AProgramsOwnClipSpaceAndPixelSettingsChangeNothing) {
  const auto shoot_after = [&](const std::function<void()>& calls) {
    return shoot_frames([&](App& app, Frame& frame) {
      frame.draw(GlCalls{.draw = [&](GlScope&, const Projection&) { calls(); }});
      const auto corners = shared(app, rectangle({-1, 1}, {2, 3}));
      frame.draw(Mesh{.positions = corners, .color = ColorBy{component(corners, 0)}});
    });
  };
  const Picture plain = shoot_after([] {});
  EXPECT_GT(count_lit(plain, {90, 20}, {30, 20}), 500);
  EXPECT_TRUE(same_pixels(plain, shoot_after([] {
                            glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
                            glDepthRange(1.0, 0.0);
                            glEnable(GL_SAMPLE_MASK);
                            glSampleMaski(0, 1);
                            glPixelStorei(GL_UNPACK_SKIP_PIXELS, 9);
                          })));
}

}  // namespace tandem::test
