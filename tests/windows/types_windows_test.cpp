#include <gtest/gtest.h>

#include <string>
#include <typeindex>
#include <vector>

namespace tandem::test {

struct Earlier {};
struct Later {};

namespace {
struct Hidden {};
struct Unseen {};
}  // namespace

// A view's memory finds its objects by this order.
TEST(WindowsTypes, AreInOneOrderWhetherOrNotTheyArePrivateToAFile) {
  const std::vector<std::type_index> types{typeid(Later),   typeid(Unseen), typeid(Hidden),
                                           typeid(Earlier), typeid(int),    typeid(std::string)};
  for (const std::type_index a : types) {
    for (const std::type_index b : types) {
      EXPECT_EQ((a < b) + (b < a), a == b ? 0 : 1) << a.name() << ' ' << b.name();
      for (const std::type_index c : types) EXPECT_TRUE(!(a < b && b < c) || a < c);
    }
  }
}

}  // namespace tandem::test
