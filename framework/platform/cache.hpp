// The folder in which compiled libraries are kept. What is in it gets run, so it is its user's alone.
#pragma once

#include <boost/core/noncopyable.hpp>

#include "platform/file.hpp"

namespace grundy::platform {

/// It has a folder for each entry. Several processes may use it at once.
class Cache : boost::noncopyable {
 public:
  static constexpr std::uintmax_t max_bytes = std::uintmax_t{256} << 20;

  /// A missing folder is made only if `make`.
  explicit Cache(bool make);
  /// Removes the scratch files, unless some process is still at work on its own.
  ~Cache();

  /// Why it must not be used, or empty. The rest is only for a cache that may be.
  const std::string& refusal() const { return refusal_; }

  std::filesystem::path entry(std::uint64_t key) const;
  /// Where to make a scratch folder, which must not outlive this object.
  std::filesystem::path scratch();
  /// Moves a file into an entry, in one step. A failure only means that it is not kept.
  void keep(const std::filesystem::path& file, std::uint64_t key, const std::string& name) const;
  void mark_used(std::uint64_t key) const;
  /// Drops the entries that have gone unused for longest, until the rest are within `max_bytes`.
  void trim() const;

 private:
  std::filesystem::path root_;
  File lock_;  // of the root, shared by all who have scratch files
  std::string refusal_;
};

}  // namespace grundy::platform
