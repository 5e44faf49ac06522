// Steps some of the bindings through all their values, the last one fastest.
#pragma once

#include "lang/eval/elements.hpp"
#include "sweep/bindings/binding.hpp"

namespace grundy::sweep {

class Odometer {
 public:
  /// Consecutive values of the last binding.
  struct Run {
    Int first;
    Int size;
  };
  using Watcher = std::function<void(const lang::Value&)>;

  Odometer(std::span<const Binding> bindings, lang::Evaluator& evaluator, const Budget& budget);

  /// Sets the variables to the next combination. After false, it starts again.
  bool next();
  void restart() { running_ = false; }
  /// The last binding's value and those that directly follow it in a range.
  Run run() const;
  /// Passes over so many values of that run.
  void skip(Int count);
  /// Tells of every value that the binding takes, even if it is skipped or a later binding then has none.
  void watch(const Binding& binding, Watcher watcher);

 private:
  struct Wheel {
    std::size_t item = 0;  // the next to open
    lang::List values{};
    Int next = 0;
    std::unique_ptr<lang::Elements> made{};  // in place of `values`, for a list that is too long to store
  };

  bool step(std::size_t level);
  bool step_stored(const Binding& binding, Wheel& wheel);
  void set(const Binding& binding, const lang::Value& value);

  std::span<const Binding> bindings_;
  lang::Evaluator* evaluator_;
  const Budget* budget_;
  std::vector<Wheel> wheels_;
  bool running_ = false;
  const Binding* watched_ = nullptr;
  Watcher watcher_;
};

}  // namespace grundy::sweep
