#include "conjecture/automata/loss_scan.hpp"

#include "conjecture/automata/conditions.hpp"
#include "conjecture/smt/script.hpp"

namespace grundy::conjecture::automata {
namespace {

constexpr std::size_t max_sieved_unknowns = 5;
constexpr std::size_t max_move_states = 2000;

/// Empty if some move leaves the box below its position.
std::optional<Dfa> compile_moves(const Statement& statement, const Budget& budget) {
  const std::vector<Expr>& fields = statement.rules.fields;
  Translator translator(statement, binary, budget);
  const Expr rises = some_move(statement, [&](const lang::MoveLine& line) {
    Expr higher = lang::number(0);
    Expr same = lang::number(1);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      higher = either(higher, lang::make(Op::greater, {line.parts[0][i], fields[i]}));
      same = both(same, lang::make(Op::equal, {line.parts[0][i], fields[i]}));
    }
    return either(higher, same);
  });
  if (decide(translator, {{"moves fall", translator.truth(*both(statement.domain, rises))}}, budget).failed)
    return std::nullopt;

  lang::Scope scope = statement.rules.scope;
  std::vector<Expr> option;
  for (Unknown unknown : unknowns_of(statement)) {
    unknown.variable = option.emplace_back(scope.declare(unknown.variable->name));
    translator.add_free(unknown);
  }
  const Expr leads = some_move(statement, [&](const lang::MoveLine& line) {
    const std::size_t parameters = option.size() - fields.size();
    Expr same = lang::number(1);
    for (std::size_t i = 0; i < option.size(); ++i) {
      const Expr& after = i < parameters ? statement.variables[i] : line.parts[0][i - parameters];
      same = both(same, lang::make(Op::equal, {after, option[i]}));
    }
    return same;
  });
  return compile(translator, translator.truth(*both(statement.domain, leads)), budget);
}

}  // namespace

std::optional<LossScan> LossScan::of(const Statement& statement, const Context& context, Steps effort) {
  if (statement.rules.splits() || statement.variables.size() > max_sieved_unknowns || !missing_mona().empty())
    return std::nullopt;
  std::optional<Dfa> moves;
  detail::succeeds(Error::Kind::bad_input, [&] {
    within(effort, *context.budget, [&] { moves = compile_moves(statement, *context.budget); });
  });
  if (!moves || moves->states() > max_move_states) return std::nullopt;
  return LossScan(unknowns_of(statement),
                  context.misere() ? both(statement.domain, has_move(statement)) : statement.domain, std::move(*moves),
                  *context.budget);
}

LossScan::LossScan(std::vector<Unknown> unknowns, Expr may_lose, Dfa moves, Budget& budget)
    : unknowns_(std::move(unknowns)),
      may_lose_(std::move(may_lose)),
      moves_(std::move(moves)),
      budget_(&budget),
      evaluator_(budget) {}

void LossScan::each_loss(const Point& extents, const std::function<void(const Point&)>& visit) {
  const std::size_t count = extents.size();
  shifts_.resize(count);
  widths_.resize(count);
  std::size_t bits = 0;
  for (std::size_t i = count; i-- > 0; bits += widths_[i]) {
    shifts_[i] = bits;
    widths_[i] = std::bit_width(static_cast<std::uint64_t>(extents[i] - 1));
  }
  places_ = std::max<std::size_t>(std::ranges::max(widths_), 1);
  steps_.resize(places_ * moves_.states());
  Buffer<std::uint64_t> struck(*budget_, (std::size_t{1} << bits) / 64 + 1);
  struck_ = struck.data();
  Point numbers(count);
  for (std::size_t cell = 0; cell >> bits == 0; ++cell) {
    const std::uint64_t open = ~struck_[cell / 64] >> (cell % 64);
    if ((open & 1) == 0) {
      cell = open == 0 ? cell | 63 : cell + static_cast<std::size_t>(std::countr_zero(open)) - 1;
      continue;
    }
    budget_->poll(100);
    for (std::size_t i = 0; i < count; ++i)
      numbers[i] = static_cast<Int>(cell >> shifts_[i] & ((std::size_t{1} << widths_[i]) - 1));
    if (!std::ranges::equal(numbers, extents, std::less()) || !may_lose(numbers)) continue;
    budget_->poll(static_cast<Steps>(10 * (steps_.size() << count)));
    visit(numbers);
    prepare(numbers);
    strike(0, 0, 0);
  }
}

bool LossScan::may_lose(const Point& numbers) {
  for (std::size_t i = 0; i < numbers.size(); ++i)
    evaluator_[unknowns_[i].variable->slot()] = numbers[i] + unknowns_[i].offset;
  return evaluator_.attempt(*may_lose_).value_or(0) != 0;
}

/// From the top place down, so that `strike` never takes a step in vain.
void LossScan::prepare(const Point& loss) {
  const std::size_t count = loss.size();
  const std::size_t states = moves_.states();
  for (std::size_t place = places_; place-- > 0;) {
    for (std::size_t state = 0; state < states; ++state) steps_[place * states + state].clear();
    std::size_t option = 0;
    for (std::size_t i = 0; i < count; ++i) option |= static_cast<std::size_t>(loss[i] >> place & 1) << (count + i);
    for (std::size_t letter = 0; letter >> count == 0; ++letter) {
      std::size_t bits = 0;
      bool fits = true;
      for (std::size_t i = 0; i < count; ++i) {
        fits = fits && (moves_.digit(letter, i) == 0 || place < widths_[i]);
        bits |= moves_.digit(letter, i) << (shifts_[i] + place);
      }
      for (std::size_t state = 0; fits && state < states; ++state) {
        const std::size_t next = moves_.next(state, letter | option);
        if (place + 1 == places_ ? moves_.accepting[next] : !steps_[(place + 1) * states + next].empty())
          steps_[place * states + state].push_back({next, bits});
      }
    }
  }
}

void LossScan::strike(std::size_t place, std::size_t state, std::size_t cell) {
  for (const Step& step : steps_[place * moves_.states() + state]) {
    const std::size_t further = cell | step.bits;
    if (place + 1 == places_) {
      struck_[further / 64] |= std::uint64_t{1} << (further % 64);
    } else {
      strike(place + 1, step.state, further);
    }
  }
}

}  // namespace grundy::conjecture::automata
