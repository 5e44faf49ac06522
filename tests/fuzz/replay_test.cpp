#include <filesystem>
#include <fstream>
#include <sstream>

#include "tests/catch.hpp"
#include "tests/fuzz/parsers.hpp"

namespace grundy::tests {
namespace {

TEST_CASE("the fuzzers' inputs are accepted, or refused if their name starts with bad") {
  int replayed = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(GRUNDY_SOURCE "/tests/fuzz/corpus")) {
    if (entry.is_directory()) continue;
    std::ostringstream bytes;
    bytes << std::ifstream(entry.path(), std::ios::binary).rdbuf();
    CAPTURE(entry.path().string());
    const bool bad = entry.path().filename().string().starts_with("bad");
    CHECK(feed(entry.path().parent_path().filename().string(), bytes.str(), 60 * engines::billion) ==
          (bad ? Fed::refused : Fed::accepted));
    ++replayed;
  }
  CHECK(replayed > 20);
}

}  // namespace
}  // namespace grundy::tests
