#include <numeric>
#include <random>

#include <support/system.hpp>

#include "each_transport.hpp"

namespace tandem::test {
namespace {

using testing::Each;
using testing::ElementsAre;

Words counting(std::size_t count, std::uint32_t from) {
  Words words(count);
  std::iota(words.begin(), words.end(), from);
  return words;
}

// Valid texels in every format.
std::vector<std::byte> texel_pattern(Bytes bytes, unsigned seed) {
  std::vector<std::byte> texels(bytes);
  for (Bytes i = 0; i < bytes; ++i)
    texels[i] = static_cast<std::byte>(i % 2 == 0 ? i * 7 + i / 251 + seed : 0x30 + seed);
  return texels;
}

TEST_P(EachTransport, DrawsTheRightPictureWithOneHandOverAFrame) {
  EXPECT_EQ(Scene(*bridge).run(5), Scene::expected(5));
  EXPECT_EQ(bridge->status().active, GetParam());
  EXPECT_EQ(bridge->status().hand_overs, 5U);
  EXPECT_EQ(bridge->device().stats().shared, 0U);
}

TEST_P(EachTransport, ManyIdleObjectsStayWithGlUntilAKernelNeedsThem) {
  std::vector<SharedBuffer<std::uint32_t>> all(40);
  for (auto& words : all) words = bridge->shared_buffer<std::uint32_t>("words", 4);
  // Runs a kernel on the first `count` objects, and returns how many acquires that took.
  const auto frame = [&](std::size_t count) {
    const std::uint64_t before = driver.counters().acquires;
    for (std::size_t i = 0; i < count; ++i) add(all[i], 1);
    drawn(all[0]);
    return driver.counters().acquires - before;
  };
  Words acquires;
  for (const std::size_t count : {1, 1, 1, 1, 1, 1, 2, 2, 40, 40}) {
    if (count == 2) gl_fill(bridge->gl().write(all[1]), 0, 4, 100);
    acquires.push_back(static_cast<std::uint32_t>(frame(count)));
  }
  if (GetParam() == TransportKind::gl_sharing && driver.behaviour().sharing.emulated) {
    EXPECT_THAT(acquires, ElementsAre(1, 1, 1, 1, 1, 1, 2, 1, 3, 1));
  }
  EXPECT_THAT(drawn(all[0]), Each(10U));
  EXPECT_THAT(drawn(all[1]), Each(103U));
  EXPECT_THAT(drawn(all[39]), Each(2U));
}

TEST_P(EachTransport, ALargeBufferCrossesBothWaysEveryTime) {
  const auto words = bridge->shared_buffer<std::uint32_t>("words", 1'400'003);
  EXPECT_TRUE(drawn(words) == Words(words.size()));
  Words expected = counting(words.size(), 0);
  words.write(expected);
  for (std::uint32_t round = 1; round <= 3; ++round) {
    gl_fill(bridge->gl().write(words), round * 300'000, 1000, round);
    std::fill_n(expected.begin() + round * 300'000, 1000, round);
    add(words, round);
    for (std::uint32_t& word : expected) word += round;
    EXPECT_TRUE(drawn(words) == expected) << "round " << round;
  }
  EXPECT_TRUE(words.read() == expected);
}

TEST_P(EachTransport, EveryTextureFormatCrossesBothWays) {
  struct Format {
    TexelFormat format;
    GLenum channels;
    GLenum type;
  };
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  for (const Format& format : {Format{TexelFormat::r8, GL_RED, GL_UNSIGNED_BYTE},
                               {TexelFormat::r16, GL_RED, GL_UNSIGNED_SHORT},
                               {TexelFormat::r16ui, GL_RED_INTEGER, GL_UNSIGNED_SHORT},
                               {TexelFormat::r16i, GL_RED_INTEGER, GL_SHORT},
                               {TexelFormat::r32f, GL_RED, GL_FLOAT},
                               {TexelFormat::r32ui, GL_RED_INTEGER, GL_UNSIGNED_INT},
                               {TexelFormat::rgba8, GL_RGBA, GL_UNSIGNED_BYTE},
                               {TexelFormat::rgba16f, GL_RGBA, GL_HALF_FLOAT},
                               {TexelFormat::rgba32f, GL_RGBA, GL_FLOAT}}) {
    // In the widest format the last two are cut into runs of slices, and into rows within a slice.
    for (const Extent& extent : {Extent{301, 7}, Extent{33, 31, 71}, Extent{301, 233, 2}}) {
      if (extent.height > 200 && format.format != TexelFormat::rgba32f) continue;
      SCOPED_TRACE(std::string(to_string(format.format)) + " of depth " + std::to_string(extent.depth));
      const SharedTexture texture = bridge->shared_texture("texture", {extent, format.format});
      std::vector<std::byte> found(texture.bytes(), std::byte{1});
      texture.read(found);
      EXPECT_TRUE(found == std::vector<std::byte>(found.size()));

      const std::vector<std::byte> from_cl = texel_pattern(found.size(), 1);
      texture.write(from_cl);
      glGetTextureImage(bridge->gl().read(texture), 0, format.channels, format.type, found.size(),
                        found.data());
      EXPECT_TRUE(found == from_cl);

      const std::vector<std::byte> from_gl = texel_pattern(found.size(), 2);
      const gl::Name name = bridge->gl().overwrite(texture);
      if (extent.depth > 1) {
        glTextureSubImage3D(name, 0, 0, 0, 0, extent.width, extent.height, extent.depth, format.channels,
                            format.type, from_gl.data());
      } else {
        glTextureSubImage2D(name, 0, 0, 0, extent.width, extent.height, format.channels, format.type,
                            from_gl.data());
      }
      texture.read(found);
      EXPECT_TRUE(found == from_gl);
    }
  }
}

TEST_P(EachTransport, NarrowedUsesLeaveTheRestAlone) {
  const auto words = bridge->shared_buffer<std::uint32_t>("words", 6);
  gl_fill(bridge->gl().overwrite(words), 0, 6, 10);
  add(words.first(2), 1);
  words.write(Words{7}, 4);
  gl_fill(bridge->gl().overwrite(words.first(1)), 0, 1, 99);
  EXPECT_THAT(drawn(words), ElementsAre(99, 11, 10, 10, 7, 10));
  EXPECT_THAT(words.read(), ElementsAre(99, 11, 10, 10, 7, 10));
}

TEST_P(EachTransport, FillsAndCopiesOnTheDevice) {
  using Triple = std::array<std::uint32_t, 3>;
  const auto triples = bridge->shared_buffer<Triple>("triples", 7);
  triples.fill({1, 2, 3}, {1, 5});
  const Triple set{1, 2, 3};
  EXPECT_THAT(triples.read(), ElementsAre(Triple{}, set, set, set, set, set, Triple{}));

  const auto managed = bridge->device().buffer<std::uint32_t>("managed", 4);
  const auto words = bridge->shared_buffer<std::uint32_t>("words", 4);
  managed.write(counting(4, 1));
  words.fill(9);
  words.copy_from(managed, {2, 2}, 1);
  EXPECT_THAT(drawn(words), ElementsAre(9, 3, 4, 9));
  words.copy_to(managed, {0, 2}, 2);
  EXPECT_THAT(managed.read(), ElementsAre(1, 2, 9, 3));

  const std::uint32_t five = 5;
  clEnqueueFillBuffer(bridge->device().queue(), words.for_opencl(), &five, 4, 0, 8, 0, nullptr, nullptr);
  EXPECT_THAT(drawn(words), ElementsAre(5, 5, 4, 9));
  EXPECT_TRUE(bridge->shared_buffer<float>("empty", 0).read().empty());
}

TEST_P(EachTransport, ObjectsComeAndGoWhileKernelsHoldOthers) {
  const auto kept = bridge->shared_buffer<std::uint32_t>("kept", 4);
  add(kept, 1);
  std::ptrdiff_t files_at_first = 0;
  for (std::uint32_t round = 0; round < 20; ++round) {
    add(bridge->shared_buffer<std::uint32_t>("passing", 4), 1);
    add(kept, 1);
    if (round == 2) files_at_first = count_open_files();
  }
  EXPECT_THAT(drawn(kept), Each(21));
  EXPECT_EQ(bridge->status().hand_overs, 1U);
  // llvmpipe keeps the descriptor of each import.
  if (!bridge->gl_info().is_software) EXPECT_LE(count_open_files(), files_at_first);
}

TEST_P(EachTransport, TakesNoFreeMemoryFromASoftwareRenderer) {
  if (!bridge->gl_info().is_software) GTEST_SKIP() << "OpenGL runs on a card.";
  EXPECT_EQ(gl::free_memory(), std::nullopt);
  EXPECT_GT(bridge->device().stats().budget, 64 * mib);
}

TEST_P(EachTransport, ImportsTheUsersObjectsAndGivesThemBack) {
  const gl::Buffer buffer = gl::create_buffer();
  glNamedBufferStorage(buffer.get(), 16, counting(4, 1).data(), 0);
  const gl::Texture texture = gl::create_texture(GL_TEXTURE_2D);
  glTextureStorage2D(texture.get(), 1, GL_RGBA8, 2, 2);
  glTextureSubImage2D(texture.get(), 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, counting(4, 50).data());
  {
    const auto words = bridge->import_buffer<std::uint32_t>("mine", buffer.get());
    const SharedTexture image = bridge->import_texture("my picture", texture.get());
    Words texels(4);
    image.read(std::as_writable_bytes(std::span(texels)));
    EXPECT_EQ(texels, counting(4, 50));
    add(words, 10);
    EXPECT_EQ(bridge->gl().read(words), buffer.get());
    EXPECT_EQ(gl_words(buffer.get(), 4), counting(4, 11));
    add(words, 10);
  }
  EXPECT_EQ(gl_words(buffer.get(), 4), counting(4, 21));
  EXPECT_TRUE(glIsTexture(texture.get()));
}

TEST_P(EachTransport, LeavesGlStateAsItFoundIt) {
  const gl::Buffer mine = gl::create_buffer();
  const gl::Texture bound = gl::create_texture(GL_TEXTURE_2D);
  glNamedBufferStorage(mine.get(), 4, nullptr, 0);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, mine.get());
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, mine.get());
  glBindTexture(GL_TEXTURE_2D, bound.get());
  const std::vector<std::pair<GLenum, GLint>> settings{
      {GL_PACK_ALIGNMENT, 8}, {GL_UNPACK_ROW_LENGTH, 50}, {GL_PACK_SKIP_ROWS, 2}};
  for (const auto& [name, value] : settings) glPixelStorei(name, value);
  // An error that the user has yet to read.
  allow_gl_errors();
  glEnable(0);

  bridge.reset();
  bridge.emplace(options);
  const SharedTexture texture = bridge->shared_texture("texture", {{3, 3}, TexelFormat::r8});
  const std::vector<std::byte> texels = texel_pattern(9, 1);
  std::vector<std::byte> found(9);
  texture.write(texels);
  bridge->gl().write(texture);
  texture.read(found);
  EXPECT_EQ(found, texels);

  const auto value_of = [](GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
  };
  for (const auto& [name, value] : settings) EXPECT_EQ(value_of(name), value);
  EXPECT_EQ(value_of(GL_PIXEL_PACK_BUFFER_BINDING), mine.get());
  EXPECT_EQ(value_of(GL_PIXEL_UNPACK_BUFFER_BINDING), mine.get());
  EXPECT_EQ(value_of(GL_TEXTURE_BINDING_2D), bound.get());
  EXPECT_EQ(glGetError(), GL_INVALID_ENUM);
}

TEST_P(EachTransport, HostCopyCanBeForcedAndLeftWithNothingLost) {
  Scene scene(*bridge);
  const auto words = bridge->shared_buffer<std::uint32_t>("words", 4);
  const gl::Name name = bridge->gl().read(words);
  for (const bool forced : {true, false, true, false}) {
    add(words, 1);
    bridge->force_host_copy(forced);
    EXPECT_EQ(bridge->status().active, forced ? TransportKind::host_copy : GetParam());
    scene.run(1);
  }
  EXPECT_EQ(scene.run(1), Scene::expected(5));
  EXPECT_THAT(drawn(words), Each(4));
  EXPECT_EQ(bridge->gl().read(words), name);
}

TEST_P(EachTransport, AFailedReleaseMovesToHostCopyWithTheContents) {
  Scene scene(*bridge);
  scene.run(2);
  // The call fails only once, since a real driver must get its objects back in the end.
  driver.inject({.call = "clEnqueueRelease"});
  EXPECT_EQ(scene.run(2), Scene::expected(4));
  EXPECT_EQ(bridge->status().active, TransportKind::host_copy);
  expected_downgrades = GetParam() == TransportKind::host_copy ? 0 : 1;
}

TEST_P(EachTransport, GlReadsBackWhatKernelsWroteEachTime) {
  for (const std::size_t count : {1, 1000, 300'000}) {
    const auto words = bridge->shared_buffer<std::uint32_t>("words", count);
    for (std::uint32_t round = 1; round <= 6; ++round) {
      add(words, 1);
      EXPECT_TRUE(drawn(words) == Words(count, round)) << count << " words, round " << round;
    }
  }
}

// One buffer is Tandem's and one the user's, so external-memory takes both of its routes.
TEST_P(EachTransport, RandomUsesAgreeWithAModelThroughAFailure) {
  constexpr std::size_t size = 24;
  for (unsigned seed = 0; seed < 4; ++seed) {
    std::mt19937 random(seed);
    driver.inject({});
    program = {};
    bridge.reset();
    bridge.emplace(options);
    std::array<Words, 2> models{Words(size), counting(size, 0)};
    const gl::Buffer mine = gl::create_buffer();
    glNamedBufferStorage(mine.get(), size * 4, models[1].data(), 0);
    std::array buffers{bridge->shared_buffer<std::uint32_t>("own", size),
                       bridge->import_buffer<std::uint32_t>("mine", mine.get())};
    driver.inject(
        {.call = seed % 2 == 0 ? "clEnqueueAcquire" : "clEnqueueRelease", .nth = 20 + random() % 20});

    for (std::uint32_t step = 0; step < 400; ++step) {
      const std::size_t which = random() % 2;
      const std::size_t end = 1 + random() % size;
      const std::size_t start = random() % end;
      const auto part = buffers[which].first(end);
      const std::span<std::uint32_t> model(models[which].data(), end);
      switch (random() % 9) {
        case 0:
          add(part, step);
          for (std::uint32_t& word : model) word += step;
          break;
        case 1:
          part.fill(step, {start, end - start});
          std::ranges::fill(model.subspan(start), step);
          break;
        case 2:
          gl_fill(bridge->gl().write(part), start, end - start, step);
          std::ranges::fill(model.subspan(start), step);
          break;
        case 3:
          gl_fill(bridge->gl().overwrite(part), 0, end, step);
          std::ranges::fill(model, step);
          break;
        case 4: bridge->force_host_copy(random() % 4 == 0); break;
        case 5: bridge->shared_buffer<std::uint32_t>("passing", 1).fill(1); break;
        case 6:
          ASSERT_EQ(part.read(), Words(model.begin(), model.end())) << "seed " << seed << ", step " << step;
          break;
        default:
          ASSERT_EQ(drawn(part), Words(model.begin(), model.end())) << "seed " << seed << ", step " << step;
      }
    }
    expected_downgrades = GetParam() == TransportKind::host_copy ? 0 : 1;
    EXPECT_EQ(bridge->status().downgrades, expected_downgrades);
  }
}

TEST_P(EachTransport, ClosingLeavesTheGlContextWorking) {
  bridge.reset();
  bridge.emplace(options);
  EXPECT_EQ(Scene(*bridge).run(1), Scene::expected(1));
}

TEST_P(EachTransport, AHandleThatOutlivesTheBridgeThrowsAndEndsHarmlessly) {
  const auto words = bridge->shared_buffer<std::uint32_t>("words", 4);
  add(words, 1);
  GlScope scope = bridge->gl();
  bridge.reset();
  EXPECT_EQ(driver.counters().live_objects, 0U);
  EXPECT_EQ(words.name(), "words");
  EXPECT_TRUE(fails_with(ErrorCode::closed, {"'words'"}, [&] { words.read(); }));
  EXPECT_TRUE(fails_with(ErrorCode::closed, {"'words'"}, [&] { scope.read(words); }));
}

INSTANTIATE_TEST_SUITE_P(Interop, EachTransport, testing::ValuesIn(all_transports), transport_test_name);

}  // namespace
}  // namespace tandem::test
