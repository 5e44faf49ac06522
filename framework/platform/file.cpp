#include "platform/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <boost/crc.hpp>

namespace grundy::platform {

namespace {

/// Makes a new name last. Not every file system can, and the file itself is safe by then.
void sync_folder_of(const std::filesystem::path& file) {
  const File folder(open(std::filesystem::absolute(file).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                    file);
  if (folder.descriptor() >= 0) fsync(folder.descriptor());
}

}  // namespace

bool is_writable(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }

void fail_on_file(std::string_view action, const std::string& name) {
  throw Error(fmt::format("cannot {} {}: {}", action, name, std::generic_category().message(errno)));
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

File File::open_log(const std::string& path) {
  File file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), path);
  if (file.descriptor_ < 0) fail_on_file("open", path);
  if (flock(file.descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error(fmt::format("another run is using {}; wait for it, or name another file", path));
  }
  if (file.size() == 0) sync_folder_of(path);
  return file;
}

std::size_t File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) fail_on_file("read", name_);
  return static_cast<std::size_t>(status.st_size);
}

std::string File::read(std::size_t offset, std::size_t count) const {
  std::string bytes(count, '\0');
  std::size_t done = 0;
  for (ssize_t got = 1; got != 0 && done < count; done += static_cast<std::size_t>(got)) {
    got = pread(descriptor_, &bytes[done], count - done, static_cast<off_t>(offset + done));
    if (got < 0) fail_on_file("read", name_);
  }
  bytes.resize(done);
  return bytes;
}

void File::write_from(std::size_t offset, std::string_view bytes) const {
  const auto cut = [&] { return size() <= offset || ftruncate(descriptor_, static_cast<off_t>(offset)) == 0; };
  if (!cut()) fail_on_file("write", name_);
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t put = pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (put < 0) {
      const int cause = errno;
      cut();
      errno = cause;
      fail_on_file("write", name_);
    }
    done += static_cast<std::size_t>(put);
  }
}

void File::sync() const {
  if (fdatasync(descriptor_) != 0 && errno != EINVAL) fail_on_file("write", name_);
}

void replace_files(const std::map<std::filesystem::path, std::string>& files) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  std::map<fs::path, fs::path> drafts;  // by the file that each is to replace
  try {
    for (const auto& [path, bytes] : files) {
      // A rename would replace a link or a device, so the one is followed and the other written in place.
      const bool is_new = !exists(fs::symlink_status(path, ignored));
      fs::path written = path;
      if (is_new || fs::is_regular_file(path, ignored)) {
        const fs::path target = is_new ? path : fs::canonical(path);
        written = drafts[target] = fmt::format("{}.{}.part", target.string(), gettid());
      }
      const File file(open(written.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), path);
      if (file.descriptor() < 0) fail_on_file("write", path);
      file.write_from(0, bytes);
      file.sync();
    }
    for (const auto& [target, draft] : drafts) {
      if (rename(draft.c_str(), target.c_str()) != 0) fail_on_file("write", target);
      sync_folder_of(target);
    }
  } catch (const Error&) {
    for (const auto& [target, draft] : drafts) fs::remove(draft, ignored);
    throw;
  }
}

ScratchFolder::ScratchFolder(const std::filesystem::path& parent) {
  std::string name = parent / "grundy-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail_on_file("make a folder in", parent);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::uint64_t checksum(std::string_view bytes) {
  boost::crc_optimal<64, 0x42f0e1eba9ea3693, ~std::uint64_t{0}, ~std::uint64_t{0}, true, true> crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

}  // namespace grundy::platform
