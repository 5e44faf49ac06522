#include "conjecture/audit/referee.hpp"

namespace grundy::conjecture::audit {
namespace {

constexpr Int in_play = -1;        // the value of a position whose options are being solved
constexpr double remembering = 4;  // steps, for a new position or the key of a sum

Position key_of(std::vector<Position> sum) {
  std::ranges::sort(sum);
  Position key;
  for (const Position& part : sum) {
    key.push_back(std::ssize(part));
    key.insert(key.end(), part.begin(), part.end());
  }
  return key;
}

std::vector<Position> sum_of(const Position& key) {
  std::vector<Position> sum;
  for (const Int* next = key.data(); next != key.data() + key.size();)
    sum.push_back(detail::owned(detail::take_words(next)));
  return sum;
}

}  // namespace

Int least_missing(std::vector<Int>& values) {
  std::ranges::sort(values);
  Int least = 0;
  for (const Int value : values) least += value == least ? 1 : 0;
  return least;
}

std::optional<Int> Referee::value(Parts sum, Allowance& allowance) {
  if (misere_) return solve(key_of({sum.begin(), sum.end()}), allowance);
  Int total = 0;
  for (const Position& part : sum) {
    const std::optional<Int> own = solve(part, allowance);
    if (!own) return std::nullopt;
    total ^= *own;
  }
  return total;
}

bool Referee::each_option(const Key& key, Allowance& allowance, const Definition::Visit& visit) {
  if (!misere_) return game_->each_option(key, allowance, visit);
  const std::vector<Position> sum = sum_of(key);
  for (std::size_t moved = 0; moved < sum.size(); ++moved) {
    const auto in_sum = [&](Parts parts) {
      std::vector<Position> after = sum;
      after.erase(after.begin() + static_cast<std::ptrdiff_t>(moved));
      after.insert(after.end(), parts.begin(), parts.end());
      return allowance.spend(remembering) && visit(std::array{key_of(std::move(after))});
    };
    const bool is_repeat = moved > 0 && sum[moved] == sum[moved - 1];
    if (!is_repeat && !game_->each_option(sum[moved], allowance, in_sum)) return false;
  }
  return true;
}

std::optional<Int> Referee::value_at_end(const Key& key) {
  const std::vector<Position> sum = misere_ ? sum_of(key) : std::vector<Position>{key};
  const Outcome ending = sum.size() == 1 ? game_->ending(sum[0]) : Outcome::loss;
  if (ending == Outcome::draw) return std::nullopt;
  return (ending == Outcome::loss) == misere_ ? 1 : 0;
}

/// Depth first, on a stack of its own. A position's options are listed again once they all have values.
std::optional<Int> Referee::solve(const Key& start, Allowance& allowance) {
  std::vector<Key> stack{start};
  std::vector<Int> options;
  const auto note = [&](Parts parts) {
    Int& total = options.emplace_back();
    for (const Key& part : parts) {
      const auto known = values_.find(part);
      if (known == values_.end()) {
        stack.push_back(part);
      } else if (known->second == in_play) {
        found_cycle_ = true;
        return false;
      } else {
        total ^= known->second;
      }
    }
    return true;
  };
  const auto give_up = [&] {
    for (const Key& key : stack) {
      if (const auto known = values_.find(key); known != values_.end() && known->second == in_play)
        values_.erase(known);
    }
  };
  try {
    while (!stack.empty()) {
      const Key key = stack.back();
      const std::size_t depth = stack.size();
      if (values_.try_emplace(key, in_play).first->second == in_play) {
        options.clear();
        if (!allowance.spend(remembering) || !each_option(key, allowance, std::ref(note))) break;
        if (stack.size() != depth) continue;
        const std::optional<Int> own = options.empty() ? value_at_end(key) : least_missing(options);
        if (!own) break;
        values_[key] = *own;
      }
      stack.pop_back();
    }
  } catch (const lang::Fault&) {
    give_up();
    throw;
  }
  give_up();
  return stack.empty() ? std::optional(values_.at(start)) : std::nullopt;
}

}  // namespace grundy::conjecture::audit
