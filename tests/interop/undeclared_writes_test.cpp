#include "each_transport.hpp"

namespace tandem::test {

/// Writes that break their declaration reach the other side, whatever the transport.
class EachTransportKeeps : public EachTransport {
 protected:
  void add_through_const(const SharedBuffer<std::uint32_t>& words) {
    if (!program) {
      program = bridge->device().program_from_text(
          {"const.cl",
           "kernel void add(global uint* words, uint n) { words[get_global_id(0)] += n; }\n"
           "kernel void lie(const global uint* words) { ((global uint*)words)[get_global_id(0)] += 1; }\n"
           "kernel void look(const global uint* words) {}"});
    }
    program["lie"].run(words.size(), words);
  }

  SharedTexture red_texture(Extent extent) {
    return bridge->shared_texture("red", {extent, TexelFormat::r8});
  }
};

TEST_P(EachTransportKeeps, AKernelsWriteThroughConst) {
  const auto words = bridge->shared_buffer<std::uint32_t>("words", 1001);
  for (std::uint32_t round = 1; round <= 3; ++round) {
    add_through_const(words);
    EXPECT_EQ(drawn(words), Words(words.size(), round));
  }
}

TEST_P(EachTransportKeeps, SuchAWriteBesideDeclaredWritesToAPart) {
  const auto words = bridge->shared_buffer<std::uint32_t>("words", 4);
  add_through_const(words.first(2));
  add_through_const(words);
  words.write(Words{7});
  EXPECT_EQ(drawn(words), (Words{7, 2, 1, 1}));
  add_through_const(words);
  gl_fill(bridge->gl().overwrite(words.first(1)), 0, 1, 0);
  EXPECT_EQ(drawn(words), (Words{0, 3, 2, 2}));
  EXPECT_EQ(words.read(), (Words{0, 3, 2, 2}));
}

TEST_P(EachTransportKeeps, SuchAWriteThroughAChangeOfTransport) {
  const auto words = bridge->shared_buffer<std::uint32_t>("words", 4);
  for (const bool forced : {true, false}) {
    add_through_const(words);
    bridge->force_host_copy(forced);
  }
  EXPECT_EQ(drawn(words), Words(4, 2));
}

TEST_P(EachTransportKeeps, SuchAWriteToTheProgramsOwnBuffer) {
  const gl::Buffer own = gl::create_buffer();
  glNamedBufferData(own.get(), 16, Words(4, 5).data(), GL_DYNAMIC_DRAW);
  add_through_const(bridge->import_buffer<std::uint32_t>("own", own.get()));
  EXPECT_EQ(gl_words(own.get(), 4), Words(4, 6));
}

TEST_P(EachTransportKeeps, AWriteByTheProgramsOwnOpenClCalls) {
  const auto words = bridge->shared_buffer<std::uint32_t>("words", 4);
  const std::uint32_t value = 9;
  check_cl(clEnqueueFillBuffer(bridge->device().queue(), words.for_opencl(Access::read), &value, sizeof value,
                               0, words.bytes(), 0, nullptr, nullptr),
           "clEnqueueFillBuffer");
  EXPECT_EQ(drawn(words), Words(4, 9));

  const SharedTexture texture = red_texture({4, 1});
  const std::array<std::size_t, 3> origin{}, region{4, 1, 1};
  check_cl(clEnqueueWriteImage(bridge->device().queue(), texture.for_opencl(Access::read), CL_TRUE,
                               origin.data(), region.data(), 0, 0, "abcd", 0, nullptr, nullptr),
           "clEnqueueWriteImage");
  std::string texels(4, ' ');
  glGetTextureImage(bridge->gl().read(texture), 0, GL_RED, GL_UNSIGNED_BYTE, 4, texels.data());
  EXPECT_EQ(texels, "abcd");
}

TEST_P(EachTransportKeeps, AWriteByGlToAnyByteOfABufferThatItOnlyDeclaredToRead) {
  const auto bytes = bridge->shared_buffer<std::uint8_t>("bytes", 100'003);
  std::vector<std::uint8_t> expected(bytes.size());
  for (const std::size_t at : {0, 50'001, 99'999, 100'002}) {
    expected[at] = 200;
    glClearNamedBufferSubData(bridge->gl().read(bytes), GL_R8UI, at, 1, GL_RED_INTEGER, GL_UNSIGNED_BYTE,
                              &expected[at]);
    EXPECT_TRUE(bytes.read() == expected) << "byte " << at;
  }
}

TEST_P(EachTransportKeeps, AWriteByGlToSuchATexture) {
  for (const Extent extent : {Extent{5, 3}, Extent{5, 3, 3}}) {
    const SharedTexture texture = red_texture(extent);
    std::vector<std::byte> expected(texture.bytes());
    expected.back() = std::byte{200};
    glClearTexSubImage(bridge->gl().read(texture), 0, 4, 2, extent.depth - 1, 1, 1, 1, GL_RED,
                       GL_UNSIGNED_BYTE, &expected.back());
    std::vector<std::byte> found(texture.bytes());
    texture.read(found);
    EXPECT_EQ(found, expected);
  }
}

TEST_P(EachTransportKeeps, FromCopyingWhatBothSidesReallyOnlyRead) {
  const auto words = bridge->shared_buffer<std::uint32_t>("words", 1001);
  const SharedTexture texture = red_texture({5, 3});
  add_through_const(words);
  drawn(words);
  const TransportStatus before = bridge->status();
  std::vector<std::byte> texels(texture.bytes());
  for (int frame = 0; frame < 3; ++frame) {
    program["look"].run(1, words);
    texture.read(texels);
    drawn(words);
    bridge->gl().read(texture);
  }
  EXPECT_EQ(bridge->status().copied_to_gl, before.copied_to_gl);
  EXPECT_EQ(bridge->status().copied_to_cl, before.copied_to_cl);
}

TEST_P(EachTransportKeeps, TheProgramsBindingsWhileItLooksForSuchWrites) {
  const auto words = bridge->shared_buffer<std::uint32_t>("words", 4);
  const gl::Buffer own = gl::create_buffer();
  glNamedBufferData(own.get(), 1024, nullptr, GL_DYNAMIC_DRAW);
  glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 1, own.get(), 256, 512);
  drawn(words);
  words.read();
  std::array<GLint, 4> state{};
  glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, 0, &state[0]);
  glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_START, 1, &state[1]);
  glGetIntegerv(GL_SHADER_STORAGE_BUFFER_BINDING, &state[2]);
  glGetIntegerv(GL_CURRENT_PROGRAM, &state[3]);
  EXPECT_THAT(state, testing::ElementsAre(0, 256, own.get(), 0));
}

