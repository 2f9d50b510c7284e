#include "common/loaded_library.hpp"

#include <support/errors.hpp>

namespace tandem::test {

TEST(LoadedLibraries, OneThatIsGoneSaysWhereToPutIt) {
  EXPECT_TRUE(fails_with(ErrorCode::file_missing, {"Put gone.dll beside the program"},
                         [] { formats::LoadedLibrary("gone.dll", "libgone-dev"); }));
}

}  // namespace tandem::test
