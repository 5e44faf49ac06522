#include "rules/native/table.hpp"

#include <fmt/format.h>

namespace grundy::rules::native {
namespace {

constexpr Int cells_per_run = 1 << 18;
constexpr Int first_wide_capacity = 1 << 8;
constexpr double axes_per_loop = 4;
constexpr double cells_per_vector = 8;
constexpr double worth_sliding = 1 << 24;  // bytes
constexpr double few_positions = 16;
constexpr std::size_t most_fields = 8;
constexpr std::size_t window_slack = 16;  // bytes that a sieve may read past its last bit

/// The audit compares the totals with the interpreter, so the groups must add up to those.
Sums with_groups_audited(Sums sums) {
  std::array<Word, 3> left{static_cast<Word>(sums.selected), static_cast<Word>(sums.sum), static_cast<Word>(sums.keys)};
  for (std::size_t key = 0; 2 * key < sums.groups.size(); ++key) {
    const auto count = static_cast<Word>(sums.groups[2 * key]);
    left = {left[0] - count, left[1] - static_cast<Word>(sums.groups[2 * key + 1]), left[2] - key * count};
  }
  if (sums.groups.empty() || left == std::array<Word, 3>{}) return sums;
  throw Disagreement("this is a fault in grundy: its totals for each value do not add up");
}

}  // namespace

double volume_of(std::span<const Int> extents) {
  return std::accumulate(extents.begin(), extents.end(), 1.0,
                         [](double so_far, Int extent) { return so_far * static_cast<double>(extent); });
}

Table::Table(const plan::Layout& layout, bool is_sieve, const CompilePolicy& policy, PlanAudit* audit)
    : layout_(&layout),
      policy_(&policy),
      audit_(audit),
      budget_(policy.context->budget),
      cell_(is_sieve                        ? Cell::loss_bit
            : layout.shape->rules->scores() ? Cell::margin
                                            : Cell::below_64),
      capacity_(64),
      extents_(layout.axes.size()),
      cells_(*budget_, 0, cell_ == Cell::margin ? sizeof(Int) : 1) {
  if (cell_ == Cell::below_64 && std::ranges::any_of(layout.lines, &plan::TableLine::wants_running_set)) widen();
  for (const plan::Axis& axis : layout.axes) {
    weights_.push_back(axis.value.constant());
    for (const Expr& field : layout.shape->rules->fields) weights_.push_back(axis.value.times(field->slot()));
  }
  for (const Expr& field : layout.fields) {
    const lang::Linear value(field);
    inverse_.push_back(value.constant());
    for (const plan::Axis& axis : layout.axes) inverse_.push_back(value.times(axis.variable->slot()));
  }
}

std::optional<Int> Table::find(Words state) const {
  std::array<Int, most_fields> fields{};
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (state[i] < -layout_->shape->largest || state[i] > layout_->shape->largest) return std::nullopt;
    fields[i] = state[i];
  }
  sort_symmetric(*layout_->shape->rules, [&](std::size_t low, std::size_t high) {
    if (fields[low] > fields[high]) std::swap(fields[low], fields[high]);
  });
  std::size_t index = 0;
  const Int* weight = weights_.data();
  for (std::size_t axis = 0; axis < extents_.size(); ++axis) {
    Int coordinate = *weight++;
    for (std::size_t i = 0; i < state.size(); ++i) coordinate += *weight++ * fields[i];
    if (coordinate < 0 || coordinate >= (axis == 0 ? rows_ : extents_[axis])) return std::nullopt;
    coordinate -= axis == 0 ? first_row_ : 0;
    if (coordinate < 0) return std::nullopt;
    index = index * static_cast<std::size_t>(extents_[axis]) + static_cast<std::size_t>(coordinate);
  }
  return static_cast<Int>(cell_ == Cell::loss_bit ? (~cells_[index / 8] >> (index % 8)) & 1 : cells_[index]);
}

PlanAudit::Answers Table::answers() const {
  using Kind = PlanAudit::Answers::Kind;
  return {cell_ == Cell::loss_bit ? Kind::outcomes
          : cell_ == Cell::margin ? Kind::margins
                                  : Kind::values,
          [this](Words state) { return find(state); }};
}

PlanAudit::Rows Table::rows(Int first, Int end) const {
  std::vector<Int> ends = extents_;
  ends[0] = end;
  return {first, std::move(ends), [this](Words cell) {
            Position state(cell.size());
            const Int* weight = inverse_.data();
            for (Int& field : state) {
              field = *weight++;
              for (const Int coordinate : cell) field += *weight++ * coordinate;
            }
            return state;
          }};
}

