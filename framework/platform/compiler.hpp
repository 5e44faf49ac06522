// The system's C++ compiler, behind a cache of the shared libraries that it builds.
#pragma once

#include <functional>
#include <grundy/detail/budget.hpp>
#include <optional>
#include <vector>

#include "platform/library.hpp"

namespace grundy::platform {

struct Compilation {
  struct Header {
    std::string_view path;
    std::string_view text;
  };

  std::string name;                    // for messages
  std::vector<std::string> arguments;  // flags, and the source's absolute path or "-x", "c++", "-"
  std::string input{};                 // what the compiler reads for "-"
  std::vector<Header> headers{};       // files that the source can include
};

/// CXX names it; otherwise it is c++.
bool has_compiler();

/// The library, if the cache has it whole, for this processor, and neither the compiler nor a file that went into it
/// has changed.
std::optional<Library> cached_library(const Compilation& compilation);

/// Compiles, and adds the library to the cache. Several processes may do so at once.
Library compile_library(const Compilation& compilation, const detail::Budget& budget,
                        const std::function<void(const std::string&)>& warn);

}  // namespace grundy::platform
