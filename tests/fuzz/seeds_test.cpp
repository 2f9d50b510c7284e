#include <gtest/gtest.h>

#include "target.hpp"

namespace tandem::fuzz {
namespace {

struct NamedTarget {
  const char* name;
  Target target;
};

class Seeds : public testing::TestWithParam<NamedTarget> {};

// A seed that is refused at its first line would leave the fuzzer nothing to explore.
TEST_P(Seeds, AreAcceptedWholeAndSurvivedDamaged) {
  const Target& target = GetParam().target;
  constexpr std::size_t places = 16;
  const std::vector<std::string> seeds = target.seeds();
  ASSERT_FALSE(seeds.empty());
  for (const std::string& seed : seeds) {
    SCOPED_TRACE(testing::PrintToString(seed.substr(0, 80)));
    EXPECT_NO_THROW(target.consume(seed));
    for (std::size_t at = 0; at < seed.size(); at += seed.size() / places + 1) {
      for (const std::string& damaged : {seed.substr(0, at), std::string(seed).replace(at, 1, "\xFF")})
        EXPECT_NO_THROW(feed(target, damaged)) << "at byte " << at;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Of, Seeds,
                         testing::Values(NamedTarget{"Caches", caches()},
                                         NamedTarget{"CommandLines", command_lines()},
                                         NamedTarget{"HostLimits", host_limits()},
                                         NamedTarget{"KernelSources", kernel_sources()},
                                         NamedTarget{"Points", points()}, NamedTarget{"Settings", settings()},
                                         NamedTarget{"ShaderSources", shader_sources()},
                                         NamedTarget{"Traces", traces()}, NamedTarget{"Volumes", volumes()}),
                         [](const auto& instance) { return instance.param.name; });

#ifdef TANDEM_READS_ZARR
INSTANTIATE_TEST_SUITE_P(OfOptional, Seeds, testing::Values(NamedTarget{"Zarr", zarr()}),
                         [](const auto& instance) { return instance.param.name; });
#endif

}  // namespace
}  // namespace tandem::fuzz