bool Table::fits(const std::vector<Int>& extents) const {
  const double bytes = volume_of(extents) * (cell_ == Cell::loss_bit ? 0.125 : static_cast<double>(cells_.width()));
  return bytes * 1.25 < static_cast<double>(budget_->room() + cells_.size() * cells_.width());
}

Int Table::window_for(const std::vector<Int>& extents) const {
  return std::min(extents[0], layout_->look_back().value_or(0) + rows_per_run(extents));
}

/// Running sets may look further back than the options lie.
bool Table::may_slide(const std::vector<Int>& extents) const {
  if ((cell_ != Cell::below_64 && cell_ != Cell::margin) || !layout_->look_back() || volume_of(extents) > most_margins)
    return false;
  std::vector<Int> kept = extents;
  kept[0] = window_for(extents);
  return fits(kept);
}

std::size_t Table::row_bytes() const {
  return static_cast<std::size_t>(volume_of(std::span(extents_).subspan(1))) * cells_.width();
}

/// The address that row 0 has, or would have.
void* Table::origin() {
  return std::bit_cast<void*>(std::bit_cast<std::uintptr_t>(cells_.data()) -
                              static_cast<std::size_t>(first_row_) * row_bytes());
}

void Table::slide_to(Int end) {
  if (window_ == 0 || end - first_row_ <= window_) return;
  const Int kept = std::min(layout_->look_back().value_or(0), rows_ - first_row_);
  char* const cells = static_cast<char*>(cells_.data());
  std::memmove(cells, cells + static_cast<std::size_t>(rows_ - kept - first_row_) * row_bytes(),
               static_cast<std::size_t>(kept) * row_bytes());
  first_row_ = rows_ - kept;
}

bool Table::holds(const std::vector<Int>& extents) const {
  return std::ranges::equal(extents, extents_, std::less_equal());
}

std::optional<Table::Size> Table::size_for(const Box& box) const {
  const auto needed = layout_->extents(box);
  if (!needed || faulted_ || !(fits(*needed) || may_slide(*needed))) return std::nullopt;
  if (layout_->look_back()) return Size{volume_of(*needed), volume_of(*needed) / cells_per_vector};
  // A loop is taken to be a fraction of the longest axis. A running set spreads its first over a chain of cells.
  const double loop = static_cast<double>(std::ranges::max(*needed)) / axes_per_loop;
  double each = 1;
  for (const plan::TableLine& line : layout_->lines) {
    const Int chain =
        line.running && cell_ != Cell::margin ? (*needed)[plan::leading_axis(line.running->direction)] : 1;
    if (!line.line.loops.empty())
      each = std::max(each, line.line.loops.size() > 1 ? loop : loop / static_cast<double>(chain));
  }
  return Size{volume_of(*needed), volume_of(*needed) * each};
}

/// Past what is expected, the table grows by a share, so that it is laid out only a few times.
Box Table::with_room(Box box, const Box& expected) const {
  for (std::size_t i = 0; i < box.size(); ++i) {
    lang::Range& range = box[i];
    const lang::Range allowed = layout_->shape->ranges.of(layout_->shape->rules->fields[i]);
    const lang::Range asked = range;
    const Int128 floor = std::min(asked.low, std::max<Int128>(allowed.low, 0));
    if (!expected.empty()) range = {std::min(range.low, expected[i].low), std::max(range.high, expected[i].high)};
    if (!reached_.empty()) {
      range = {std::min(range.low, reached_[i].low), std::max(range.high, reached_[i].high)};
      const Int128 share = std::max(range.high - range.low, range.high) / 2;
      if (asked.high > reached_[i].high) range.high += share;
      if (asked.low < reached_[i].low) range.low -= share;
    }
    range = {std::max(range.low, floor), std::min(range.high, allowed.high)};
  }
  return box;
}

/// Keeping only the last rows is quicker for a few positions, unless earlier rows are wanted again and again.
bool Table::lay_out_for(const Box& box, const Box& expected, const std::vector<Int>& needed) {
  const auto positions = [](const Box& ranges) {
    return std::accumulate(ranges.begin(), ranges.end(), 1.0, [](double so_far, const lang::Range& range) {
      return so_far * static_cast<double>(range.high - range.low + 1);
    });
  };
  const bool is_quicker = positions(expected) <= few_positions && restarts_ < 2 &&
                          volume_of(needed) * static_cast<double>(cells_.width()) > worth_sliding;
  const bool slides = positions(box) == 1 && may_slide(needed) && (is_quicker || !fits(needed));
  for (const Box& wanted : {with_room(box, expected), with_room(box, {}), box}) {
    const auto extents = layout_->extents(wanted);
    if (!extents || !(slides ? may_slide(*extents) : fits(*extents)) ||
        !std::ranges::equal(needed, *extents, std::less_equal()))
      continue;
    lay_out(*extents, slides);
    reached_ = wanted;
    return true;
  }
  return false;
}

