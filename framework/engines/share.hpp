// Limits on steps of work, which nest, as Z3's resource limits do. They alone decide when a method gives up, so a
// command gives the same reply however fast or busy the machine is. Only the user's time limit reads a clock.
#pragma once

#include "platform/vocabulary.hpp"

namespace grundy::engines {

inline constexpr Steps million = 1'000'000;
inline constexpr Steps billion = 1'000'000'000;
inline constexpr Steps all_steps = INT64_MAX;

/// What a core does in about that time.
inline Steps steps_in(double seconds) { return static_cast<Steps>(std::min(seconds, 1e9) * billion); }

/// While it lives, a poll of any budget by this thread throws once so many steps are spent.
class Share : boost::noncopyable {
 public:
  enum class Kind : std::uint8_t {
    part,  // of the share that is open already
    aside  // a check that no reply depends on, and that counts towards no other share
  };

  explicit Share(Steps allowed, Kind kind = Kind::part) : outer_(detail::step_count), kind_(kind) {
    detail::step_count.end = outer_.spent + (kind == Kind::part ? std::min(allowed, left()) : allowed);
    detail::step_count.decides = kind == Kind::part && detail::step_count.end != all_steps;
  }
  ~Share() {
    if (kind_ == Kind::part) outer_.spent = detail::step_count.spent;
    detail::step_count = outer_;
  }

  Steps used() const { return detail::step_count.spent - outer_.spent; }
  /// Of the innermost. It is negative once that has run out.
  static Steps left() { return detail::step_count.end - detail::step_count.spent; }
  /// Whether the count must now be the same on every run. Work then takes one thread, and no shortcut by a cache.
  static bool decides() { return detail::step_count.decides; }

 private:
  detail::StepCount outer_;
  Kind kind_;
};

/// Runs `work` with so many steps. False if it meets a limit, unless the work around it must stop too.
template <class Work>
bool within(Steps allowed, const Budget& budget, const Work& work) {
  {
    const Share share(allowed);
    if (detail::succeeds(Error::Kind::limit, work)) return true;
  }
  budget.poll();
  return false;
}

}  // namespace grundy::engines
