#pragma once

#include <string_view>

#include "engines/context.hpp"
#include "engines/share.hpp"

namespace grundy::tests {

/// A valid input may ask for endless work, which is left unfinished.
enum class Fed : std::uint8_t { accepted, refused, unfinished };

/// Feeds bytes to one of our parsers, and then makes a little use of what it accepts. Any exception but an `Error`
/// is a fault. The names are the folders of fuzz/corpus.
Fed feed(std::string_view parser, std::string_view bytes, Steps patience);

}  // namespace grundy::tests
