#include "rules/native/module.hpp"

#include "platform/compiler.hpp"

namespace grundy::rules::native {
namespace {

constexpr Int steps_per_poll = 1 << 16;
constexpr Steps loading_steps = 2 * engines::million;
constexpr Steps compiling_steps = 200 * engines::million;
constexpr std::size_t first_arena = 1 << 12;    // words
constexpr std::size_t largest_arena = 1 << 24;  // so that no list can pass the interpreter's limit
constexpr Int largest_sieved = Int{1} << 30;
constexpr Int sieved_per_factoring = 256;  // about what one factoring costs, in numbers sieved

/// The level of the instruction set, by a name that every compiler knows.
std::vector<std::string> processor_flags() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"))
    return {"-march=x86-64-v4", "-mprefer-vector-width=512"};
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma"))
    return {"-march=x86-64-v3"};
#endif
  return {};
}

platform::Library library_for(const Program& program, const CompilePolicy& policy) {
  platform::Compilation compilation{.name = "the game's native code",
                                    .arguments = processor_flags(),
                                    .input = program.text,
                                    .headers = {
#include "native_headers.inc"
                                    }};
  compilation.arguments.insert(
      compilation.arguments.end(),
      {"-std=c++20", "-O3", "-fno-math-errno", "-fno-semantic-interposition", "-fvisibility-inlines-hidden",
       "-fno-exceptions", "-fasynchronous-unwind-tables", "-w", "-x", "c++", "-"});
  // The loops of a search are short, and setting up vectors for them costs more than it saves.
  if (!program.has_rows) compilation.arguments.insert(compilation.arguments.end(), {"-O2", "-fno-tree-vectorize"});
  const Context& context = *policy.context;
  if (Share::decides()) {  // so it goes as if the command had begun with an empty cache
    const std::scoped_lock lock(context.work->mutex);
    if (!policy.may_compile && !context.work->programs.contains(program.text)) throw NotCached();
    context.budget->poll(context.work->programs.contains(program.text) ? loading_steps : compiling_steps);
    context.work->programs.insert(program.text);
  }
  if (const auto library = platform::cached_library(compilation)) return *library;
  if (!policy.may_compile) throw NotCached();
  if (!platform::has_compiler()) throw lang::Unsupported("there is no compiler");
  const std::string status = context.budget->status();
  context.budget->report("compiling the rules");
  try {
    const platform::Library library = platform::compile_library(compilation, *context.budget, context.warn);
    context.budget->report(status);
    return library;
  } catch (const std::runtime_error& error) {
    context.budget->poll();
    context.warn(std::string("the rules are interpreted, which is slow, since ") + error.what());
    throw lang::Unsupported(error.what());
  }
}

Int words_in(const lang::View& list) {
  if (list.size() > lang::View::max_stored) throw lang::Unsupported("a constant list is very long");
  Int words = list.size() + 1;
  for (Int i = 0; list.is_nested() && i < list.size(); ++i) words += words_in(list.list_at(i));
  return words;
}

Int write_list(const lang::View& list, Int*& next) {
  Int* const written = std::exchange(next, next + list.size() + 1);
  written[0] = list.size();
  for (Int i = 0; i < list.size(); ++i) written[i + 1] = list.is_nested() ? write_list(list.list_at(i), next) : list[i];
  return std::bit_cast<Int>(written);
}

}  // namespace

lang::View view_of(Int item, int depth, lang::Arena& arena) {
  const auto list = std::bit_cast<List>(item);
  if (list[0] == 0) return {};
  if (depth == 1) return {list + 1, list[0]};
  auto* const lists = arena.allocate<lang::View>(list[0]);
  for (Int i = 0; i < list[0]; ++i) lists[i] = view_of(list[i + 1], depth - 1, arena);
  return {lists, list[0]};
}

