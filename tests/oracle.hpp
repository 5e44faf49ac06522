// The plain by-definition solver. It knows nothing of refinements beyond `ending` and `score`, and shares
// no code with the engines.
#pragma once

#include <grundy/game.hpp>
#include <map>
#include <set>

namespace grundy::tests {

template <Game G>
class Oracle {
 public:
  using State = StateOf<G>;
  using Parts = std::vector<State>;

  explicit Oracle(G game, Convention convention = Convention::normal)
      : game_(std::move(game)), misere_(convention == Convention::misere) {}

  /// Sums are played out move by move, never combined by xor.
  Nimber grundy(const Parts& sum) {
    return remembered(values_, sum, [&] {
      std::set<Nimber> seen;
      for (const Parts& option : options(sum)) seen.insert(grundy(option));
      Nimber mex = seen.empty() && misere_ ? 1 : 0;
      while (seen.contains(mex)) ++mex;
      return mex;
    });
  }

  Outcome outcome(const Parts& sum) {
    return remembered(outcomes_, sum, [&] {
      std::set<Outcome> seen;
      for (const Parts& option : options(sum)) seen.insert(outcome(option));
      if (seen.empty()) return ending(sum);
      if (seen.contains(Outcome::loss)) return Outcome::win;
      return seen.contains(Outcome::draw) ? Outcome::draw : Outcome::loss;
    });
  }

  std::int64_t margin(const State& state) {
    return remembered(margins_, {state}, [&] {
      std::set<std::int64_t> seen;
      for (const auto& move : game_.moves(state))
        seen.insert(game_.score(Refine{}, state, move) - margin(game_.play(state, move)));
      return seen.empty() ? 0 : *seen.rbegin();
    });
  }

  static Parts parts_of(const State& state) { return {state}; }
  static Parts parts_of(const Sum<State>& sum) { return {sum.begin(), sum.end()}; }

 private:
  using Key = std::multiset<std::vector<std::int64_t>>;

  template <class T, class Compute>
  static T remembered(std::map<Key, T>& memo, const Parts& sum, Compute compute) {
    Key key;
    for (const State& part : sum) {
      std::vector<std::int64_t> words;
      detail::encode(part, [&](std::int64_t word) { words.push_back(word); });
      key.insert(words);
    }
    if (const auto found = memo.find(key); found != memo.end()) return found->second;
    return memo.emplace(key, compute()).first->second;
  }

  std::vector<Parts> options(const Parts& sum) const {
    std::vector<Parts> all;
    for (std::size_t i = 0; i < sum.size(); ++i) {
      for (const auto& move : game_.moves(sum[i])) {
        all.push_back(parts_of(game_.play(sum[i], move)));
        for (std::size_t j = 0; j < sum.size(); ++j) {
          if (j != i) all.back().push_back(sum[j]);
        }
      }
    }
    return all;
  }

  Outcome ending([[maybe_unused]] const Parts& sum) const {
    Outcome normal = Outcome::loss;
    if constexpr (Ended<G>) normal = game_.ending(Refine{}, sum[0]);
    if (!misere_ || normal == Outcome::draw) return normal;
    return normal == Outcome::win ? Outcome::loss : Outcome::win;
  }

  G game_;
  bool misere_;
  std::map<Key, Nimber> values_;
  std::map<Key, Outcome> outcomes_;
  std::map<Key, std::int64_t> margins_;
};

}  // namespace grundy::tests
