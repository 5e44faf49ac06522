// A sum of positions played out as one game, for where values cannot be combined by xor: misère play and
// games with cycles.
#pragma once

#include <grundy/detail/rules.hpp>
#include <grundy/detail/word_map.hpp>
#include <grundy/detail/writer.hpp>
#include <set>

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
  explicit Product(Budget& budget) : budget_(&budget), parts_(budget), followers_(budget) {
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
  enum Status : std::uint8_t { unseen, over, alive };  // or more, once its options are listed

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
    if (parts_.value(handle) >= alive) sum.push_back(static_cast<std::int64_t>(handle));
  }

  static void finish(Position& sum) {
    std::sort(sum.begin() + 1, sum.end());
    sum[0] = static_cast<std::int64_t>(sum.size()) - 1;
  }

  /// Where they start in `followers_`, as their number and then each as a sum. They are listed only once.
  std::size_t options_of(WordMap::Handle part) const {
    if (parts_.value(part) > alive) return static_cast<std::size_t>(parts_.value(part) - alive - 1);
    const Position key = owned(parts_.key(part));
    const auto game = static_cast<std::size_t>(key[0]);
    std::set<Position> all;
    Position sum{0};
    movers_[game]
        .options(Words(key).subspan(1))
        .each([&](Words piece) { add(game, piece, sum); },
              [&] {
                budget_->poll();
                finish(sum);
                all.insert(std::exchange(sum, {0}));
                return true;
              });
    const std::size_t start = listed_;
    std::size_t end = start;
    const auto append = [&](Words words) {
      followers_.make_room(end + words.size());
      std::copy(words.begin(), words.end(), &followers_[end]);
      end += words.size();
    };
    append(std::array{std::ssize(all)});
    for (const Position& option : all) append(option);
    listed_ = end;
    parts_.value(part) = alive + 1 + static_cast<std::int64_t>(start);
    return start;
  }

  static void options(const Product& self, const std::int64_t* input, Writer& out) {
    const Words handles = take_words(input);
    Position& rest = self.rest_;
    for (std::size_t i = 0; i < handles.size(); ++i) {
      if (i > 0 && handles[i] == handles[i - 1]) continue;
      rest.assign(handles.begin(), handles.end());
      rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
      const std::size_t start = self.options_of(static_cast<WordMap::Handle>(handles[i]));
      const std::int64_t* next = &self.followers_[start];
      for (std::int64_t left = *next++; left > 0; --left) {
        self.budget_->poll();
        const Words pieces = take_words(next);
        const std::size_t size = rest.size() + pieces.size();
        std::int64_t* const option = out.claim(size + 3);
        option[0] = 1;
        option[1] = static_cast<std::int64_t>(size) + 1;
        option[2] = static_cast<std::int64_t>(size);
        std::merge(rest.begin(), rest.end(), pieces.begin(), pieces.end(), option + 3);
      }
    }
  }

  Budget* budget_;
  grundy_table table_{};
  std::vector<const Rules*> sources_;
  // Queries are const to their callers; these only cache.
  mutable std::vector<Rules> movers_;
  mutable std::vector<Rules> probes_;  // look at an option while the mover's reply is being read
  mutable WordMap parts_;
  mutable Buffer<std::int64_t> followers_;
  mutable std::size_t listed_ = 0;
  mutable Position key_;
  mutable Position rest_;
};

}  // namespace grundy::detail
