#include "platform/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

namespace grundy::platform {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void catch_signals() {
  struct sigaction action{};  // without SA_RESTART, so that a prompt stops waiting
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool was_interrupted() { return interrupted; }

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

std::size_t columns_of(std::FILE* terminal) {
  winsize size{};
  return ioctl(fileno(terminal), TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

int flush_if_free(std::FILE* stream) {
  if (ftrylockfile(stream) != 0) return 0;
  const int problem = std::fflush(stream) != 0 ? errno : 0;
  funlockfile(stream);
  return problem;
}

}  // namespace grundy::platform
