// What the user chose for a whole run.
#pragma once

#include <functional>
#include <grundy/detail/reply.hpp>

namespace grundy::runtime {

using detail::Budget;
using detail::Position;
using detail::Words;

struct Context {
  Budget* budget = nullptr;
  Convention convention = Convention::normal;
  int threads = 1;
  std::int64_t bound = 1000;  // on the fields of a loopy game
  std::string checkpoint{};   // a path, or empty
  std::function<void(const std::string&)> warn = [](const std::string& /*message*/) {};

  bool misere() const { return convention == Convention::misere; }
};

}  // namespace grundy::runtime
