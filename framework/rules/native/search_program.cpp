// `known` looks a position up, and is inlined into the loops over the moves. `expand` solves one that is new.
#include <fmt/ranges.h>

#include "rules/native/search.hpp"

namespace grundy::rules::native {
namespace {

class SearchWriter {
 public:
  using Text = std::string;

  SearchWriter(const plan::Shape& shape, Goal goal, bool masks, bool misere)
      : shape_(&shape), rules_(shape.rules), goal_(goal), misere_(misere), top_(unit_, shape.ranges) {
    unit_.masks = masks;
    for (std::size_t i = 0; i < rules_->fields.size(); ++i) {
      const lang::Type& type = rules_->types[i];
      const bool is_mask = masks && is_flat_set(type);
      const Item field{fmt::format("f{}", i), type.depth() == 0 ? Item::Form::number
                                              : is_mask         ? Item::Form::mask
                                                                : Item::Form::list};
      top_.name(*rules_->fields[i], field);
      if (is_mask) top_.ranges().set(rules_->fields[i]->slot(), {0, mask_size - 1});
      fields_.push_back(field);
      packs_ = packs_ || field.form == Item::Form::list;
    }
  }

  Program write_lister() {
    unit_.program.text = fmt::format(
        R"(#include "rules/native/support/lists.hpp"
using namespace grundy::rules::native;
static inline Word known(Job* job, Sink& memo, {0}) {{
const Int fields[] = {{{1}}};
memo.part(&memo, fields);
return 0;
}}
static inline Word option(Job* job, Sink& memo, {0}) {{
{2}}}
static inline void list(Job* job, Sink& memo, {0}) {{
{3}{4}}}
extern "C" void run(Job* job) {{ list(job, *static_cast<Sink*>(job->cells), {5}); }}
)",
        each_field("{0} {1}"), each_field("as<Int>({1})"), top_.framed([&] { return canonical(); }), size_checks(),
        solution(), each_field("as<{0}>(job->arguments[{2}])"));
    return std::move(unit_.program);
  }

  Program write() {
    const Text declared = each_field("{0} {1}");
    unit_.program.text = fmt::format(
        R"(#include "rules/native/support/memo.hpp"
using namespace grundy::rules::native;
using Key = {0};
using Known = Memo<Key, {9}>;
static Word expand(Job* job, Known& memo, const Key& key, {1});
[[gnu::always_inline]] static inline Word known(Job* job, Known& memo, {1}) {{
{3}const Word cell = memo.get(key);
return (__builtin_expect(cell != 0, 1) ? cell : expand(job, memo, Key(key), {2})) - 1;
}}
[[gnu::always_inline]] static inline Word option(Job* job, Known& memo, {1}) {{
{4}}}
[[gnu::always_inline]] static inline Word solve(Job* job, Known& memo, {1}) {{
{5}}}
static Word expand(Job* job, Known& memo, const Key& key, {1}) {{
const char* const frame = static_cast<const char*>(__builtin_frame_address(0));
if (frame < memo.middle) {{
if (memo.anchor == nullptr) {{
memo.anchor = frame;
Int* next = job->results;
{6};
}} else if (frame < memo.middle - half_stack) {{
longjmp(memo.start, 1);
}}
}}
spend(job, 64);
{7}const Word answer = solve(job, memo, {2});
if (memo.anchor == frame) memo.anchor = nullptr;
memo.put(job, key, answer + 1);
return answer + 1;
}}
extern "C" void run(Job* job) {{
Known& memo = Known::open(job, job->arguments[0], job->arguments[1]);
memo.middle = static_cast<const char*>(__builtin_frame_address(0)) - half_stack;
memo.anchor = nullptr;
if (setjmp(memo.start) != 0) halt(job, Halt::depth);
job->results[0] = known(job, memo, {8});
}}
)",
        packs_ ? "Packed" : fmt::format("Fixed<{}>", fields_.size()), declared, each_field("{1}"), key(),
        top_.framed([&] { return canonical(); }), solution(), each_field("*next++ = as<Int>({1})"), size_checks(),
        each_field("as<{0}>(job->arguments[{2} + 1])"), fields_.size() == 1 && fields_[0].form == Item::Form::mask);
    return std::move(unit_.program);
  }

 private:
  /// The pattern gets each field's type, name and number.
  Text each_field(std::string_view pattern) const {
    std::vector<Text> all;
    all.reserve(fields_.size());
    for (const Item& field : fields_)
      all.push_back(fmt::format(fmt::runtime(pattern), field.type(), field.text, all.size()));
    return fmt::format("{}", fmt::join(all, ", "));
  }

