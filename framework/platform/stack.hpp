// Room for recursion, whatever thread the library is called from.
#pragma once

#include <functional>

namespace grundy::platform {

/// Runs `work` in this thread, with the 6 MiB of stack that the limits on formulas and searches count on. If the
/// thread has less left, it is lent another stack meanwhile.
void with_deep_stack(const std::function<void()>& work);

}  // namespace grundy::platform