INSTANTIATE_TEST_SUITE_P(Interop, EachTransportKeeps, testing::ValuesIn(all_transports), transport_test_name);

TEST_F(SharingDriver, CheckModeNamesAnUndeclaredWriteByGl) {
  options.transport = TransportKind::host_copy;
  options.device.check = true;
  Bridge bridge(options);
  const auto words = bridge.shared_buffer<std::uint32_t>("words", 4);
  gl_fill(bridge.gl().read(words), 0, 4, 3);
  EXPECT_TRUE(fails_with(ErrorCode::access_violation, {"'words'", "gl.read"}, [&] { words.read(); }));
  EXPECT_EQ(words.read(), Words(4, 3));
}

TEST_F(SharingDriver, CheckModeFindsAnUnwrittenTexelOfASharedTexture) {
  options.device.check = true;
  Bridge bridge(options);
  const SharedTexture texture = bridge.shared_texture("picture", {{3, 1}, TexelFormat::r8});
  const Program program = bridge.device().program_from_text(
      {"paint.cl",
       "kernel void paint(write_only image2d_t to) { write_imagef(to, (int2)(get_global_id(0), 0), 1); }"});
  EXPECT_TRUE(fails_with(ErrorCode::access_violation, {"'picture'", "byte 2"},
                         [&] { program["paint"].run(2, overwrite(texture)); }));
  EXPECT_NO_THROW(program["paint"].run(3, overwrite(texture)));
}

TEST_F(SharingDriver, AFailedKernelIsAnErrorOnABridgeOfOnesOwn) {
  for (const TransportKind transport : {TransportKind::gl_sharing, TransportKind::host_copy}) {
    options.transport = transport;
    Bridge bridge(options);
    const auto words = bridge.shared_buffer<std::uint32_t>("words", 1);
    const Program program = bridge.device().program_from_text(
        {"add.cl", "kernel void add(global uint* words) { words[0] += 1; }"});
    driver.inject({.call = "clEnqueueNDRangeKernel", .nth = 3, .mishap = Mishap::fail_event});
    EXPECT_TRUE(fails_with(ErrorCode::contents_lost, {"a kernel"}, [&] {
      for (int i = 0; i < 5; ++i) program["add"].run(1, words);
      bridge.gl().read(words);
    }));
  }
}

}  // namespace tandem::test
