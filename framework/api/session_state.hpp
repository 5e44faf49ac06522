// What a session owns, and the frame that every call of the library runs in.
#pragma once

#include <condition_variable>
#include <grundy/engine/session.hpp>
#include <set>
#include <thread>

#include "platform/cluster.hpp"
#include "platform/team.hpp"
#include "sums/game.hpp"

namespace grundy::detail {

class SessionState {
 public:
  SessionState(SessionSettings settings, Cluster* cluster);

  /// Runs `work` as one call: alone, on a deep stack, with a fresh time limit, and with how far it got added to the
  /// error if it is stopped. A call from inside a callback is part of the outer one.
  template <class Work>
  auto call(const Work& work) {
    if constexpr (std::is_void_v<decltype(work())>) {
      run(std::cref(work));
    } else {
      std::optional<decltype(work())> result;
      run([&] { result.emplace(work()); });
      return std::move(*result);
    }
  }

  Context context(const GameOptions& options);
  Budget& budget() { return budget_; }
  Cluster* cluster() const { return cluster_; }
  /// Whether this is a rank that only works, whose results are empty.
  bool follows() const { return cluster_ != nullptr && cluster_->rank() != 0; }
  /// In seconds, or 0.
  double time_limit() const { return time_limit_; }
  void set_time_limit(double seconds);

 private:
  using Clock = std::chrono::steady_clock;

  class Frame : boost::noncopyable {
   public:
    explicit Frame(SessionState& state);
    ~Frame();

   private:
    SessionState* state_;
  };

  void run(const std::function<void()>& work) {
    const std::scoped_lock alone(calling_);
    const Frame frame(*this);
    try {
      platform::with_deep_stack(work);
    } catch (...) {
      explain_failure();
    }
  }
  [[noreturn]] void explain_failure() const;
  void warn(const std::string& message);
  void start_watching();
  void watch(const std::stop_token& done);

  SessionSettings settings_;
  Cluster* cluster_;
  Budget budget_;
  std::atomic<double> time_limit_ = 0;
  std::recursive_mutex calling_;
  int depth_ = 0;
  std::mutex warning_;
  std::set<std::string> warned_;
  std::mutex timing_;                         // so that a call that has ended cannot stop the next
  std::optional<Clock::time_point> started_;  // of the call in progress, if it is watched
  std::once_flag watching_;
  std::atomic<bool> watched_ = false;
  std::jthread watcher_;
};

// The inside of a `LoadedGame`.
struct Loaded {
  static const Loaded& of(const LoadedGame& game) { return *game.loaded_; }

  /// Runs `work(context)` as a call of the session.
  template <class Work>
  auto call(const GameOptions& options, const Work& work) const {
    try {
      return session->call([&] { return work(session->context(options)); });
    } catch (const Error& error) {
      const std::string advice = error.kind() == Error::Kind::limit ? sums::bound_advice(type) : "";
      if (advice.empty()) throw;
      throw Error(std::string(error.what()) + ". Play may never end: " + advice, error.kind());
    }
  }

  std::shared_ptr<SessionState> session;  // first, since the type points to its budget
  loading::GameType type;
  std::string name;
};

}  // namespace grundy::detail
