// A generated program, compiled and loaded, with the memory and the services that it runs on.
#pragma once

#include "engines/context.hpp"
#include "rules/native/code.hpp"
#include "rules/native/support/job.hpp"

namespace grundy::rules::native {

/// Thrown through generated code by `Job::halt`.
struct Halted : std::exception {
  explicit Halted(Halt reason) : why(reason) {}
  Halt why;
};

/// Thrown for a program that is not in the cache, while the job is too small to wait for a compiler.
struct NotCached : std::exception {};

/// Where programs come from.
struct CompilePolicy {
  const Context* context;
  bool may_compile = false;
};

/// Of a list of generated code, for as long as that lasts.
lang::View view_of(Int item, int depth, lang::Arena& arena);

class Module : Job, boost::noncopyable {
 public:
  /// The program defines `extern "C" void run(Job*)`. Throws `NotCached`, or `Unsupported` if it cannot be compiled.
  Module(Program program, const CompilePolicy& policy);

  /// Throws `Halted`.
  void run(void* table, const Int* inputs, Int* outputs);
  /// Runs halt with `Halt::values` once they have taken about so many steps in all.
  void limit_steps(Int most) { most_steps_ = most; }
  /// After `Halt::arena`. False if the lists are as long as the interpreter allows.
  bool grow_arena();
  /// Forgets what the program keeps from run to run.
  void clear_blocks() { blocks_.clear(); }

  /// Makes a list in the arena, where it lasts until the end of the next run.
  Int store(const lang::View& list);
  static lang::List load(Int list, int depth);

 private:
  Int interpret(int which, const Int* operands);
  void* resize(int which, Int bytes, bool keep);
  Int least_factor(Int n);
  void empty_arena();

  Program program_;
  Budget* budget_;
  void (*entry_)(Job*) = nullptr;
  lang::Evaluator evaluator_;
  Buffer<Int> arena_;
  Buffer<Int> lasting_;  // the constants' lists
  std::vector<Int> constants_;
  std::map<int, Buffer<char>> blocks_;
  Buffer<unsigned short> least_factors_;
  Int steps_ = 0;
  Int most_steps_ = INT64_MAX;
  Int unsieved_ = 0;  // numbers that were factored one by one
};

}  // namespace grundy::rules::native
