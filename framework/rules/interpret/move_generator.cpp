#include "rules/interpret/move_generator.hpp"

#include <fmt/format.h>

#include "lang/algebra/ranges.hpp"

namespace grundy::rules {
namespace {

constexpr Int worth_a_batch = 6;  // fewer values are quicker one at a time
constexpr auto batch_size = static_cast<Int>(lang::Batch::capacity);

void put_in_order(Int& low, Int& high) {
  const Int least = std::min(low, high);
  high ^= low ^ least;
  low = least;
}

bool is_numbers(const lang::RuleSet& rules) {
  return std::ranges::all_of(rules.types, [](const lang::Type& type) { return type.depth() == 0; });
}

void write_words(Words words, detail::Writer& out) { std::ranges::copy(words, out.claim(words.size())); }

}  // namespace

MoveGenerator::MoveGenerator(const lang::RuleSet& rules, const std::int64_t* parameters, Budget& budget)
    : rules_(&rules),
      budget_(&budget),
      positions_(rules, parameters, budget),
      batches_(is_numbers(rules)),
      flat_(batches_ && !rules.splits()),
      evaluator_(budget),
      batch_(evaluator_),
      parts_(budget) {
  positions_.set_parameters(evaluator_);
  for (const lang::MoveLine& line : rules.moves) lines_.push_back(prepared(line));
}

/// A batch gains nothing on lists, and would evaluate them for values that an earlier condition rules out.
MoveGenerator::Line MoveGenerator::prepared(const lang::MoveLine& line) const {
  if (batches_ && !line.generated) return {line.names(), line.legal, lang::number(1)};
  const auto has_list = [](const Expr& formula) {
    return contains(*formula, [](const Node& node) { return node.depth > 0; });
  };
  std::vector<Expr> later;
  Expr first = line.legal;
  for (; first->op == Op::logical_and && has_list(first); first = first->args[0])
    later.insert(later.begin(), first->args[1]);
  if (has_list(first)) return {line.names(), lang::number(1), line.legal};
  return {line.names(), first, later.empty() ? lang::number(1) : chain(Op::logical_and, later)};
}

bool MoveGenerator::admits(const std::int64_t* state) {
  const lang::Arena::Frame frame(evaluator_.arena());
  positions_.enter(state, evaluator_);
  if (!evaluator_.truth(*rules_->bounds)) {
    throw Error(fmt::format("{} is not a position: the game needs {}", positions_.show(evaluator_),
                            to_string(*rules_->bounds)));
  }
  return evaluator_.truth(*rules_->where);
}

void MoveGenerator::write_reduced(const std::int64_t* state, detail::Writer& out) {
  const lang::Arena::Frame frame(evaluator_.arena());
  positions_.enter(state, evaluator_);
  const std::size_t width = rules_->fields.size();
  parts_.make_room(width);
  for (std::size_t field = 0; field < width; ++field) parts_[field] = evaluator_.item(*rules_->fields[field]);
  const Words words = positions_.canonical_words({parts_.data(), width});
  out(1);
  out(std::ssize(words));
  write_words(words, out);
}

void MoveGenerator::generate(const std::int64_t* state, bool named, detail::Writer& out, Int longest_range) {
  const lang::Arena::Frame frame(evaluator_.arena());
  positions_.enter(state, evaluator_);
  named_ = named;
  out_ = &out;
  longest_range_ = longest_range;
  shortened_ = false;
  tried_ = 0;
  emitted_ = 0;
  try {
    for (const lang::MoveLine& line : rules_->moves) {
      line_ = &line;
      bind(0);
    }
  } catch (const lang::Fault& fault) {
    throw Error(fmt::format("{}\n  at {}", fault.what(), positions_.show(evaluator_)));
  }
}

void MoveGenerator::write_first_moves(const std::int64_t* state, std::int64_t count, detail::Writer& out) {
  for (Int longest = count; longest == count || (shortened_ && std::cmp_less(emitted_, count)); longest *= 2) {
    out.clear();
    generate(state, true, out, longest);
  }
}

void MoveGenerator::count_tried(Int more) {
  budget_->poll(60);
  if (more > max_tried - tried_) {
    throw Error(
        lang::located(line_->variables[0]->place,
                      fmt::format("at {}, the move lines try over {} values, which is the limit; narrow the range",
                                  positions_.show(evaluator_), max_tried)),
        Error::Kind::limit);
  }
  tried_ += more;
}

void MoveGenerator::count_emitted(std::size_t more) {
  emitted_ += more;
  if (emitted_ > detail::max_moves) detail::too_many_moves();
}

void MoveGenerator::bind(std::size_t variable) {
  if (variable == line_->variables.size()) {
    emit_if(*line_->legal);
    return;
  }
  const Node& each = *line_->variables[variable];
  lang::Arena& arena = evaluator_.arena();
  const lang::Arena::Frame frame(arena);
  const bool is_stepped = lang::Cursor::makes(each.arg(0).op);
  lang::View values = is_stepped ? lang::View() : evaluator_.view(each.arg(0));
  if (values.is_range() && values.size() > longest_range_) {
    values = lang::View::range(values[0], longest_range_);
    shortened_ = true;
  }
  if (variable + 1 == line_->variables.size() && each.depth == 0 && values.size() >= worth_a_batch) {
    bind_numbers(each.slot(), values);
    return;
  }
  count_tried(values.size());
  lang::Cursor cursor = is_stepped ? evaluator_.open(each.arg(0), arena) : lang::Cursor(values);
  for (lang::Item element;;) {
    const lang::Arena::Frame step(arena);
    if (!cursor.next(element, arena)) return;
    count_tried(is_stepped ? 1 : 0);
    evaluator_.bind(each, element);
    bind(variable + 1);
  }
}

void MoveGenerator::bind_numbers(std::size_t slot, const lang::View& values) {
  if (values.is_range()) {
    scan_range(slot, values[0], values[values.size() - 1]);
    return;
  }
  count_tried(values.size());
  for (Int done = 0; done < values.size(); done += batch_size) {
    const auto size = static_cast<std::size_t>(std::min(values.size() - done, batch_size));
    std::copy_n(values.data<Int>() + done, size, values_.begin());
    emit_batch(slot, size, false);
  }
}

void MoveGenerator::scan_range(std::size_t slot, Int first, Int last) {
  const auto legal = lang::bounds_of(*line_->legal, slot, {first, last}, evaluator_);
  if (legal && legal->is_false()) {
    count_tried(1);
    return;
  }
  const bool all_legal = legal && legal->is_true();
  if (all_legal && static_cast<std::size_t>(last - first) >= detail::max_moves) detail::too_many_moves();
  if (!all_legal && last - first >= batch_size) {
    const Int middle = std::midpoint(first, last);
    scan_range(slot, first, middle);
    scan_range(slot, middle + 1, last);
    return;
  }
  count_tried(last - first + 1);
  for (Int done = 0; done <= last - first; done += batch_size) {
    const auto size = static_cast<std::size_t>(std::min(last - first + 1 - done, batch_size));
    for (std::size_t i = 0; i < size; ++i) values_[i] = first + done + static_cast<Int>(i);
    emit_batch(slot, size, all_legal);
  }
}

void MoveGenerator::emit_batch(std::size_t slot, std::size_t size, bool all_legal) {
  budget_->poll(2 * static_cast<Int>(size));
  const Line& line = lines_[line_number()];
  const std::array<lang::Batch::Binding, 1> bound{{{slot, values_.data()}}};
  if (!all_legal) {
    batch_.evaluate(*line.sifted, bound, size, scratch_.data());
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size; ++i) {
      values_[kept] = values_[i];
      kept += scratch_[i] != 0 ? 1 : 0;
    }
    size = kept;
  }
  if (size == 0) return;
  if (line_->generated || !batches_) {
    for (const Int value : std::span(values_).first(size)) {
      evaluator_[slot] = value;
      emit_if(*line.rest);
    }
    return;
  }
  const std::size_t width = rules_->fields.size();
  const bool in_columns = flat_ && !named_ && rules_->canonical.empty();
  if (in_columns && width == 1) {
    count_emitted(size);
    batch_.evaluate(*line_->parts[0][0], bound, size, out_->claim(size));
    return;
  }
  part_count_ = line_->parts.size();
  const std::size_t columns = part_count_ * width;
  if (results_.size() < columns) results_.resize(columns);
  for (std::size_t i = 0; i < columns; ++i)
    batch_.evaluate(*line_->parts[i / width][i % width], bound, size, results_[i].data());
  if (in_columns) {
    write_columns(size);
    return;
  }
  parts_.make_room(columns);
  for (std::size_t lane = 0; lane < size; ++lane) {
    for (std::size_t i = 0; i < columns; ++i) parts_[i].number = results_[i][lane];
    evaluator_[slot] = values_[lane];
    write_record();
  }
}

