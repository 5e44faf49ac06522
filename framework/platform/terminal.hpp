// Signals and standard streams. They belong to the whole process, so only a program's front end uses this.
#pragma once

#include <cstdio>

namespace grundy::platform {

/// From now on SIGINT and SIGTERM are only noted, and end a wait for input. A file that may not grow gives an
/// error, like a full disk.
void catch_signals();
bool was_interrupted();

bool is_terminal(std::FILE* stream);
/// 80 for a terminal that does not say.
std::size_t columns_of(std::FILE* terminal);
/// Flushes unless another thread is writing. Returns errno for a failure, and otherwise 0.
int flush_if_free(std::FILE* stream);

}  // namespace grundy::platform
