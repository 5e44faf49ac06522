#include "platform/cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "platform/process.hpp"

namespace grundy::platform {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view scratch_prefix = "scratch-";

/// With those above it. The umask has no say.
void make_private_folder(const fs::path& folder) {
  if (access(folder.c_str(), F_OK) == 0 || !folder.has_relative_path()) return;
  make_private_folder(folder.parent_path());
  if (mkdir(folder.c_str(), S_IRWXU) == 0) chmod(folder.c_str(), S_IRWXU);
}

/// Each machine has its own, since a lock on a folder does not reach over a network.
std::string scratch_name() {
  utsname machine{};
  uname(&machine);
  return fmt::format("{}{:x}", scratch_prefix, checksum(machine.nodename));
}

bool is_cache_entry(const std::string& name) {
  return name.starts_with(scratch_prefix) ||
         (name.size() == 16 && name.find_first_not_of("0123456789abcdef") == std::string::npos);
}

std::uintmax_t bytes_in(const fs::path& folder) {
  constexpr std::uintmax_t block = 4096;  // about what a name costs, even an empty file's
  std::uintmax_t bytes = block;
  std::error_code problem;
  for (fs::recursive_directory_iterator at(folder, problem), end; at != end; at.increment(problem)) {
    const std::uintmax_t size = at->file_size(problem);
    bytes += block + (problem ? 0 : size);
  }
  return bytes;
}

}  // namespace

Cache::Cache(bool make) : root_(environment("XDG_CACHE_HOME")) {
  // The XDG specification calls a relative path invalid.
  if (!root_.is_absolute()) root_ = environment("HOME", "/nonexistent") + "/.cache";
  root_ /= "grundy";
  if (make) make_private_folder(root_);
  lock_ = File(open(root_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), root_);
  struct stat status{};
  if (fstat(lock_.descriptor(), &status) != 0 || (make && !is_writable(root_))) {
    refusal_ = "cannot write to " + root_.string();
  } else if (status.st_uid != geteuid()) {
    refusal_ = root_.string() + " belongs to another user";
  } else if ((status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    refusal_ = "others can write to " + root_.string();
  } else if ((status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    fchmod(lock_.descriptor(), status.st_mode & S_IRWXU);
  }
}

Cache::~Cache() {
  std::error_code ignored;
  if (refusal_.empty() && flock(lock_.descriptor(), LOCK_EX | LOCK_NB) == 0)
    fs::remove_all(root_ / scratch_name(), ignored);
  flock(lock_.descriptor(), LOCK_UN);  // closing would not do, if the process has forked meanwhile
}

fs::path Cache::entry(std::uint64_t key) const { return root_ / fmt::format("{:016x}", key); }

fs::path Cache::scratch() {
  while (flock(lock_.descriptor(), LOCK_SH) != 0 && errno == EINTR) {
  }
  fs::path folder = root_ / scratch_name();
  make_private_folder(folder);
  return folder;
}

void Cache::keep(const fs::path& file, std::uint64_t key, const std::string& name) const {
  std::error_code ignored;
  make_private_folder(entry(key));
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write, ignored);
  fs::rename(file, entry(key) / name, ignored);
}

void Cache::mark_used(std::uint64_t key) const { utimensat(AT_FDCWD, entry(key).c_str(), nullptr, 0); }

void Cache::trim() const {
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  std::error_code problem;
  for (fs::directory_iterator at(root_, problem), end; at != end; at.increment(problem)) {
    const std::string name = at->path().filename();
    if (is_cache_entry(name) && name != scratch_name()) entries.emplace_back(at->last_write_time(problem), *at);
  }
  std::ranges::sort(entries, std::greater());
  for (std::uintmax_t bytes = 0; const auto& [used, folder] : entries) {
    bytes += bytes_in(folder);
    if (bytes > max_bytes) fs::remove_all(folder, problem);
  }
}

}  // namespace grundy::platform