/// Bare options of one part, straight from the columns of their fields.
void MoveGenerator::write_columns(std::size_t size) {
  count_emitted(size);
  sort_symmetric(*rules_, [&](std::size_t low, std::size_t high) {
    for (std::size_t lane = 0; lane < size; ++lane) put_in_order(results_[low][lane], results_[high][lane]);
  });
  const std::size_t width = rules_->fields.size();
  Int* const options = out_->claim(size * width);
  for (std::size_t field = 0; field < width; ++field) {
    const Int* const column = results_[field].data();
    for (std::size_t lane = 0; lane < size; ++lane) options[lane * width + field] = column[lane];
  }
}

void MoveGenerator::emit_if(const Node& legal) {
  if (!evaluator_.truth(legal)) return;
  const lang::Arena::Frame frame(evaluator_.arena());
  const std::size_t width = rules_->fields.size();
  if (line_->generated) {
    for (std::size_t field = 0; field < width; ++field) {
      const lang::View column = evaluator_.view(*line_->parts[0][field]);
      if (column.size() > lang::View::max_stored) lang::too_many_elements();
      part_count_ = static_cast<std::size_t>(column.size());
      parts_.make_room(part_count_ * width);
      for (std::size_t i = 0; i < part_count_; ++i) parts_[i * width + field] = item_at(column, static_cast<Int>(i));
    }
  } else {
    part_count_ = line_->parts.size();
    parts_.make_room(part_count_ * width);
    for (std::size_t i = 0; const std::vector<Expr>& part : line_->parts) {
      for (const Expr& field : part) parts_[i++] = evaluator_.item(*field);
    }
  }
  write_record();
}

void MoveGenerator::write_record() {
  count_emitted(1);
  detail::Writer& out = *out_;
  const std::size_t width = rules_->fields.size();
  const bool bare = flat_ && !named_;
  if (named_) write_name();
  if (!bare) out(static_cast<Int>(part_count_));
  for (std::size_t part = 0; part < part_count_; ++part) {
    const std::span fields(&parts_[part * width], width);
    const Words words = named_ ? positions_.words(fields) : positions_.canonical_words(fields);
    if (!bare) out(std::ssize(words));
    write_words(words, out);
  }
}

/// The move's words and its score.
void MoveGenerator::write_name() {
  name_.assign(1, static_cast<Int>(line_number()));
  for (const Expr& variable : lines_[line_number()].names) {
    if (variable->depth == 0) {
      name_.push_back(evaluator_[variable->slot()]);
    } else {
      pack(plain_type(variable->depth), evaluator_.slot_view(variable->slot()), name_);
    }
  }
  const Int score = line_->score ? evaluator_.number(*line_->score) : 0;
  (*out_)(std::ssize(name_));
  write_words(name_, *out_);
  (*out_)(score);
}

}  // namespace grundy::rules
