#include <tandem/core/detail/text.hpp>

#include <gtest/gtest.h>

#include <cstdint>

namespace tandem {

TEST(Numbers, FillTheirTextAndFitTheirType) {
  EXPECT_EQ(parse_number<double>("+1.5e3"), 1500.0);
  EXPECT_EQ(parse_number<int>("-12"), -12);
  EXPECT_EQ(parse_number<unsigned>("ff", 16), 255U);
  EXPECT_EQ(parse_number<std::uint8_t>("256"), std::nullopt);
  for (const char* text : {"", "+", "+-1", " 1", "1 ", "1,5", "1e999"})
    EXPECT_EQ(parse_number<double>(text), std::nullopt) << text;
}

}  // namespace tandem