Module::Module(Program program, const CompilePolicy& policy)
    : Job{},
      program_(std::move(program)),
      budget_(policy.context->budget),
      entry_(library_for(program_, policy).function<void(Job*)>("run")),
      evaluator_(*budget_),
      arena_(*budget_, first_arena),
      lasting_(*budget_),
      least_factors_(*budget_) {
  halt = [](Job* /*job*/, Halt why) { throw Halted(why); };
  refuel = [](Job* job) {
    Module& self = *static_cast<Module*>(job);
    self.budget_->poll(steps_per_poll - job->fuel);
    self.steps_ += steps_per_poll - std::exchange(job->fuel, steps_per_poll);
    if (self.steps_ > self.most_steps_) throw Halted(Halt::values);
  };
  apply = [](Job* job, int code, Int a, Int b) {
    static_cast<Module*>(job)->budget_->poll();
    const auto op = static_cast<Op>(code);
    const std::optional<Int> result =
        lang::is_unary(op) ? static_cast<Module*>(job)->evaluator_.function(op, a) : lang::apply(op, a, b);
    if (!result) throw Halted(Halt::fault);
    return *result;
  };
  call = [](Job* job, int which, const Int* operands) { return static_cast<Module*>(job)->interpret(which, operands); };
  block = [](Job* job, int which, Int bytes, bool keep) {
    return static_cast<Module*>(job)->resize(which, bytes, keep);
  };
  factor = [](Job* job, Int n) { return static_cast<Module*>(job)->least_factor(n); };

  Int words = 0;
  for (const lang::List& list : program_.constants) words += words_in(list);
  lasting_.grow_to(static_cast<std::size_t>(words));
  for (Int* next = lasting_.data(); const lang::List& list : program_.constants)
    constants_.push_back(write_list(list, next));
  constants = constants_.data();
  empty_arena();
}

void Module::empty_arena() {
  top = arena_.data();
  end = top + arena_.size();
}

void Module::run(void* table, const Int* inputs, Int* outputs) {
  cells = table;
  arguments = inputs;
  results = outputs;
  try {
    entry_(this);
  } catch (...) {
    empty_arena();
    throw;
  }
  empty_arena();
}

bool Module::grow_arena() {
  if (arena_.size() >= largest_arena) return false;
  arena_.grow_to(4 * arena_.size());
  empty_arena();
  return true;
}

Int Module::store(const lang::View& list) {
  if (list.size() >= end - top || words_in(list) > end - top) throw Halted(Halt::arena);
  return write_list(list, top);
}

lang::List Module::load(Int list, int depth) {
  Budget unlimited(SIZE_MAX);
  lang::Arena arena(unlimited);
  return lang::List::copy_of(view_of(list, depth, arena));
}

Int Module::interpret(int which, const Int* operands) {
  const Node& node = *program_.calls[static_cast<std::size_t>(which)];
  const lang::Arena::Frame frame(evaluator_.arena());
  try {
    for (std::size_t i = 0; i < node.args.size(); ++i) {
      evaluator_[i] = operands[i];
      if (node.arg(i).depth > 0) evaluator_.slot_view(i) = view_of(operands[i], node.arg(i).depth, evaluator_.arena());
    }
    return node.depth == 0 ? evaluator_.number(node) : store(evaluator_.view(node));
  } catch (const Error&) {
    budget_->poll();
    throw Halted(Halt::fault);
  }
}

void* Module::resize(int which, Int bytes, bool keep) {
  const auto size = static_cast<std::size_t>(bytes);
  Buffer<char>& memory = blocks_.try_emplace(which, *budget_).first->second;
  if (!keep && memory.size() != size) memory = Buffer<char>(*budget_);
  memory.grow_to(size);
  return memory.data();
}

Int Module::least_factor(Int n) {
  constexpr Int segment = 1 << 16;
  budget_->poll();
  const Int size = std::min(n + n / 4 + segment, largest_sieved);
  if (n >= size || ++unsieved_ * sieved_per_factoring < size - factored ||
      static_cast<std::size_t>(size) > budget_->room() / 4) {
    return lang::apply(Op::spf, n).value_or(n);
  }
  unsieved_ = 0;
  least_factors_.grow_to(static_cast<std::size_t>(size));
  unsigned short* const least = least_factors_.data();
  least_factors = least;
  const std::vector<Int> primes = detail::primes_up_to(lang::apply(Op::isqrt, size).value_or(0));
  for (; factored < size; factored = std::min(factored + segment, size)) {
    budget_->poll(2 * segment);
    detail::sieve(factored, std::min(factored + segment, size), primes, least + factored);
  }
  return least[n] == 0 ? n : least[n];
}

}  // namespace grundy::rules::native
