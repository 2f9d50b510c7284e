#pragma once

// As much of POSIX's regular expressions as GoogleTest uses.

#include <cstddef>

struct regex_t {
  void* expression;
};
struct regmatch_t {};
constexpr int REG_EXTENDED = 1;

int regcomp(regex_t* compiled, const char* pattern, int flags);
int regexec(const regex_t* compiled, const char* text, std::size_t count, regmatch_t* matches, int flags);
void regfree(regex_t* compiled);
