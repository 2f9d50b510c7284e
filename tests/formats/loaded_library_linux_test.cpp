#include "common/loaded_library.hpp"

#include <support/errors.hpp>

namespace tandem::test {

TEST(LoadedLibraries, OneThatIsGoneNamesItsPackage) {
  EXPECT_TRUE(fails_with(ErrorCode::file_missing, {"Install libgone-dev"},
                         [] { formats::LoadedLibrary("/absent/libgone.so.1", "libgone-dev"); }));
}

}  // namespace tandem::test
