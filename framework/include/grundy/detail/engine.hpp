// The questions that every solving method answers, and the method that suits every game.
#pragma once

#include <grundy/detail/product.hpp>
#include <grundy/detail/walk.hpp>
#include <memory>

namespace grundy::detail {

/// An `Outcome`, or `unknown` where a game with cycles depends on positions past its bound.
enum class Result : std::uint8_t { loss, win, draw, unknown };

inline Result to_result(Outcome outcome) { return static_cast<Result>(outcome); }
inline Result loss_if(bool lost) { return lost ? Result::loss : Result::win; }

/// The outcome for whoever makes a move, given the option's outcome and margin and the move's score.
inline Result for_mover(Result option, std::optional<std::int64_t> margin, std::int64_t score) {
  if (margin) return score == *margin ? Result::draw : loss_if(score < *margin);
  return option == Result::win || option == Result::loss ? loss_if(option == Result::win) : option;
}

inline Result result_of_margin(std::int64_t margin) { return margin == 0 ? Result::draw : loss_if(margin < 0); }

class Engine : boost::noncopyable {
 public:
  virtual ~Engine() = default;

  /// Empty where the position has none.
  virtual std::optional<Nimber> grundy(Words state) = 0;
  virtual Result outcome(Words state) { return loss_if(grundy(state) == 0); }
  virtual std::optional<std::int64_t> margin(Words /*state*/) { return std::nullopt; }
  /// Of a position with cycles whose value is known to be infinite: the finite values of its options, ascending.
  virtual std::optional<std::vector<Nimber>> exits(Words /*state*/) { return std::nullopt; }
  /// May be much quicker than finding the value.
  virtual bool has_value(Words state, Nimber value) { return required_grundy(state) == value; }
  /// The values of many states, which are `state` with each of the ascending numbers as its word `field`.
  virtual void fill_values(Position state, std::size_t field, Words numbers, std::int64_t* values) {
    for (const std::int64_t number : numbers) {
      state[field] = number;
      *values++ = static_cast<std::int64_t>(required_grundy(state));
    }
  }
  /// A hint that a sweep over one heap will go this far.
  virtual void expect(std::int64_t /*last_heap*/) {}

  /// Of several parts of this game. By default their values are combined by xor.
  virtual std::optional<Nimber> grundy_of_sum(const std::vector<Position>& parts) {
    if (parts.size() == 1) return grundy(parts[0]);
    Nimber total = 0;
    for (const Position& part : parts) total ^= required_grundy(part);
    return total;
  }
  virtual Result outcome_of_sum(const std::vector<Position>& parts) {
    return parts.size() == 1 ? outcome(parts[0]) : loss_if(grundy_of_sum(parts) == 0);
  }

  Nimber required_grundy(Words state) {
    if (const auto value = grundy(state)) return *value;
    throw Error(
        "a position without a Grundy value (it is scored, or can end in a win or a draw) "
        "has no meaning in a sum");
  }

  /// How a move turns out for the player who makes it.
  Result judge(const MoveView& move) {
    const std::vector<Position> parts = move.parts();
    return for_mover(outcome_of_sum(parts), parts.size() == 1 ? margin(parts[0]) : std::nullopt, move.score);
  }
};

/// Walks the game's own positions. For misère play of a game that splits, see `ProductEngine`.
class WalkEngine : public Engine {
 public:
  WalkEngine(const Rules& rules, Convention convention)
      : rules_(rules.fork()),
        values_(rules.fork(), rules.scores() ? Walk::Goal::margin : Walk::Goal::nimber, convention),
        outcomes_(rules.fork(), Walk::Goal::outcome, convention) {
    if (rules.scores() && convention == Convention::misere) {
      throw Error("a scoring game has no misère form, since the last move does not decide it");
    }
  }

