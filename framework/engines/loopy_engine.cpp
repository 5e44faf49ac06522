// A game with cycles, over the positions within the bound. Smith's values settle nearly all. Where they meet the bound,
// retrograde analysis can still tell some draws from what is unknown. The plain engine takes all outcomes from that.
#include "engines/choice.hpp"
#include "engines/retrograde.hpp"
#include "lang/eval/packing.hpp"

namespace grundy::engines {
namespace {

using detail::Result;
using Beyond = std::function<bool(Words)>;

/// Numbers the positions as play reaches them.
class HashedNumbering final : public Numbering {
 public:
  HashedNumbering(const detail::Rules& rules, Beyond beyond)
      : rules_(rules.fork()), beyond_(std::move(beyond)), numbers_(rules.budget()), entries_(rules.budget()) {}

  std::size_t size() const override { return numbers_.size(); }

  Smith::Node number(Words state) override {
    if (size() == Smith::max_nodes)
      throw Error("a game with cycles may have at most 2^30 positions", Error::Kind::limit);
    entries_.make_room(size() + 1);
    const detail::WordMap::Handle entry = numbers_.insert(state);
    if (numbers_.value(entry) == 0) {
      numbers_.value(entry) = static_cast<std::int64_t>(size());
      entries_[size() - 1] = entry;
    }
    return static_cast<Smith::Node>(numbers_.value(entry) - 1);
  }

  bool expand(Smith::Node node, Smith::Options& options) override {
    if (beyond_(numbers_.key(entries_[node]))) return false;
    const std::size_t first = options.size();
    rules_.options(numbers_.key(entries_[node]))
        .each([&](Words option) { options.add(number(option)); }, [] { return true; });
    rules_.budget().poll(static_cast<Steps>(40 * (options.size() - first)));
    return true;
  }

 private:
  detail::Rules rules_;
  Beyond beyond_;
  detail::WordMap numbers_;  // each plus one
  Buffer<detail::WordMap::Handle> entries_;
};

class LoopyEngine : public detail::Engine {
 public:
  LoopyEngine(detail::Rules rules, const Context& context, const Beyond& beyond, MakeNumbering quicker)
      : rules_(std::move(rules)),
        context_(context),
        quicker_(std::move(quicker)),
        numbering_(std::make_unique<HashedNumbering>(rules_, beyond)),
        analysis_(rules_.budget(), [this, beyond](Words state, const auto& link) -> std::optional<Outcome> {
          if (beyond(state)) return std::nullopt;
          if (const Result known = settled(state); known != Result::unknown) return static_cast<Outcome>(known);
          rules_.options(state).each(std::cref(link), [] { return true; });
          return context_.misere() ? Outcome::win : Outcome::loss;
        }) {}

  std::optional<Nimber> grundy(Words state) override {
    if (context_.misere()) return std::nullopt;
    const Smith::Value value = value_of(state);
    return value.infinite == nullptr ? std::optional(value.finite) : std::nullopt;
  }

  std::optional<std::vector<Nimber>> exits(Words state) override {
    const Smith::Infinite* const value = context_.misere() ? nullptr : value_of(state).infinite;
    return value != nullptr && !value->is_open ? std::optional(value->exits) : std::nullopt;
  }

  Result outcome(Words state) override {
    Result found = Result::unknown;
    if (const auto early = quicker_ ? patiently(state, false) : std::nullopt) {
      found = early->outcome();
    } else if (!context_.plain) {
      if (!smiths_[1]) found = numbering_->outcome(node_of(state));
      if (found == Result::unknown) found = at_once(state, false).outcome();
    }
    return found != Result::unknown ? found : analysis_.of(rules_.reduce(state)[0]).result;
  }

 private:
  Smith::Node node_of(Words state) {
    return rules_.table().reduce == nullptr ? numbering_->number(state) : numbering_->number(rules_.reduce(state)[0]);
  }

