// Room for recursion, whatever thread the library is called from.
//
// A thread of our own would be simpler, but callbacks, Python functions and MPI must stay in the caller's.
#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <cstdint>
#include <exception>
#include <memory>
#include <utility>

#include "platform/team.hpp"

namespace grundy::platform {
namespace {

constexpr std::size_t needed_stack = std::size_t{6} << 20;
constexpr std::size_t lent_stack = std::size_t{9} << 20;
constexpr std::size_t stack_guard = std::size_t{1} << 20;  // at its low end

struct StackBounds {
  std::uintptr_t low = 0;
  std::size_t size = 0;
};

StackBounds bounds_of_thread() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* low = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<std::uintptr_t>(low), size};
}

using LentStack = std::unique_ptr<char, decltype([](char* low) { munmap(low, lent_stack); })>;

LentStack new_stack() {
  void* const low = mmap(nullptr, lent_stack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (low == MAP_FAILED) throw std::bad_alloc();
  mprotect(low, stack_guard, PROT_NONE);
  return LentStack(static_cast<char*>(low));
}

/// `work` must not throw, since no exception can pass from one stack to another.
[[gnu::noinline]] void switch_to(StackBounds stack, const std::function<void()>& work) {
  thread_local const std::function<void()>* starting = nullptr;  // makecontext passes only ints
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack.ss_sp = reinterpret_cast<void*>(stack.low);  // NOLINT(performance-no-int-to-ptr)
  callee.uc_stack.ss_size = stack.size;
  callee.uc_link = &caller;
  starting = &work;
  makecontext(&callee, [] { (*starting)(); }, 0);
  swapcontext(&caller, &callee);
  starting = nullptr;
}

}  // namespace

void with_deep_stack(const std::function<void()>& work) {
  thread_local StackBounds current = bounds_of_thread();
  // On a coroutine's stack, whose size nobody can tell, this is outside the bounds.
  const std::size_t left = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - current.low;
  if (left >= needed_stack && left <= current.size) {
    work();
    return;
  }
  thread_local LentStack spare;
  LentStack stack = spare ? std::move(spare) : new_stack();
  const StackBounds before =
      std::exchange(current, {reinterpret_cast<std::uintptr_t>(stack.get()) + stack_guard, lent_stack - stack_guard});
  std::exception_ptr failure;
  switch_to(current, [&] {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  });
  current = before;
  spare = std::move(stack);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace grundy::platform
