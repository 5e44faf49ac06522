// libFuzzer's entry point. GRUNDY_PARSER names the parser.
#include "platform/process.hpp"
#include "tests/fuzz/parsers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const std::string parser = grundy::platform::environment("GRUNDY_PARSER");
  grundy::tests::feed(parser, {bytes, size}, 20 * grundy::engines::million);
  return 0;
}
