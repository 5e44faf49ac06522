// The audit of what is claimed of misère sums: a quotient, or any theory that gives their values.
#include <fmt/format.h>

#include <charconv>
#include <random>

#include "conjecture/audit/audit.hpp"
#include "conjecture/audit/referee.hpp"

namespace grundy::conjecture::audit {
namespace {

/// A commutative monoid as its presentation gives it. An element is the exponents of its least word.
class Presentation {
 public:
  using Word = std::vector<Int>;

  explicit Presentation(const Quotient& quotient) : generators_(&quotient.generators) {
    for (const std::string_view relation : quotient.relations) {
      const std::size_t sign = relation.find('=');
      relations_.emplace_back(read(relation.substr(0, sign)), read(relation.substr(sign + 1)));
    }
  }

  /// Such as "ab1^2". A generator's name is a letter and perhaps digits.
  Word read(std::string_view text) const {
    Word word(generators_->size());
    while (!text.empty() && text != "1") {
      const std::string_view name = text.substr(0, text.find_first_not_of("0123456789", 1));
      text.remove_prefix(name.size());
      Int power = 1;
      if (text.starts_with('^')) text = {std::from_chars(text.begin() + 1, text.end(), power).ptr, text.end()};
      word.at(static_cast<std::size_t>(std::ranges::find(*generators_, name) - generators_->begin())) += power;
    }
    return word;
  }

  /// Empty if the allowance is too small.
  std::optional<Word> times(Word word, const Word& factor, Allowance& allowance) const {
    std::ranges::transform(word, factor, word.begin(), std::plus());
    while (allowance.spend(1 + static_cast<double>(relations_.size()) / 16)) {
      const auto applies = [&](const auto& relation) {
        return std::ranges::equal(relation.first, word, std::less_equal());
      };
      const auto relation = std::ranges::find_if(relations_, applies);
      if (relation == relations_.end()) return word;
      for (std::size_t i = 0; i < word.size(); ++i) word[i] += relation->second[i] - relation->first[i];
    }
    return std::nullopt;
  }

  /// Empty if the allowance is too small.
  std::optional<std::size_t> order(Allowance& allowance) const {
    std::set<Word> seen{read("1")};
    for (std::vector<Word> open{read("1")}; !open.empty();) {
      const Word element = open.back();
      open.pop_back();
      for (const std::string& generator : *generators_) {
        const std::optional<Word> product =
            allowance.spend(2) ? times(element, read(generator), allowance) : std::nullopt;
        if (!product) return std::nullopt;
        if (seen.insert(*product).second) open.push_back(*product);
      }
    }
    return seen.size();
  }

 private:
  const std::vector<std::string>* generators_;
  std::vector<std::pair<Word, Word>> relations_;
};

class SumAudit {
 public:
  SumAudit(const SumTheory& theory, Definition& game)
      : theory_(&theory), game_(&game), referee_(game, Convention::misere) {}

  Objection run(Allowance& allowance) {
    constexpr std::size_t most_parts = 6;
    Allowance first(allowance.left() / 4, allowance);
    Objection objection = theory_->suspect.empty() ? std::nullopt : check_options(theory_->suspect, first);
    const std::vector<Position>& parts = theory_->parts;
    Allowance playing(allowance.left() / 2, allowance);
    for (std::size_t round = 0; !objection && !parts.empty() && allowance.spend(); ++round) {
      // Sums of a few early parts can be played out. After those, any part may be drawn.
      const bool is_small = playing.left() > 0;
      const std::size_t among = is_small ? std::min(parts.size(), 3 + round / 8) : 1 + random_() % parts.size();
      std::vector<Position> sum(1 + random_() % (is_small ? 3 : most_parts));
      for (Position& part : sum) part = parts[random_() % among];
      Allowance share(allowance.left() / 4 + 1, allowance);
      objection = is_small ? play_out(sum, playing) : check_options(sum, share);
    }
    return objection;
  }

 private:
  std::string show(Parts sum) const {
    std::string text;
    for (const Position& part : sum) text += (text.empty() ? "" : " + ") + game_->show(part);
    return text;
  }

  Objection compare(Parts sum, Int claimed, Int value, const char* source) const {
    if (claimed == (theory_->of_values ? value : std::min<Int>(value, 1))) return std::nullopt;
    if (theory_->of_values) return fmt::format("at {}, {} the value {}, and not {}", show(sum), source, value, claimed);
    return fmt::format("at {}, {} a {}", show(sum), source, value == 0 ? "loss, and not a win" : "win, and not a loss");
  }

  Objection play_out(Parts sum, Allowance& allowance) {
    const std::optional<Int> value = allowance.spend(asking) ? referee_.value(sum, allowance) : std::nullopt;
    const std::optional<Int> claimed = value ? theory_->value(sum) : std::nullopt;
    return value && claimed ? compare(sum, *claimed, *value, "the definition gives") : std::nullopt;
  }

  Objection check_options(const std::vector<Position>& sum, Allowance& allowance) {
    const std::optional<Int> claimed = allowance.spend(asking) ? theory_->value(sum) : std::nullopt;
    if (!claimed) return std::nullopt;
    std::vector<Int> values;
    bool complete = true;
    for (std::size_t moved = 0; moved < sum.size() && allowance.left() > 0; ++moved) {
      const auto note = [&](Parts parts) {
        std::vector<Position> after = sum;
        after.erase(after.begin() + static_cast<std::ptrdiff_t>(moved));
        after.insert(after.end(), parts.begin(), parts.end());
        const std::optional<Int> value =
            allowance.spend(asking + static_cast<double>(after.size())) ? theory_->value(after) : std::nullopt;
        if (value) values.push_back(*value);
        return value.has_value();
      };
      complete = game_->each_option(sum[moved], allowance, note) && complete;
    }
    if (complete && allowance.left() > 0)
      return compare(sum, *claimed, values.empty() ? 1 : least_missing(values), "the options give");
    if ((theory_->of_values || *claimed == 0) && std::ranges::count(values, *claimed) != 0)
      return fmt::format("at {}, an option has the same value", show(sum));
    return std::nullopt;
  }

  static constexpr double asking = 8;  // steps for the value of a sum

  const SumTheory* theory_;
  Definition* game_;
  Referee referee_;
  std::mt19937 random_;  // the same sums on every run
};

}  // namespace

Objection check(const SumTheory& claimed, Definition& game, Allowance allowance) {
  return SumAudit(claimed, game).run(allowance);
}

Objection check(const Quotient& claimed, Definition& game, Allowance allowance) {
  const Presentation monoid(claimed);
  Allowance counting(allowance.left() / 4, allowance);
  if (const std::optional<std::size_t> order = monoid.order(counting);
      order && std::cmp_not_equal(*order, claimed.order))
    return fmt::format("the relations give {} elements, and not {}", *order, claimed.order);
  std::set<Presentation::Word> losing;
  for (const std::string& word : claimed.p_portion) losing.insert(monoid.read(word));
  const auto wins = [&](Parts sum) -> std::optional<Int> {
    std::optional<Presentation::Word> product = monoid.read("1");
    for (const Position& part : sum) {
      const std::optional<std::string> element = claimed.phi(part);
      product = element && product ? monoid.times(*product, monoid.read(*element), allowance) : std::nullopt;
    }
    return product ? std::optional<Int>(losing.contains(*product) ? 0 : 1) : std::nullopt;
  };
  const SumTheory theory{claimed.parts, wins};
  return SumAudit(theory, game).run(allowance);
}

}  // namespace grundy::conjecture::audit
