// Other programs: the compiler, the SMT solver, gnuplot. No shell reads their arguments, which stay text.
#pragma once

#include <filesystem>
#include <grundy/detail/budget.hpp>

namespace grundy::platform {

struct Finished {
  bool succeeded;  // exited with 0
  std::string output;
  std::string errors;
};

/// Every file that `program` may mean, as a path or on the PATH, and that can be run. The first is the one that is.
std::vector<std::filesystem::path> installations(const std::string& program);
/// Whether `program` is a path or on the PATH, and can be run.
bool is_installed(const std::string& program);

/// Runs a program on `input`. If the budget is stopped first, it kills the program and throws. The program
/// dies with this process, and fails to allocate more than `memory` bytes unless that is 0. `scratch` is a folder
/// for its temporary files, which is removed if the program is killed in either way.
Finished run_process(const std::vector<std::string>& command, std::string_view input, const detail::Budget& budget,
                     std::size_t memory = 0, const std::filesystem::path& scratch = {});

/// An environment variable, or `otherwise` if it is unset or empty.
std::string environment(const char* name, std::string otherwise = {});

}  // namespace grundy::platform
