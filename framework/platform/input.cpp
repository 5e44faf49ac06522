// Reading a whole file or pipe, within the limits of a run.
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>

#include "platform/file.hpp"

namespace grundy::platform {

std::string read_input(const std::string& path, const detail::Budget& budget) {
  constexpr int patience_ms = 100;
  constexpr std::size_t chunk = 1 << 16;
  // Without O_NONBLOCK, opening a named pipe would wait for its writer.
  const File file(
      path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK),
      path);
  if (file.descriptor() < 0) fail_on_file("read", path);
  std::string bytes;
  const auto make_room = [&](std::size_t size) {
    if (size + bytes.size() > budget.room()) {
      throw Error(fmt::format("{} does not fit the memory limit of {} MiB", path == "-" ? "the input" : path,
                              budget.limit() >> 20),
                  Error::Kind::limit);
    }
    bytes.reserve(size);
  };
  make_room(file.size() + chunk);
  for (pollfd waiting{file.descriptor(), POLLIN, 0};;) {
    budget.poll();
    if (poll(&waiting, 1, patience_ms) <= 0) continue;
    const std::size_t size = bytes.size();
    if (size + chunk > bytes.capacity()) make_room(size + chunk);
    bytes.resize(size + chunk);
    const ssize_t got = read(file.descriptor(), &bytes[size], chunk);
    if (got < 0 && errno != EINTR && errno != EAGAIN) fail_on_file("read", path);
    bytes.resize(size + static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
    if (got == 0) return bytes;
  }
}

}  // namespace grundy::platform
