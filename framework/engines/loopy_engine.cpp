// The outcomes of a game with cycles, by retrograde analysis of the positions within the bound.
#include "engines/choice.hpp"
#include "engines/retrograde.hpp"
#include "lang/eval/packing.hpp"

namespace grundy::engines {
namespace {

class LoopyEngine : public detail::Engine {
 public:
  LoopyEngine(detail::Rules rules, Convention convention, std::function<bool(Words)> beyond)
      : rules_(std::move(rules)),
        analysis_(
            rules_.budget(),
            [this, convention, beyond = std::move(beyond)](Words state, const auto& link) -> std::optional<Outcome> {
              if (beyond(state)) return std::nullopt;
              rules_.options(state).each(std::cref(link), [] { return true; });
              return convention == Convention::normal ? Outcome::loss : Outcome::win;
            }) {}

  std::optional<Nimber> grundy(Words /*state*/) override { return std::nullopt; }
  detail::Result outcome(Words state) override { return analysis_.of(rules_.reduce(state)[0]).result; }

 private:
  detail::Rules rules_;
  Retrograde analysis_;
};

}  // namespace

bool is_beyond(const grundy_table& table, Words state, std::int64_t bound) {
  const grundy_type& fields = *table.state;
  if (lang::has_packed(fields)) return std::cmp_greater(lang::magnitude_of(fields, state.data()), bound);
  return std::ranges::any_of(state, [bound](std::int64_t field) { return field > bound || field < -bound; });
}

std::unique_ptr<detail::Engine> loopy_engine(const detail::Rules& rules, const Context& context) {
  if (rules.splits()) return loopy_sum_engine(rules, context);
  return std::make_unique<LoopyEngine>(
      rules.fork(), context.convention,
      [table = &rules.table(), bound = context.bound](Words state) { return is_beyond(*table, state, bound); });
}

std::unique_ptr<detail::ProductEngine> loopy_sum_engine(const detail::Rules& rules, const Context& context) {
  return std::make_unique<detail::ProductEngine>(rules, [&](const detail::Product& product) {
    return std::make_unique<LoopyEngine>(
        product.rules(), context.convention, [&product, bound = context.bound](Words sum) {
          return std::ranges::any_of(product.separate(sum), [&](const detail::Part& part) {
            return part.rules->loopy() && is_beyond(part.rules->table(), part.state, bound);
          });
        });
  });
}

}  // namespace grundy::engines
