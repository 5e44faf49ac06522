// The program that counts, sums or tests a claim over a filled table. It visits the cells in the table's order,
// whatever that of the sweep, with the sweep's conditions as the ends of its loops.
#include <fmt/format.h>

#include "rules/native/grid.hpp"

namespace grundy::rules::native {
namespace {

bool is_own_answer(const Node& node) { return node.op == Op::ask && node.args.empty(); }

bool says_lost(const Expr& condition) {
  return condition->op == Op::equal && is_own_answer(condition->arg(0)) && lang::is_number(condition->args[1], 0);
}

class SurveyWriter {
 public:
  using Text = std::string;

  SurveyWriter(const plan::Layout& layout, Cell cell, const Survey& survey)
      : layout_(&layout), survey_(&survey), grid_(layout, cell, survey.inputs.size()), bits_(cell == Cell::loss_bit) {
    for (std::size_t i = 0; i < survey.inputs.size(); ++i) {
      const Expr& input = survey.inputs[i].first;
      head_ += fmt::format("const Int input{0} = own[{0}];\n", i);
      grid_.top().name(*input, {fmt::format("input{}", i)});
      grid_.top().ranges().set(input->slot(), {0, layout.shape->largest});
    }
    grid_.unit().answer = [this](const Code& code, const Node& ask) { return answer(code, ask); };
  }

  Program write() {
    const lang::RuleSet& rules = *layout_->shape->rules;
    const plan::Line nest = grid_.nest(survey_->swept, grid_.top().ranges());
    const lang::Facts swept = nest.added_to(lang::Facts(grid_.top().ranges()));
    const auto unproved = [&](const Expr& condition) {
      std::vector<Expr> rest = lang::unchain(Op::logical_and, prepared(condition));
      std::erase_if(rest, [&](const Expr& one) {
        return swept.ranges().of(one).safe && (swept.ranges().of(one).is_true() || swept.imply(one));
      });
      return rest;
    };
    bounds_ = unproved(rules.bounds);
    admitted_ = unproved(rules.where);
    sorted_ = unproved(layout_->sorted).empty();
    const Text loops = grid_.rows(nest, [&](const Code& /*outer*/, const Code& inner) {
      return row(inner.framed([&] {
        return inner.provided(nest.conditions_at(grid_.size()), [&](const Code& code) { return position(code); });
      }));
    });
    head_ += fmt::format(
        "const Int first_key = own[{0}], keys = own[{0} + 1];\nInt* __restrict const groups = as<Int*>(own[{0} + "
        "2]);\n",
        survey_->inputs.size() + 2 * (grid_.size() - 1));
    return grid_.finish(head_ + "Word all_keys = 0;\nInt selected = 0, left_out = 0, sum = job->results[2];\n" + loops +
                        "job->results[0] += selected;\njob->results[1] += left_out;\njob->results[2] = sum;\n"
                        "job->results[3] = as<Word>(job->results[3]) + all_keys;\n");
  }

 private:
  Expr prepared(const Expr& formula) const { return layout_->in_axes(layout_->ranges.constants().fold(formula)); }

  Text read(const Text& index) const {
    return bits_ ? "as<Int>(!test(t, " + index + "))" : "as<Int>(t[" + index + "])";
  }

  Text answer(const Code& code, const Node& ask) const {
    if (ask.args.empty()) return read(sorted_ ? "cell" : grid_.find(code, layout_->fields, ""));
    const lang::RuleSet& rules = *layout_->shape->rules;
    return fmt::format("(require(job, {}), {})", code.truth(rules.at(layout_->shape->valid, ask.args)),
                       read(grid_.find(code, ask.args, "capacity")));
  }

  Text row(const Text& position) const {
    const bool only_losses = bits_ && sorted_ && bounds_.empty() && admitted_.empty() && survey_->where &&
                             says_lost(lang::unchain(Op::logical_and, survey_->where)[0]);
    const Text loop = !only_losses ? grid_.along_row(position)
                                   : fmt::format(R"(for (Int from = low; from <= high; from += window_bits) {{
for (Word lost = paid_window(job, window(t, row + from) & window_up_to(from, high)); lost != 0; lost &= lost - 1) {{
const Int {0} = from + __builtin_ctzll(lost), cell = row + {0};
{1}}}
}}
)",
                                                 grid_.here().back(), position);
    return "Int row_sum = 0;\n" + loop + "sum = add(job, sum, row_sum);\n";
  }

  Text position(const Code& code) const {
    const auto tally = [&](const Code& selected) {
      Text text = "++selected;\n";
      if (survey_->by) {
        text += fmt::format(
            "const Word key = as<Word>({}) - as<Word>(first_key);\nrequire(job, key < as<Word>(keys));\n"
            "++groups[2 * key];\nall_keys += key;\n",
            selected.number(prepared(survey_->by)));
      }
      if (survey_->by && survey_->sum) {
        text += fmt::format("groups[2 * key + 1] = add(job, groups[2 * key + 1], {});\n",
                            selected.number(prepared(survey_->sum)));
      }
      if (survey_->sum) {
        // A row has under 2^31 cells, so small terms need no check, and their loop can be vectorised.
        const Expr term = prepared(survey_->sum);
        const bool small = selected.ranges().of(term).within(-Int{UINT32_MAX}, UINT32_MAX);
        text += small ? fmt::format("row_sum += {};\n", selected.number(term))
                      : fmt::format("row_sum = add(job, row_sum, {});\n", selected.number(term));
      }
      return survey_->claim ? text + fmt::format("require(job, {});\n", selected.truth(prepared(survey_->claim)))
                            : text;
    };
    const Text admitted = code.provided(admitted_, [&](const Code& inner) {
      return inner.provided(survey_->where ? std::vector{prepared(survey_->where)} : std::vector<Expr>(), tally);
    });
    return fmt::format("require(job, {});\n{} else ++left_out;\n", code.all_of(bounds_), admitted);
  }

  const plan::Layout* layout_;
  const Survey* survey_;
  Grid grid_;
  bool bits_;
  bool sorted_ = false;  // whether every swept position is a cell as it stands
  std::vector<Expr> bounds_;
  std::vector<Expr> admitted_;
  Text head_;
};

}  // namespace

Program survey_program(const plan::Layout& layout, Cell cell, const Survey& survey) {
  return SurveyWriter(layout, cell, survey).write();
}

}  // namespace grundy::rules::native