  std::optional<Nimber> grundy(Words state) override {
    if (rules_.scores()) return std::nullopt;
    if (rules_.table().reduce == nullptr) return values_.nimber(state);
    Nimber total = 0;
    for (const Position& part : rules_.reduce(state)) {
      const auto value = values_.nimber(part);
      if (!value) return std::nullopt;
      total ^= *value;
    }
    return total;
  }

  void fill_values(Position state, std::size_t field, Words numbers, std::int64_t* values) override {
    if (rules_.scores() || rules_.table().reduce != nullptr || rules_.table().ending != nullptr) {
      Engine::fill_values(std::move(state), field, numbers, values);
      return;
    }
    for (std::int64_t left = std::ssize(numbers); const std::int64_t number : numbers) {
      state[field] = number;
      const bool is_run = field + 1 == state.size() && numbers.back() - number + 1 == left;
      *values++ = static_cast<std::int64_t>(values_.nimber_in_sweep(state, is_run ? left : 1));
      --left;
    }
  }

  Result outcome(Words state) override {
    if (const auto lead = margin(state)) return result_of_margin(*lead);
    if (rules_.splits()) return loss_if(required_grundy(state) == 0);
    const auto of_reduced = [this](Words reduced) {
      const std::optional<Nimber> value = values_.known_nimber(reduced);
      return value ? loss_if(*value == 0) : to_result(outcomes_.outcome(reduced));
    };
    return rules_.table().reduce == nullptr ? of_reduced(state) : of_reduced(rules_.reduce(state)[0]);
  }

  std::optional<std::int64_t> margin(Words state) override {
    if (!rules_.scores()) return std::nullopt;
    return values_.margin(rules_.reduce(state)[0]);
  }

 private:
  Rules rules_;
  Walk values_;
  Walk outcomes_;
};

/// Solves sums as single positions, by an engine for their `Product`.
class ProductEngine : public Engine {
 public:
  /// `make(product)` gives that engine. A bare state is one of `rules`.
  template <class Make>
  ProductEngine(const Rules& rules, Make make)
      : rules_(rules.fork()), product_(rules.budget()), whole_(make(product_)) {}

  std::optional<Nimber> grundy(Words state) override { return grundy_of_sum({owned(state)}); }
  Result outcome(Words state) override { return outcome_of_sum({owned(state)}); }
  std::optional<Nimber> grundy_of_sum(const std::vector<Position>& parts) override {
    return grundy_of_mixed(own(parts));
  }
  Result outcome_of_sum(const std::vector<Position>& parts) override { return outcome_of_mixed(own(parts)); }

  std::optional<std::vector<Nimber>> exits(Words state) override { return exits_of_mixed(own({owned(state)})); }
  std::optional<std::vector<Nimber>> exits_of_mixed(const std::vector<Part>& parts) {
    return whole_->exits(product_.combine(parts));
  }
  std::optional<Nimber> grundy_of_mixed(const std::vector<Part>& parts) {
    return whole_->grundy(product_.combine(parts));
  }
  Result outcome_of_mixed(const std::vector<Part>& parts) { return whole_->outcome(product_.combine(parts)); }

 private:
  std::vector<Part> own(const std::vector<Position>& states) const {
    std::vector<Part> parts;
    parts.reserve(states.size());
    for (const Position& state : states) parts.push_back({&rules_, state});
    return parts;
  }

  Rules rules_;
  Product product_;
  std::unique_ptr<Engine> whole_;
};

inline std::unique_ptr<ProductEngine> misere_sum_engine(const Rules& rules) {
  return std::make_unique<ProductEngine>(
      rules, [](const Product& product) { return std::make_unique<WalkEngine>(product.rules(), Convention::misere); });
}

inline std::unique_ptr<Engine> general_engine(const Rules& rules, Convention convention) {
  if (convention == Convention::misere && rules.splits()) return misere_sum_engine(rules);
  return std::make_unique<WalkEngine>(rules, convention);
}

}  // namespace grundy::detail
