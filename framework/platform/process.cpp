#include "platform/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>

#include "platform/file.hpp"
#include "platform/words.hpp"

namespace grundy::platform {
namespace {

/// The program's parent. It writes down the exit status, which is lost to a process that ignores SIGCHLD or reaps all
/// its children. On SIGTERM it ends the program and all that it started, even if this process has been killed.
constexpr const char* supervisor = R"(
trap 'trap "" TERM; kill -TERM 0; kill -KILL $!; wait; [ -z "$1" ] || command -p rm -rf -- "$1"; kill -KILL 0' TERM
exec 4<&0
([ -z "$1" ] || { umask 077; export TMPDIR="$1"; }; shift; exec "$@") <&4 3>&- 4<&- &
wait $! 2>/dev/null
echo $? >&3
)";

/// Input, output, errors and the exit status.
using Streams = std::array<File, 4>;

/// The streams are files in memory, so neither side can block the other.
File stream() {
  File file(memfd_create("grundy", MFD_CLOEXEC), "a stream to another program");
  if (file.descriptor() < 0) fail_on_file("make", "a stream to another program");
  return file;
}

/// In a child of vfork, which may only make system calls. It returns errno if the program did not start.
int become(char* const* arguments, const Streams& streams, pid_t parent, std::size_t memory) {
  if (setpgid(0, 0) != 0) return errno;  // the supervisor ends its whole group
  for (const int number : {SIGTERM, SIGCHLD}) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  // posix_spawn cannot ask for this, and nothing else ends the child when its parent is killed.
  if (prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid() != parent) return ECHILD;
  std::signal(SIGXFSZ, SIG_DFL);  // or a limit on the size of files would cut its output short unnoticed
  if (const rlimit limit{memory, memory}; memory != 0) setrlimit(RLIMIT_DATA, &limit);
  for (int i = 0; i < std::ssize(streams); ++i) {
    if (dup2(streams[static_cast<std::size_t>(i)].descriptor(), i) < 0) return errno;
    fcntl(i, F_SETFD, 0);
  }
  execv(arguments[0], arguments);
  return errno;
}

[[gnu::noinline]] pid_t start_child(char* const* arguments, const Streams& streams, std::size_t memory,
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

pid_t spawn(const std::vector<std::string>& command, const Streams& streams, std::size_t memory) {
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

std::vector<std::filesystem::path> installations(const std::string& program) {
  const std::string path = program.find('/') != std::string::npos ? "" : environment("PATH", "/usr/bin:/bin");
  std::vector<std::filesystem::path> files;
  if (path.empty()) files.emplace_back(program);
  for (const std::string_view folder : split(path, ':')) {
    if (!path.empty()) files.push_back(std::filesystem::path(folder) / program);
  }
  std::erase_if(files, [](const std::filesystem::path& file) { return access(file.c_str(), X_OK) != 0; });
  return files;
}

bool is_installed(const std::string& program) { return !installations(program).empty(); }

Finished run_process(const std::vector<std::string>& command, std::string_view input, const detail::Budget& budget,
                     std::size_t memory, const std::filesystem::path& scratch) {
  if (!is_installed(command[0])) fail_on_file("run", command[0]);
  const Streams streams{stream(), stream(), stream(), stream()};
  streams[0].write_from(0, input);
  std::vector<std::string> supervised{"/bin/sh", "-c", supervisor, "grundy", scratch};
  supervised.insert(supervised.end(), command.begin(), command.end());
  const pid_t child = spawn(supervised, streams, memory);
  while (waitpid(child, nullptr, WNOHANG) == 0) {
    if (budget.stopped() != detail::Budget::Stop::none) kill(child, SIGTERM);
    poll(nullptr, 0, 2);
  }
  const auto text = [&](std::size_t which) { return streams[which].read(0, streams[which].size()); };
  const bool succeeded = text(3) == "0\n";
  if (!succeeded) budget.poll();
  return {succeeded, text(1), text(2)};
}

}  // namespace grundy::platform
