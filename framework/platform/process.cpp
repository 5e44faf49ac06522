#include "platform/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "platform/file.hpp"
#include "platform/words.hpp"

namespace grundy::platform {
namespace {

/// The three streams are files in memory, so neither side can block the other.
File stream() {
  File file(memfd_create("grundy", MFD_CLOEXEC), "a stream to another program");
  if (file.descriptor() < 0) fail_on_file("make", "a stream to another program");
  return file;
}

/// In a child of vfork, which may only make system calls. It returns errno if the program did not start.
int become(char* const* arguments, const std::array<File, 3>& streams, pid_t parent, std::size_t memory) {
  setpgid(0, 0);  // so that its own children can be killed too
  // posix_spawn cannot ask for this, and nothing else ends the child when its parent is killed.
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) return ECHILD;
  std::signal(SIGXFSZ, SIG_DFL);  // or a limit on the size of files would cut its output short unnoticed
  if (const rlimit limit{memory, memory}; memory != 0) setrlimit(RLIMIT_DATA, &limit);
  for (int i = 0; i < std::ssize(streams); ++i) {
    if (dup2(streams[static_cast<std::size_t>(i)].descriptor(), i) < 0) return errno;
    fcntl(i, F_SETFD, 0);
  }
  execvp(arguments[0], arguments);
  return errno;
}

[[gnu::noinline]] pid_t start_child(char* const* arguments, const std::array<File, 3>& streams, std::size_t memory,
                                    volatile int& problem) {
  const pid_t parent = getpid();
  // fork would copy the page tables of every large table.
  const pid_t child = vfork();  // NOLINT(bugprone-unsafe-functions)
  if (child == 0) {
    problem = become(arguments, streams, parent, memory);
    _exit(EXIT_FAILURE);
  }
  return child;
}

pid_t spawn(const std::vector<std::string>& command, const std::array<File, 3>& streams, std::size_t memory) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  volatile int problem = 0;
  const pid_t child = start_child(arguments.data(), streams, memory, problem);
  if (problem != 0) {
    waitpid(child, nullptr, 0);
    errno = problem;
  }
  if (child < 0 || problem != 0) fail_on_file("run", command[0]);
  return child;
}

}  // namespace

std::string environment(const char* name, std::string otherwise) {
  const char* const value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : std::move(otherwise);
}

bool is_installed(const std::string& program) {
  const auto runs = [](const std::string& path) { return access(path.c_str(), X_OK) == 0; };
  if (program.find('/') != std::string::npos) return runs(program);
  const std::string path = environment("PATH", "/usr/bin:/bin");
  return std::ranges::any_of(split(path, ':'),
                             [&](std::string_view folder) { return runs(std::filesystem::path(folder) / program); });
}

Finished run_process(const std::vector<std::string>& command, std::string_view input, const detail::Budget& budget,
                     std::size_t memory) {
  const std::array<File, 3> streams{stream(), stream(), stream()};
  streams[0].write_from(0, input);
  const pid_t child = spawn(command, streams, memory);
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(child, &status, WNOHANG)) == 0) {
    if (budget.stopped() != detail::Budget::Stop::none) {
      kill(-child, SIGKILL);
      waitpid(child, &status, 0);
      budget.poll();
    }
    poll(nullptr, 0, 2);
  }
  return {ended == child && WIFEXITED(status) && WEXITSTATUS(status) == 0, streams[1].read(0, streams[1].size()),
          streams[2].read(0, streams[2].size())};
}

}  // namespace grundy::platform