  int depth(std::size_t field) const {
    return fields_[field].form == Item::Form::list ? rules_->types[field].depth() : 0;
  }

  Text key() const {
    if (!packs_) return fmt::format("const Key key{{{{{}}}}};\n", each_field("as<Word>({1})"));
    Text brief = "true";
    Text bytes;
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      brief += fmt::format(" && key.squeeze<{}>(as<Int>(f{}))", depth(i), i);
      bytes += fmt::format("key.put<{}>(as<Int>(f{}));\n", depth(i), i);
    }
    return fmt::format("const Frame frame(job);\nKey key(job);\nif (!({})) {{\n{}key.finish();\n}}\n", brief, bytes);
  }

  /// The lines hold only within these ranges.
  Text size_checks() const {
    Text text;
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      const lang::Range range = shape_->ranges.of(rules_->fields[i]);
      if (fields_[i].form != Item::Form::number) continue;
      text += fmt::format("if (f{0} < {1} || f{0} > {2}) halt(job, Halt::size);\n", i,
                          literal(static_cast<Int>(range.low)), literal(static_cast<Int>(range.high)));
    }
    return text;
  }

  Text call(std::string_view function, const Code& code, const std::vector<Expr>& position) const {
    Text text = fmt::format("{}(job, memo", function);
    for (std::size_t i = 0; i < position.size(); ++i) text += ", " + code.as(fields_[i].form, position[i]);
    return text + ")";
  }

  Text canonical() const {
    Text text;
    sort_symmetric(*rules_, [&](std::size_t low, std::size_t high) {
      const Text a = fields_[low].text;
      const Text b = fields_[high].text;
      if (fields_[low].form == Item::Form::number) {
        text += fmt::format("put_in_order({}, {});\n", a, b);
        return;
      }
      const Expr out_of_order = lang::make(Op::before, {rules_->fields[high], rules_->fields[low]});
      text += fmt::format("if ({0}) {{ const auto other = {1}; {1} = {2}; {2} = other; }}\n", top_.truth(out_of_order),
                          a, b);
    });
    Code code = top_;
    std::vector<Expr> position = rules_->canonical.empty() ? rules_->fields : rules_->canonical;
    for (std::size_t i = 0; i < position.size(); ++i) {
      position[i] = shape_->ranges.constants().fold(position[i]);
      if (fields_[i].form == Item::Form::number) code.ranges().set(rules_->fields[i]->slot(), {});
    }
    return text + "return " + call("known", code, position) + ";\n";
  }

  Text move(const Code& code, const plan::Line& line) const {
    if (goal_ == Goal::value || goal_ == Goal::options) {
      const Text parts = code.parts(line, [&](const Code& inner, const std::vector<Expr>& part) {
        return "value ^= " + call("option", inner, part) + ";\n";
      });
      return "Word value = 0;\n" + parts +
             (goal_ == Goal::value ? "options.add(job, value);\n" : "if (memo.end_option(&memo)) return;\n");
    }
    const Text option = call("option", code, line.parts[0]);
    if (goal_ == Goal::outcome) return fmt::format("moves = true;\nif ({} == 0) return 1;\n", option);
    return fmt::format(
        "const Int margin = subtract(job, {}, from_cell({}));\nrequire(job, margin != least);\n"
        "best = max(best, margin);\n",
        line.score ? code.number(line.score) : "0", option);
  }

  Text solution() const {
    Text lines;
    for (const plan::Line& line : shape_->lines)
      lines += top_.moves(line, [&](const Code& code) { return move(code, line); });
    if (goal_ == Goal::options) return lines;
    if (goal_ == Goal::margin) return "Int best = least;\n" + lines + "return to_cell(best == least ? 0 : best);\n";
    if (goal_ == Goal::outcome) return "bool moves = false;\n" + lines + (misere_ ? "return !moves;\n" : "return 0;\n");
    return "Options options(job);\n" + lines + (misere_ ? "if (options.empty(job)) return 1;\n" : "") +
           "return options.mex(job);\n";
  }

  const plan::Shape* shape_;
  const lang::RuleSet* rules_;
  Goal goal_;
  bool misere_;
  bool packs_ = false;
  Code::Unit unit_;
  Code top_;
  std::vector<Item> fields_;
};

}  // namespace

Program search_program(const plan::Shape& shape, Goal goal, bool masks, bool misere) {
  SearchWriter writer(shape, goal, masks, misere);
  return goal == Goal::options ? writer.write_lister() : writer.write();
}

}  // namespace grundy::rules::native