  /// What is known without any more work.
  Result settled(Words state) {
    const Smith::Node node = context_.plain ? 0 : numbering_->number(state);
    for (const std::unique_ptr<Smith>& smith : smiths_) {
      if (!context_.plain && smith && smith->is_solved(node)) return smith->of(node).outcome();
    }
    return Result::unknown;
  }

  Smith::Value at_once(Words state, bool with_value) {
    const Smith::Node node = node_of(state);
    with_value = with_value || (smiths_[1] && smiths_[1]->is_solved(node));
    std::unique_ptr<Smith>& smith = smiths_[with_value ? 1 : 0];
    if (!smith) {
      const Smith::Goal goal = with_value          ? Smith::Goal::values
                               : context_.misere() ? Smith::Goal::misere_outcomes
                                                   : Smith::Goal::outcomes;
      const auto expand = [numbering = numbering_.get()](Smith::Node from, Smith::Options& options) {
        return numbering->expand(from, options);
      };
      smith = std::make_unique<Smith>(rules_.budget(), goal, expand, numbering_->size());
    }
    return smith->of(node);
  }

  /// As for any rules file, a small job waits neither for the cache nor for a compiler. Empty once that is over.
  std::optional<Smith::Value> patiently(Words state, bool with_value) {
    constexpr Steps before_cache = 3 * million;
    while (quicker_) {
      const Steps allowed = context_.native ? 0 : tried_cache_ ? context_.patience : before_cache;
      if (used_ < allowed) {
        const Share share(allowed - used_);
        std::optional<Smith::Value> found;
        try {
          found = at_once(state, with_value);
        } catch (const Error&) {
          if (used_ + share.used() <= allowed) throw;
        }
        used_ += share.used();
        if (found) return found;
      }
      const bool may_compile = std::exchange(tried_cache_, true) || context_.native;
      std::unique_ptr<Numbering> numbering = quicker_(may_compile, with_value);
      if (numbering || may_compile) quicker_ = nullptr;
      if (!numbering) continue;
      smiths_ = {};
      numbering_ = std::move(numbering);
    }
    return std::nullopt;
  }

  Smith::Value value_of(Words state) {
    const std::optional<Smith::Value> found = patiently(state, true);
    return found ? *found : at_once(state, true);
  }

  detail::Rules rules_;
  Context context_;
  MakeNumbering quicker_;  // until it has had its turn
  bool tried_cache_ = false;
  Steps used_ = 0;
  std::unique_ptr<Numbering> numbering_;
  std::array<std::unique_ptr<Smith>, 2> smiths_;  // of outcomes and of values
  Retrograde analysis_;
};

}  // namespace

bool is_beyond(const grundy_table& table, Words state, std::int64_t bound) {
  const grundy_type& fields = *table.state;
  if (lang::has_packed(fields)) return std::cmp_greater(lang::magnitude_of(fields, state.data()), bound);
  return std::ranges::any_of(state, [bound](std::int64_t field) { return field > bound || field < -bound; });
}

std::unique_ptr<detail::Engine> loopy_engine(const detail::Rules& rules, const Context& context,
                                             MakeNumbering quicker) {
  if (rules.splits()) return loopy_sum_engine(rules, context);
  return std::make_unique<LoopyEngine>(
      rules.fork(), context,
      [table = &rules.table(), bound = context.bound](Words state) { return is_beyond(*table, state, bound); },
      std::move(quicker));
}

std::unique_ptr<detail::ProductEngine> loopy_sum_engine(const detail::Rules& rules, const Context& context) {
  return std::make_unique<detail::ProductEngine>(rules, [&](const detail::Product& product) {
    const auto beyond = [&product, bound = context.bound](Words sum) {
      std::int64_t pieces = 0;  // which could multiply for ever
      return std::ranges::any_of(product.separate(sum), [&](const detail::Part& part) {
        return part.rules->loopy() &&
               (is_beyond(part.rules->table(), part.state, bound) || (part.rules->splits() && ++pieces > bound));
      });
    };
    return std::make_unique<LoopyEngine>(product.rules(), context, beyond, nullptr);
  });
}

}  // namespace grundy::engines
