// The processes of one run, as the library sees them. mpi/ supplies the one implementation.
#pragma once

#include <boost/core/noncopyable.hpp>
#include <optional>
#include <string>

namespace grundy::detail {

/// Rank 0 leads; the others only work. As it goes, each side sends the other an empty message.
class Cluster : boost::noncopyable {
 public:
  struct Message {
    int rank;
    std::string bytes;
  };

  virtual ~Cluster() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  virtual void send(const Message& message) = 0;
  /// Does not wait.
  virtual std::optional<Message> receive() = 0;
};

}  // namespace grundy::detail
