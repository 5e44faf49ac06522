// What generated code and the engine share. The headers in this folder are compiled with each game, and include
// no C++ library, since that would take longer than all the rest.
#pragma once

namespace grundy::rules::native {

using Int = __INT64_TYPE__;
using Word = __UINT64_TYPE__;
/// Points to the length, which the elements follow. An element that is a list is such a pointer.
using List = const Int*;

/// Why generated code cannot go on.
enum class Halt : unsigned char {
  fault,   // anything that the interpreter must judge
  values,  // a value is too large for the table, or a search has taken as many steps as it may
  size,    // a field is past the size that the program is for
  arena,   // no room for a list
  depth    // the stack is as deep as it may be; `results` has the fields of the position that is needed
};

struct Job {
  // Any of these may throw, and the exception passes through the generated code.
  void (*halt)(Job*, Halt);
  void (*refuel)(Job*);
  /// An operator on numbers, by its `lang::Op`.
  Int (*apply)(Job*, int op, Int a, Int b);
  /// One of the program's calls, which the interpreter makes.
  Int (*call)(Job*, int which, const Int* operands);
  /// Memory that lasts from run to run. A change of size gives zeros, or with `keep` adds them.
  void* (*block)(Job*, int which, Int bytes, bool keep);
  /// spf(n), which may extend `least_factors`.
  Int (*factor)(Job*, Int n);

  Int fuel;  // steps until the next call of `refuel`, which is where a run can be stopped
  // Lists grow up from `top`. The elements of those that are being collected grow down from `end`.
  Int* top;
  Int* end;
  const Int* constants;
  const unsigned short* least_factors;  // 0 for a prime
  Int factored;                         // how many of them there are

  // Their meaning is the program's own.
  void* cells;
  const Int* arguments;
  Int* results;
};

/// Takes the options of one position.
struct Sink {
  void (*part)(Sink*, const Int* fields);
  /// After the parts of an option. True if no more are wanted.
  bool (*end_option)(Sink*);
};

}  // namespace grundy::rules::native
