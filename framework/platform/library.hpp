// Shared libraries.
#pragma once

#include <filesystem>
#include <string>

namespace grundy::platform {

/// Stays loaded until the process ends, since nobody knows what still points into it.
class Library {
 public:
  /// The file as it is now, even if this process has loaded another version of it. `name` is for the error.
  Library(const std::filesystem::path& file, const std::string& name) : Library(latest(file, name)) {}
  /// Quicker, for a path that never has other code.
  static Library in_place(const std::filesystem::path& file, const std::string& name);

  /// Null if the library has no such symbol.
  template <class Function>
  Function* function(const char* symbol) const {
    return reinterpret_cast<Function*>(address(symbol));
  }

 private:
  explicit Library(void* handle) : handle_(handle) {}
  static Library latest(const std::filesystem::path& file, const std::string& name);
  void* address(const char* symbol) const;

  void* handle_;
};

}  // namespace grundy::platform
