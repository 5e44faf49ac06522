// Quotients, forms and tameness against misère play by the definition.
#include <fmt/format.h>

#include <random>
#include <set>

#include "misere/forms.hpp"
#include "misere/large_sums.hpp"
#include "misere/monoid.hpp"
#include "misere/quotient_solver.hpp"
#include "sweep/bindings/terms.hpp"
#include "tests/rig.hpp"

namespace grundy::tests {
namespace {

using misere::Element;
using misere::Forms;
using misere::PartId;
using misere::PartSum;

/// Parts 0 to 3 are Nim heaps. Each later one has random options of up to two lower parts.
class RandomParts {
 public:
  static constexpr PartId count = 11;

  explicit RandomParts(unsigned seed) : random_(seed), options_{{}, {0, 0}, {0, 0, 1, 0}, {0, 0, 1, 0, 2, 0}} {
    while (options_.size() < count) {
      std::vector<PartId> options;
      for (PartId left = 1 + below(4); left > 0; --left)
        options.insert(options.end(), {std::max(below(options_.size()), below(4)), below(3) == 0 ? below(4) : 0});
      options_.push_back(options);
    }
  }

  misere::OptionList options(PartId part) const { return {2, options_[part]}; }
  PartSum sum(PartId parts, PartId most) {
    PartSum sum(below(most + 1));
    for (PartId& part : sum) part = below(parts);
    return sum;
  }

  /// `ending` is the value of a sum without a move: 1 in misère play.
  Nimber value(PartSum sum, Nimber ending = 1) {
    std::erase(sum, 0);
    if (sum.empty()) return ending;
    std::ranges::sort(sum);
    if (const auto known = values_.find({sum, ending}); known != values_.end()) return known->second;
    std::set<Nimber> seen;
    for (std::size_t i = 0; i < sum.size(); ++i) {
      options(sum[i]).each([&](std::span<const PartId> option) {
        PartSum next = sum;
        next[i] = option[0];
        next.push_back(option[1]);
        seen.insert(value(next, ending));
      });
    }
    Nimber mex = 0;
    while (seen.contains(mex)) ++mex;
    return values_[{sum, ending}] = mex;
  }

  /// Adds up their forms.
  Forms::Form form(Forms& forms, std::span<const PartId> sum) const {
    Forms::Form total = Forms::endgame;
    for (const PartId part : sum) {
      std::vector<Forms::Form> next;
      options(part).each([&](std::span<const PartId> option) { next.push_back(form(forms, option)); });
      total = forms.sum(total, forms.with_options(next));
    }
    return total;
  }

 private:
  PartId below(std::size_t bound) { return static_cast<PartId>(random_() % bound); }

  std::mt19937 random_;
  std::vector<std::vector<PartId>> options_;
  std::map<std::pair<PartSum, Nimber>, Nimber> values_;
};

/// How many words no relation's left side divides. The generators are single letters.
std::size_t irreducible_words(const misere::Monoid& monoid) {
  std::vector<std::string> lefts;
  for (const std::string& relation : misere::relations_of(monoid)) {
    std::istringstream text(relation);
    std::string& left = lefts.emplace_back();
    for (char letter = 0; text >> letter && letter != '=';) {
      std::size_t power = 1;
      if (text.peek() == '^') text.ignore() >> power;
      left.append(power, letter);
    }
  }
  std::vector<std::string> words{""};
  for (std::size_t next = 0; next < words.size() && words.size() <= monoid.order(); ++next) {
    for (std::size_t generator = 0; generator < monoid.generators().size(); ++generator) {
      const std::string word = words[next] + misere::generator_name(generator);
      const auto divides = [&](const std::string& left) { return std::ranges::includes(word, left); };
      if (std::ranges::is_sorted(word) && std::ranges::none_of(lefts, divides)) words.push_back(word);
    }
  }
  return words.size();
}

std::size_t distinguishable_elements(const misere::Monoid& monoid) {
  std::set<std::vector<bool>> rows;
  for (Element x = 0; x < monoid.order(); ++x) {
    std::vector<bool> row(monoid.order());
    for (Element z = 0; z < monoid.order(); ++z) row[z] = monoid.losing(monoid.times(x, z));
    rows.insert(row);
  }
  return rows.size();
}

}  // namespace

TEST_CASE("a quotient gives the outcomes of play, is reduced, and has its presentation", "[misere]") {
  constexpr std::uint64_t effort = 3'000'000;
  std::set<std::size_t> orders;
  int stopped = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    Rig rig;
    RandomParts parts(seed);
    misere::QuotientSolver solver([&](PartId part) { return parts.options(part); }, rig.budget);
    const Share share(effort);
    try {
      while (solver.parts() < RandomParts::count) solver.add_part();
    } catch (const Error&) {
      ++stopped;  // what is left must be a quotient all the same
    }
    const misere::Monoid& quotient = solver.quotient();
    orders.insert(quotient.order());
    for (int round = 0; round < 30; ++round) {
      const PartSum sum = parts.sum(static_cast<PartId>(solver.parts()), 5);
      CAPTURE(sum);
      REQUIRE(quotient.losing(quotient.image(sum)) == (parts.value(sum) == 0));
    }
    for (Element x = 0; x < quotient.order(); ++x) REQUIRE(quotient.image(quotient.least_sum(x)) == x);
    REQUIRE(distinguishable_elements(quotient) == quotient.order());
    REQUIRE(irreducible_words(quotient) == quotient.order());
  }
  CHECK(orders.size() > 10);
  CHECK(stopped > 0);
}