bool Table::cover(const Box& box, const Box& expected) {
  const auto needed = layout_->extents(box);
  if (!needed || faulted_) return false;
  const Int rows = (*needed)[0];
  const bool is_gone = window_ != 0 && (rows <= first_row_ || !std::ranges::all_of(box, &lang::Range::is_single));
  if (is_gone) {
    ++restarts_;
    rows_ = first_row_ = 0;
  }
  if ((is_gone || !holds(*needed)) && !lay_out_for(box, expected, *needed)) return false;
  if (rows <= rows_) return true;
  audited_ = std::min(audited_, rows_);
  // Rows that were filled before a fault are used too.
  const bool is_filled =
      fill(std::min(extents_[0], std::max(rows, rows_ + (window_ != 0 ? rows_per_run() : rows_ / 64 + 1))));
  audit_rows(audited_);
  return is_filled || (!faulted_ && cover(box, expected));
}

void Table::audit_rows(Int first) {
  first = std::max(first, first_row_);
  if (audit_ != nullptr && first < rows_ && audit_->table(rows(first, rows_), answers())) audited_ = rows_;
}

void Table::lay_out(const std::vector<Int>& extents, bool slides) {
  const bool in_place = cell_ != Cell::loss_bit && slides == (window_ != 0) &&
                        std::equal(extents.begin() + 1, extents.end(), extents_.begin() + 1);
  if (module_ && (extents.size() > 1 || !in_place)) module_->clear_blocks();
  if (std::vector<bool> found = layout_->short_lines(extents); found != short_lines_) {
    short_lines_ = std::move(found);
    module_.reset();
  }
  if (!in_place) {
    rows_ = first_row_ = 0;
    std::ranges::fill(extents_, 0);
    cells_ = detail::NarrowArray(*budget_, 0, cells_.width());
  }
  const Int rows = slides ? window_for(extents) : extents[0];
  const auto volume =
      static_cast<std::size_t>(volume_of(std::span(extents).subspan(1))) * static_cast<std::size_t>(rows);
  cells_.grow_to(cell_ == Cell::loss_bit ? volume / 8 + window_slack : volume);
  extents_ = extents;
  window_ = slides ? rows : 0;
}

/// Enough that moving the rows which are kept costs little beside filling these.
Int Table::rows_per_run(const std::vector<Int>& extents) const {
  const double row = volume_of(std::span(extents).subspan(1)) * (cell_ == Cell::margin ? sizeof(Int) : 1);
  return std::max({Int{1}, static_cast<Int>(cells_per_run / row), 4 * layout_->look_back().value_or(0)});
}

Int Table::rows_per_run() const { return rows_per_run(extents_); }

std::vector<Int> Table::arguments(Int first, Int last, Int capacity) const {
  std::vector<Int> all = extents_;
  all.insert(all.end(), {first, last, capacity});
  return all;
}

bool Table::widen() {
  constexpr Int two_bytes = Int{1} << 16;
  constexpr Int most_values = Int{1} << 30;
  if (capacity_ == most_values) return false;
  if (window_ != 0) {  // wide cells are all kept
    window_ = rows_ = first_row_ = 0;
    std::ranges::fill(extents_, 0);
    cells_ = detail::NarrowArray(*budget_);
  }
  const Int capacity = std::max(first_wide_capacity, 2 * capacity_);
  cells_.fit(static_cast<Nimber>(std::max(capacity, two_bytes) - 1));
  capacity_ = capacity;
  const Cell cell = capacity_ <= two_bytes ? Cell::two_bytes : Cell::four_bytes;
  if (std::exchange(cell_, cell) != cell) module_.reset();
  return true;
}

