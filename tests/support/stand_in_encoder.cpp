// Takes the place of ffmpeg, and copies its input to the file that its last argument names. It first plays
// the fault that the file encoder.fault beside it names. See support/stand_in_encoder.hpp.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv, argv + argc);
  const std::filesystem::path script = std::filesystem::path(words.front()).replace_filename("encoder.fault");
  std::string fault;
  std::ifstream(script) >> fault;
  if (fault == "fails-once") {
    std::filesystem::remove(script);
    std::cerr << "Unknown encoder\n";
    return 3;
  }
  const std::vector<std::string> wanted{"-c:v", "libx264"};
  if (fault == "lacks-libx264" && !std::ranges::search(words, wanted).empty()) {
    std::cerr << "Unknown encoder 'libx264'\n";
    return 1;
  }
  std::ofstream(words.back().substr(words.back().find(':') + 1), std::ios::binary) << std::cin.rdbuf();
  return 0;
}