TEST_CASE("a form has the genus of play, and a tame one plays as Nim does", "[misere]") {
  int tame = 0;
  int wild = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    Rig rig;
    RandomParts parts(seed);
    Forms forms(rig.budget);
    for (int round = 0; round < 8; ++round) {
      PartSum sum = parts.sum(RandomParts::count, 2);
      CAPTURE(seed, sum);
      const Forms::Form form = parts.form(forms, sum);
      misere::Genus genus = forms.genus(form);
      REQUIRE((genus.size() == 3 || genus.back() != genus[genus.size() - 3]));
      ++(forms.is_tame(form) ? tame : wild);
      if (forms.is_tame(form)) {
        const auto like = misere::Tame::with_values(genus[0], genus[1]).value_or(misere::Tame{9});
        REQUIRE(genus == genus_of(like));
        PartSum twice = sum;
        twice.insert(twice.end(), sum.begin(), sum.end());
        REQUIRE(parts.value(twice) == (like + like).misere_value());
      }
      REQUIRE(genus[0] == parts.value(sum, 0));
      genus.insert(genus.end(), {genus[genus.size() - 2], genus.back()});
      for (std::size_t term = 1; term < genus.size(); ++term, sum.push_back(2))
        REQUIRE(genus[term] == parts.value(sum));
    }
  }
  CHECK(tame > 50);
  CHECK(wild > 20);
}

TEST_CASE("the games born by day 4 have 1, 2, 3, 5 and 22 simplest forms, as Grundy and Smith found", "[misere]") {
  Rig rig;
  Forms forms(rig.budget);
  std::vector<Forms::Form> born{Forms::endgame};
  for (const std::size_t expected : {2U, 3U, 5U, 22U}) {
    std::set<Forms::Form> next;
    for (unsigned subset = 0; subset < 1U << born.size(); ++subset) {
      std::vector<Forms::Form> options;
      for (std::size_t i = 0; i < born.size(); ++i) {
        if (((subset >> i) & 1) != 0) options.push_back(born[i]);
      }
      next.insert(forms.with_options(options));
    }
    born.assign(next.begin(), next.end());
    CHECK(born.size() == expected);
  }
}

TEST_CASE("theories of heaps, with their periods, agree with play", "[misere]") {
  std::mt19937 random(1);
  std::map<bool, int> found;  // by whether it took a quotient
  for (int round = 0; round < 80; ++round) {
    Rig rig(Convention::misere);
    sweep::Summands summands(rig.context);
    std::vector<std::string> names{
        fmt::format("octal:{}.{:x}{}{}", random() % 4 == 0 ? 4 : 0, random() % 9, random() % 8, random() % 4)};
    if (round % 4 == 0) names.push_back(fmt::format("subtract:{},{}", 1 + random() % 3, 4 + random() % 3));
    CAPTURE(names);
    for (const std::string& name : names) summands.add(rig.builtin(name), {round % 2 == 0 ? "14" : "300"});
    const std::vector<sums::Term> terms = summands.take();
    auto theory = misere::theory_by_tameness(terms, rig.budget);
    const bool is_wild = !theory;
    const auto by_quotient = [&] { theory = misere::theory_by_quotient(terms, rig.budget, 4); };
    if (is_wild && !engines::within(100 * engines::million, rig.budget, by_quotient)) continue;
    ++found[is_wild];
    sums::Match play(terms, false);
    for (int trial = 0; trial < 12; ++trial) {
      std::vector<sums::Term> sum;
      sums::Theory::Class total = 0;
      for (auto left = static_cast<std::int64_t>(random() % 22) + 1; left > 0; left -= sum.back().state[0]) {
        const std::int64_t heap = std::min(left, 1 + static_cast<std::int64_t>(random() % 14));
        sum.push_back({terms[random() % terms.size()].game, {heap}});
        total = theory->plus(total, theory->of(*sum.back().game, sum.back().state).value());
      }
      play.restore(sum);
      const sums::Assessment played = play.assess(true);
      REQUIRE(theory->assess(total).outcome == played.outcome);
      REQUIRE(theory->assess(total).grundy == (!is_wild || played.grundy < 4 ? played.grundy : std::nullopt));
    }
  }
  CHECK(found[false] > 10);
  CHECK(found[true] > 10);
}

}  // namespace grundy::tests
