// A sum of positions played out as one game, for where values cannot be combined by xor: misère play and
// games with cycles.
#pragma once

#include <grundy/detail/rules.hpp>
#include <grundy/detail/word_map.hpp>
#include <grundy/detail/writer.hpp>

namespace grundy::detail {

/// A part of a sum, which may be of any game.
struct Part {
  const Rules* rules;
  Position state;
};

/// Its state is the sorted list of the parts that still have a move. Each part is named by its handle in
/// a table of [game, state...].
class Product : boost::noncopyable {
 public:
  explicit Product(Budget& budget) : budget_(&budget), parts_(budget) {
    static const grundy_type handle{"", GRUNDY_INTEGER, 0, nullptr, 0, INT64_MAX, nullptr};
    static const grundy_type handles{"", GRUNDY_LIST, 0, &handle, 0, 0, nullptr};
    table_.state = &handles;
    table_.options = query<Product, options>;
  }

  Rules rules() const { return {table_, this, *budget_}; }

  Position combine(const std::vector<Part>& parts) {
    Position sum{0};
    for (const Part& part : parts) {
      const auto game =
          static_cast<std::size_t>(std::find(sources_.begin(), sources_.end(), part.rules) - sources_.begin());
      if (game == sources_.size()) {
        sources_.push_back(part.rules);
        movers_.push_back(part.rules->fork());
        probes_.push_back(part.rules->fork());
      }
      for (const Position& piece : movers_[game].reduce(part.state)) add(game, piece, sum);
    }
    finish(sum);
    return sum;
  }

  std::vector<Part> separate(Words sum) const {
    std::vector<Part> parts;
    for (const std::int64_t handle : sum.subspan(1)) {
      const Words key = parts_.key(static_cast<WordMap::Handle>(handle));
      parts.push_back({sources_[static_cast<std::size_t>(key[0])], owned(key.subspan(1))});
    }
    return parts;
  }

 private:
  enum Status : std::uint8_t { unseen, over, alive };

  void add(std::size_t game, Words state, Position& sum) const {
    key_.assign(1, static_cast<std::int64_t>(game));
    key_.insert(key_.end(), state.begin(), state.end());
    const WordMap::Handle handle = parts_.insert(key_);
    if (parts_.value(handle) == unseen) {
      const bool ended = probes_[game].options(state).words.empty();
      if (ended && probes_[game].ending(state, Convention::normal) != Outcome::loss) {
        throw Error("a part can end in a win or a draw, which has no meaning in a sum");
      }
      parts_.value(handle) = ended ? over : alive;
    }
    if (parts_.value(handle) == alive) sum.push_back(static_cast<std::int64_t>(handle));
  }

  static void finish(Position& sum) {
    std::sort(sum.begin() + 1, sum.end());
    sum[0] = static_cast<std::int64_t>(sum.size()) - 1;
  }

  static void options(const Product& self, const std::int64_t* input, Writer& out) {
    const Words handles = take_words(input);
    Position rest;
    Position sum;
    for (std::size_t i = 0; i < handles.size(); ++i) {
      if (i > 0 && handles[i] == handles[i - 1]) continue;
      rest.assign(handles.data() - 1, handles.data() + handles.size());
      rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i) + 1);
      const Words key = self.parts_.key(static_cast<WordMap::Handle>(handles[i]));
      const auto game = static_cast<std::size_t>(key[0]);
      sum = rest;
      self.movers_[game]
          .options(key.subspan(1))
          .each([&](Words part) { self.add(game, part, sum); },
                [&] {
                  self.budget_->poll();
                  finish(sum);
                  out(1);
                  out(static_cast<std::int64_t>(sum.size()));
                  std::copy(sum.begin(), sum.end(), out.claim(sum.size()));
                  sum = rest;
                  return true;
                });
    }
  }

  Budget* budget_;
  grundy_table table_{};
  std::vector<const Rules*> sources_;
  // Queries are const to their callers; these only cache.
  mutable std::vector<Rules> movers_;
  mutable std::vector<Rules> probes_;  // look at an option while the mover's reply is being read
  mutable WordMap parts_;
  mutable Position key_;
};

}  // namespace grundy::detail
