#include "rules/native/table.hpp"

#include <fmt/format.h>

namespace grundy::rules::native {
namespace {

constexpr Int cells_per_run = 1 << 18;
constexpr Int first_wide_capacity = 1 << 8;
constexpr double axes_per_loop = 4;
constexpr std::size_t most_fields = 8;
constexpr std::size_t window_slack = 16;  // bytes that a sieve may read past its last bit

}  // namespace

double volume_of(std::span<const Int> extents) {
  return std::accumulate(extents.begin(), extents.end(), 1.0,
                         [](double so_far, Int extent) { return so_far * static_cast<double>(extent); });
}

Table::Table(const plan::Layout& layout, bool is_sieve, const CompilePolicy& policy, PlanAudit& audit)
    : layout_(&layout),
      policy_(&policy),
      audit_(&audit),
      budget_(policy.context->budget),
      cell_(is_sieve ? Cell::loss_bit : Cell::below_64),
      capacity_(64),
      extents_(layout.axes.size()),
      cells_(*budget_) {
  const auto runs = [](const plan::TableLine& line) { return line.running.has_value(); };
  if (!is_sieve && std::ranges::any_of(layout.lines, runs)) widen();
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

std::optional<Nimber> Table::find(Words state) const {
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
  return cell_ == Cell::loss_bit ? (~cells_[index / 8] >> (index % 8)) & 1 : cells_[index];
}

PlanAudit::Answers Table::answers() const {
  using Kind = PlanAudit::Answers::Kind;
  return {cell_ == Cell::loss_bit ? Kind::outcomes : Kind::values,
          [this](Words state) { return std::optional<Int>(find(state)); }};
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

bool Table::holds(const std::vector<Int>& extents) const {
  return std::ranges::equal(extents, extents_, std::less_equal());
}

std::optional<Table::Size> Table::size_for(const Box& box) const {
  const auto needed = layout_->extents(box);
  if (!needed || faulted_ || !fits(*needed)) return std::nullopt;
  // A loop is taken to be a fraction of the longest axis. A running set spreads its first over a chain of cells.
  const double loop = static_cast<double>(std::ranges::max(*needed)) / axes_per_loop;
  double each = 1;
  for (const plan::TableLine& line : layout_->lines) {
    const Int chain = line.running ? (*needed)[plan::leading_axis(line.running->direction)] : 1;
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

bool Table::cover(const Box& box, const Box& expected) {
  const auto needed = layout_->extents(box);
  if (!needed || faulted_ || (!holds(*needed) && !fits(*needed))) return false;
  if (!holds(*needed)) {
    const Box wanted = with_room(box, expected);
    const auto roomy = layout_->extents(wanted);
    const bool is_roomy = roomy && fits(*roomy) && std::ranges::equal(*needed, *roomy, std::less_equal());
    lay_out(is_roomy ? *roomy : *needed);
    reached_ = is_roomy ? wanted : box;
  }
  const Int rows = (*needed)[0];
  if (rows <= rows_) return true;
  audited_ = std::min(audited_, rows_);
  // Rows that were filled before a fault are used too.
  const bool is_filled = fill(std::min(extents_[0], std::max(rows, rows_ + rows_ / 64 + 1)));
  if (audited_ < rows_ && audit_->table(this->rows(audited_, rows_), answers())) audited_ = rows_;
  return is_filled;
}

void Table::lay_out(const std::vector<Int>& extents) {
  const bool in_place = cell_ != Cell::loss_bit && std::equal(extents.begin() + 1, extents.end(), extents_.begin() + 1);
  if (module_ && extents.size() > 1) module_->clear_blocks();
  if (!in_place) {
    if (module_) module_->clear_blocks();
    rows_ = 0;
    std::ranges::fill(extents_, 0);
    cells_ = detail::NarrowArray(*budget_, 0, cells_.width());
  }
  const auto volume = static_cast<std::size_t>(volume_of(extents));
  cells_.grow_to(cell_ == Cell::loss_bit ? volume / 8 + window_slack : volume);
  extents_ = extents;
}

Int Table::rows_per_run() const {
  return std::max<Int>(1, cells_per_run / static_cast<Int>(volume_of(std::span(extents_).subspan(1))));
}

std::vector<Int> Table::arguments(Int first, Int last, Int capacity) const {
  std::vector<Int> all = extents_;
  all.insert(all.end(), {first, last, capacity});
  return all;
}

bool Table::widen() {
  constexpr Int two_bytes = Int{1} << 16;
  constexpr Int most_values = Int{1} << 30;
  if (capacity_ == most_values) return false;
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
      module_.emplace(cell_ == Cell::loss_bit ? sieve_program(*layout_)
                                              : value_program(*layout_, cell_, policy_->context->misere()),
                      *policy_);
    }
    const Int end = std::min(rows, rows_ + rows_per_run());
    try {
      module_->run(cells_.data(), arguments(rows_, end - 1, capacity_).data(), nullptr);
      rows_ = end;
      budget_->report(fmt::format("filled {} rows of the table's {}", rows_, extents_[0]));
    } catch (const Halted& halted) {
      forget_sets();
      faulted_ = halted.why == Halt::arena ? !module_->grow_arena() : halted.why != Halt::values || !widen();
      if (faulted_) return false;
    } catch (const Error&) {
      forget_sets();
      throw;
    }
  }
  return true;
}

bool Table::add_cells(Module& module, const Survey& survey, void* cells, const std::vector<Int>& first,
                      const std::vector<Int>& ends, Sums& sums) const {
  std::vector<Int> all =
      arguments(first[0], ends[0] - 1, rows_ * static_cast<Int>(volume_of(std::span(extents_).subspan(1))));
  for (const auto& [variable, value] : survey.inputs) all.push_back(value);
  for (std::size_t axis = 1; axis < first.size(); ++axis) all.insert(all.end(), {first[axis], ends[axis] - 1});
  for (std::array results{sums.selected, sums.left_out, sums.sum};;) {
    try {
      module.run(cells, all.data(), results.data());
      sums = {results[0], results[1], results[2]};
      return true;
    } catch (const Halted& halted) {
      if (halted.why != Halt::arena || !module.grow_arena()) return false;
    }
  }
}

bool Table::add_rows(Module& module, const Survey& survey, void* cells, Int first, Int end, Sums& sums) const {
  std::vector<Int> corner(extents_.size());
  corner[0] = first;
  return add_cells(module, survey, cells, corner, rows(first, end).ends, sums);
}

void Table::audit_totals(Module& module, const Survey& survey, void* cells, Int first, Int end) const {
  const auto tally = [&](Words cell, Int length) -> std::optional<PlanAudit::Tally> {
    std::vector<Int> ends = detail::owned(cell);
    for (Int& coordinate : ends) coordinate += &coordinate == &ends.back() ? length : 1;
    Sums sums;
    const bool is_added = add_cells(module, survey, cells, detail::owned(cell), ends, sums);
    budget_->poll(is_added ? 1'000 : 10'000);  // native code gives up by an exception
    if (!is_added) return std::nullopt;
    return PlanAudit::Tally{sums.selected, sums.left_out, sums.sum};
  };
  audit_->totals(rows(first, end), answers(), {survey.swept, survey.where, survey.sum, survey.claim, survey.inputs},
                 tally);
}

std::optional<Sums> Table::total(const Survey& survey, const Box& box) {
  Module module(survey_program(*layout_, cell_, survey), *policy_);
  const Int rows = layout_->extents(box).value_or(extents_)[0];
  Sums sums;
  for (Int first = 0; first < rows; first += rows_per_run()) {
    if (!add_rows(module, survey, cells_.data(), first, std::min(rows, first + rows_per_run()), sums))
      return std::nullopt;
  }
  audit_totals(module, survey, cells_.data(), 0, rows);
  return sums;
}

std::optional<Sums> Table::stream(const plan::Layout& layout, const Survey& survey, const Box& box,
                                  const CompilePolicy& policy, PlanAudit& audit) {
  Table table(layout, false, policy, audit);
  const auto extents = layout.extents(box);
  const Int kept = layout.look_back().value_or(0);
  if (!extents) return std::nullopt;
  table.extents_ = *extents;
  const double row_size = volume_of(std::span(*extents).subspan(1));
  if (row_size * static_cast<double>(4 * kept + 1) > static_cast<double>(table.budget_->room())) return std::nullopt;
  const Int step = std::max(table.rows_per_run(), 2 * kept);
  const auto row = static_cast<Int>(row_size);
  table.cells_.grow_to(static_cast<std::size_t>((kept + step) * row));
  char* const window = static_cast<char*>(table.cells_.data());
  Module filler(value_program(layout, Cell::below_64, policy.context->misere()), policy);
  Module counter(survey_program(layout, Cell::below_64, survey), policy);
  Sums sums;
  for (Int first = 0; first < (*extents)[0]; first += step) {
    const Int end = std::min(first + step, (*extents)[0]);
    // The programs get the address that row 0 would have.
    void* const cells = std::bit_cast<void*>(std::bit_cast<Int>(window) + (kept - first) * row);
    try {
      filler.run(cells, table.arguments(first, end - 1, table.capacity_).data(), nullptr);
    } catch (const Halted&) {
      return std::nullopt;
    }
    table.first_row_ = first - kept;
    table.rows_ = end;
    const bool is_audited = audit.table(table.rows(first, end), table.answers());
    if (!table.add_rows(counter, survey, cells, first, end, sums)) return std::nullopt;
    if (is_audited) table.audit_totals(counter, survey, cells, first, end);
    std::copy_n(window + step * row, kept * row, window);
    table.budget_->report(fmt::format("went through {} rows of the table's {}", end, (*extents)[0]));
  }
  return sums;
}

}  // namespace grundy::rules::native
