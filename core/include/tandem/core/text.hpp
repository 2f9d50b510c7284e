#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tandem {

/// Without white space at either end.
std::string_view trim(std::string_view text);

/// With ASCII letters in lower case, whatever the locale.
std::string to_lower(std::string_view text);

/// The runs of `text` between white space.
std::vector<std::string_view> split_words(std::string_view text);

}  // namespace tandem
