#include <gmock/gmock.h>

#include <support/programs.hpp>
#include <support/scratch.hpp>

namespace tandem::test {
namespace {

/// The script behind ./run, on a system with no packages whose apt-get and sudo are stand-ins.
class Systems : public testing::Test {
 protected:
  Systems() {
    stand_in("dpkg-query", "exit 1");
    stand_in("sudo", "exec \"$@\"");
  }

  void stand_in(const std::string& name, const std::string& script) const {
    std::filesystem::permissions(scratch.write(name, "#!/bin/sh\n" + script + '\n'),
                                 std::filesystem::perms::owner_all);
  }

  Outcome install_on(const std::string& os_release) const {
    return run_to_end({.program = "bash",
                       .arguments = {"-euc", R"(source "$0"; os_release=$1; install_packages libtiff-dev)",
                                     TANDEM_SOURCE_DIR "/cmake/packages.sh",
                                     scratch.write("os-release", os_release).string()},
                       .environment = {{"PATH", scratch.path().string() + ":/usr/bin:/bin"}}});
  }

  Scratch scratch;
};

TEST_F(Systems, OneThatIsTooOldIsToldSoBeforeAnythingIsInstalled) {
  stand_in("apt-get", "echo apt-get ran");
  for (const char* release :
       {"PRETTY_NAME='Old 1'\nID=ubuntu\nVERSION_CODENAME=jammy\n",
        "PRETTY_NAME='Old 1'\nID=linuxmint\nVERSION_CODENAME=vera\nUBUNTU_CODENAME=jammy\n",
        "PRETTY_NAME='Old 1'\nID=debian\nVERSION_CODENAME=bullseye\n"}) {
    const Outcome outcome = install_on(release);
    EXPECT_EQ(outcome.status, 1) << release;
    EXPECT_THAT(outcome.errors, testing::ContainsRegex("Old 1 is too old.*Debian 12.*Ubuntu 24.04"));
    EXPECT_THAT(outcome.errors, testing::Not(testing::HasSubstr("apt-get ran")));
  }
  for (const char* release :
       {"ID=ubuntu\nUBUNTU_CODENAME=noble\n", "ID=debian\nVERSION_CODENAME=trixie\n", ""}) {
    const Outcome outcome = install_on(release);
    EXPECT_EQ(outcome.status, 0) << release;
    EXPECT_THAT(outcome.errors, testing::HasSubstr("apt-get ran"));
  }
}

TEST_F(Systems, WhatAptRefusedIsNotToBeRunAgainAsRoot) {
  stand_in("apt-get", "echo Unable to locate package >&2; exit 100");
  const Outcome outcome = install_on("ID=debian\n");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, testing::ContainsRegex("Unable to locate package.*Debian 12"));
  EXPECT_THAT(outcome.errors, testing::Not(testing::HasSubstr("As root")));
}

TEST_F(Systems, LaszipComesFromAptOrElseFromCondaWithoutItsOtherLibraries) {
  const auto install = [&] {
    return run_to_end({.program = "bash",
                       .arguments = {"-euc", R"(source "$0"; local_prefix=$1; install_format_packages)",
                                     TANDEM_SOURCE_DIR "/cmake/packages.sh", (scratch / "local").string()},
                       .environment = {{"PATH", scratch.path().string() + ":/usr/bin:/bin"}}});
  };
  stand_in("apt-get", "echo apt-get $*");
  stand_in("micromamba",
           R"(while [ "$1" != --prefix ]; do shift; done; mkdir -p "$2/lib" "$2/include/laszip"; cd "$2"
                            touch lib/liblaszip.so.8 lib/libstdc++.so.6 include/laszip/laszip_api.h
                            mkdir -p ../root/pkgs/laszip/info/licenses; touch ../root/pkgs/laszip/info/licenses/COPYING)");
  stand_in("apt-cache", "echo Version: 3.5");
  EXPECT_THAT(install().errors, testing::ContainsRegex("apt-get install [^\n]*liblaszip-dev"));
  EXPECT_FALSE(exists(scratch / "local"));

  stand_in("apt-cache", "exit 100");
  EXPECT_EQ(install().status, 0);
  EXPECT_TRUE(exists(scratch / "local/lib/liblaszip.so.8"));
  EXPECT_TRUE(exists(scratch / "local/share/doc/laszip/copyright"));
  EXPECT_FALSE(exists(scratch / "local/lib/libstdc++.so.6"));
  EXPECT_THAT(install().errors, testing::Not(testing::HasSubstr("LASzip")));
}

}  // namespace
}  // namespace tandem::test
