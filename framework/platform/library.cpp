#include "platform/library.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <link.h>
#include <sys/mman.h>

#include <cstring>

#include "platform/file.hpp"

namespace grundy::platform {
namespace {

/// GCC marks the statics of templates and inline functions as unique in the process, so that a rebuilt library would
/// use those of the first. This makes them weak, as -fno-gnu-unique does. False if the image is not whole.
bool unshare_statics(std::string& image) {
  const auto read = [&](auto& record, std::size_t offset) {
    const bool fits = offset <= image.size() && sizeof(record) <= image.size() - offset;
    if (fits) std::memcpy(&record, &image[offset], sizeof(record));
    return fits;
  };
  ElfW(Ehdr) header{};
  if (!image.starts_with(ELFMAG) || !read(header, 0)) return false;
  for (std::size_t i = 0; i < header.e_shnum; ++i) {
    ElfW(Shdr) section{};
    if (!read(section, header.e_shoff + i * sizeof(section))) return false;
    ElfW(Sym) symbol{};
    for (std::size_t at = 0; section.sh_type == SHT_DYNSYM && at < section.sh_size; at += sizeof(symbol)) {
      if (!read(symbol, section.sh_offset + at)) return false;
      if (ELF64_ST_BIND(symbol.st_info) != STB_GNU_UNIQUE) continue;
      symbol.st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol.st_info));
      std::memcpy(&image[section.sh_offset + at], &symbol, sizeof(symbol));
    }
  }
  return true;
}

}  // namespace

Library Library::in_place(const std::filesystem::path& file, const std::string& name) {
  void* const handle = dlopen(std::filesystem::absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw Error(fmt::format("cannot load {}: {}", name, dlerror()));
  return Library(handle);
}

// dlopen gives back what it has loaded under the same name or from the same inode, and code that is overwritten in
// place crashes. So each version is loaded from a copy in memory, which stays open to keep its name its own.
Library Library::latest(const std::filesystem::path& file, const std::string& name) {
  namespace fs = std::filesystem;
  const File original(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), file);
  if (original.descriptor() < 0) fail_on_file("load", name);
  std::string image = original.read(0, original.size());
  if (!unshare_statics(image)) throw Error(fmt::format("cannot load {}: it is not a whole shared library", name));

  static std::mutex mutex;
  static std::map<std::pair<fs::path, std::uint64_t>, std::pair<Library, File>> versions;
  const std::scoped_lock lock(mutex);
  const std::pair version(fs::absolute(file), checksum(image));
  if (const auto known = versions.find(version); known != versions.end()) return known->second.first;
  File copy;
  // One that finds other libraries by its own place must stay there. More slashes give it a new name.
  fs::path path =
      version.first.parent_path().string() + std::string(versions.size() + 1, '/') + file.filename().string();
  if (image.find("$ORIGIN") == std::string::npos && image.find("${ORIGIN}") == std::string::npos) {
    copy = File(memfd_create("grundy-plugin", MFD_CLOEXEC), name);
    if (copy.descriptor() < 0) fail_on_file("load", name);
    copy.write_from(0, image);
    path = fs::canonical("/proc/self/fd") / std::to_string(copy.descriptor());  // as a debugger can find it
  }
  const Library library = in_place(path, name);
  versions.try_emplace(version, library, std::move(copy));
  return library;
}

void* Library::address(const char* symbol) const { return dlsym(handle_, symbol); }

}  // namespace grundy::platform