bool Table::fill(Int rows) {
  // A run that ends early leaves its sets half updated. Running sets catch up again, but a sieve's bits cannot.
  const auto forget_sets = [&] {
    module_->clear_blocks();
    if (cell_ == Cell::loss_bit) rows_ = 0;
  };
  while (rows_ < rows) {
    if (!module_) {
      module_.emplace(cell_ == Cell::loss_bit
                          ? sieve_program(*layout_)
                          : value_program(*layout_, cell_, policy_->context->misere(), short_lines_),
                      *policy_);
    }
    const Int end = std::min(rows, rows_ + rows_per_run());
    slide_to(end);
    try {
      module_->run(origin(), arguments(rows_, end - 1, capacity_).data(), nullptr);
      const Int first = std::exchange(rows_, end);
      if (window_ != 0) audit_rows(first);
      budget_->report(fmt::format("filled {} rows of the table's {}", rows_, extents_[0]));
    } catch (const Halted& halted) {
      forget_sets();
      faulted_ = halted.why == Halt::arena ? !module_->grow_arena() : halted.why != Halt::values || !widen();
      if (faulted_ || extents_[0] == 0) return false;
    } catch (const Error&) {
      forget_sets();
      throw;
    }
  }
  return true;
}

bool Table::add_cells(Module& module, const Survey& survey, const std::vector<Int>& first, const std::vector<Int>& ends,
                      Sums& sums) {
  std::vector<Int> all =
      arguments(first[0], ends[0] - 1, rows_ * static_cast<Int>(volume_of(std::span(extents_).subspan(1))));
  for (const auto& [variable, value] : survey.inputs) all.push_back(value);
  for (std::size_t axis = 1; axis < first.size(); ++axis) all.insert(all.end(), {first[axis], ends[axis] - 1});
  sums.groups.resize(2 * static_cast<std::size_t>(survey.keys));
  all.insert(all.end(), {survey.first_key, survey.keys, std::bit_cast<Int>(sums.groups.data())});
  for (std::array results{sums.selected, sums.left_out, sums.sum, sums.keys};;) {
    try {
      module.run(origin(), all.data(), results.data());
      std::tie(sums.selected, sums.left_out, sums.sum, sums.keys) = std::tuple_cat(results);
      return true;
    } catch (const Halted& halted) {
      if (halted.why != Halt::arena || survey.by || !module.grow_arena()) return false;
    }
  }
}

bool Table::add_rows(Module& module, const Survey& survey, Int first, Int end, Sums& sums) {
  std::vector<Int> corner(extents_.size());
  corner[0] = first;
  return add_cells(module, survey, corner, rows(first, end).ends, sums);
}

void Table::audit_totals(Module& module, const Survey& survey, Int first, Int end) {
  Sums sums;
  const auto tally = [&](Words cell, Int length) -> std::optional<PlanAudit::Tally> {
    std::vector<Int> ends = detail::owned(cell);
    for (Int& coordinate : ends) coordinate += &coordinate == &ends.back() ? length : 1;
    sums = {.groups = std::move(sums.groups)};
    const bool is_added = add_cells(module, survey, detail::owned(cell), ends, sums);
    budget_->poll(is_added ? 1'000 : 10'000);  // native code gives up by an exception
    if (!is_added) return std::nullopt;
    return PlanAudit::Tally{sums.selected, sums.left_out, sums.sum, sums.keys};
  };
  audit_->totals(rows(first, end), answers(),
                 {survey.swept, survey.where, survey.sum, survey.claim, survey.by, survey.first_key, survey.inputs},
                 tally);
}

std::optional<Sums> Table::total(const Survey& survey, const Box& box) {
  Module module(survey_program(*layout_, cell_, survey), *policy_);
  const Int rows = layout_->extents(box).value_or(extents_)[0];
  Sums sums;
  for (Int first = 0; first < rows; first += rows_per_run()) {
    if (!add_rows(module, survey, first, std::min(rows, first + rows_per_run()), sums)) return std::nullopt;
  }
  audit_totals(module, survey, 0, rows);
  return with_groups_audited(std::move(sums));
}

std::optional<Sums> Table::stream(const plan::Layout& layout, const Survey& survey, const Box& box,
                                  const CompilePolicy& policy, PlanAudit& audit) {
  Table table(layout, false, policy, &audit);
  const auto extents = layout.extents(box);
  if (!extents || !table.may_slide(*extents)) return std::nullopt;
  table.lay_out(*extents, true);
  Module counter(survey_program(layout, table.cell_, survey), policy);
  Sums sums;
  for (Int first = 0; first < (*extents)[0]; first = table.rows_) {
    if (!table.fill(std::min(first + table.rows_per_run(), (*extents)[0])) ||
        !table.add_rows(counter, survey, first, table.rows_, sums))
      return std::nullopt;
    if (table.audited_ == table.rows_) table.audit_totals(counter, survey, first, table.rows_);
  }
  return with_groups_audited(std::move(sums));
}

}  // namespace grundy::rules::native
