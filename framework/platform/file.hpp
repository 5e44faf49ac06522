// Files whose every failure becomes an error that names them.
#pragma once

#include <boost/core/noncopyable.hpp>
#include <filesystem>
#include <grundy/detail/budget.hpp>
#include <map>
#include <string>
#include <utility>

namespace grundy::platform {

/// An open descriptor.
class File {
 public:
  File() = default;
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept { *this = std::move(other); }
  File& operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    std::swap(name_, other.name_);
    return *this;
  }
  ~File();

  /// For reading and appending, by this process alone. The file is made if it is missing.
  static File open_log(const std::string& path);

  int descriptor() const { return descriptor_; }
  std::size_t size() const;
  /// Shorter only at the end of the file.
  std::string read(std::size_t offset, std::size_t count) const;
  /// Writes at `offset` and drops whatever came after. If that fails, the file ends at `offset`.
  void write_from(std::size_t offset, std::string_view bytes) const;
  void sync() const;

 private:
  int descriptor_ = -1;
  std::string name_;
};

bool is_writable(const std::filesystem::path& path);

/// A file gets all of its bytes or stays as it was, even if the machine loses power. None changes until all are on
/// the disk.
void replace_files(const std::map<std::filesystem::path, std::string>& files);

/// A new folder that is removed with its contents.
class ScratchFolder : boost::noncopyable {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent);
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// "cannot ACTION NAME: " and what errno says.
[[noreturn]] void fail_on_file(std::string_view action, const std::string& name);

/// CRC-64/XZ.
std::uint64_t checksum(std::string_view bytes);

/// All the bytes; "-" is standard input. They must fit the budget's room, and a silent pipe obeys its stop.
std::string read_input(const std::string& path, const detail::Budget& budget);

}  // namespace grundy::platform
