// What the library assumes of the program that it is part of.
#include <fmt/format.h>

#include <csignal>

#include "platform/file.hpp"
#include "platform/library.hpp"
#include "platform/process.hpp"
#include "tests/catch.hpp"

namespace grundy::tests {
namespace {

TEST_CASE("a program's exit status is known while SIGCHLD is ignored", "[host]") {
  const detail::Budget budget(SIZE_MAX);
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  const platform::Finished copied = platform::run_process({"cat"}, "text", budget);
  const platform::Finished failed = platform::run_process({"false"}, "", budget);
  const platform::Finished echoed = platform::run_process({"echo", "$HOME; 'a' *"}, "", budget);
  std::signal(SIGCHLD, before);
  CHECK(copied.succeeded);
  CHECK(copied.output == "text");
  CHECK(!failed.succeeded);
  CHECK(echoed.output == "$HOME; 'a' *\n");
}

TEST_CASE("a rebuilt library is loaded again, with its own statics", "[host]") {
  namespace fs = std::filesystem;
  const detail::Budget budget(SIZE_MAX);
  const platform::ScratchFolder folder(fs::temp_directory_path());
  const fs::path file = folder.path() / "a.so";
  const auto build = [&](int number, const fs::path& to) {
    const std::string source =
        fmt::format("inline int kept = {}; extern \"C\" int number() {{ return kept; }}", number);
    REQUIRE(platform::run_process({"c++", "-std=c++20", "-shared", "-fPIC", "-x", "c++", "-", "-o", to}, source, budget)
                .succeeded);
  };
  const auto load = [&] { return platform::Library(file, "it").function<int()>("number"); };
  build(1, file);
  const auto first = load();
  CHECK(load() == first);
  build(2, file);
  const auto second = load();
  build(3, folder.path() / "b.so");
  fs::copy_file(folder.path() / "b.so", file, fs::copy_options::overwrite_existing);
  CHECK(std::array{first(), second(), load()()} == std::array{1, 2, 3});

  fs::resize_file(file, fs::file_size(file) / 2);
  CHECK(has(error_of(load), "not a whole shared library"));
}

}  // namespace
}  // namespace grundy::tests
