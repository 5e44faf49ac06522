#include "mpi/mpi_cluster.hpp"

#include <mpi.h>

#include <climits>
#include <list>

namespace grundy::mpi {
namespace {

class MpiCluster final : public detail::Cluster {
 public:
  MpiCluster(int& argc, char**& argv) {
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    unheard_ = rank_ == 0 ? size_ - 1 : 1;
  }

  /// Whichever side ends first, it drops what is still on its way until the other has ended too. The senders
  /// would otherwise wait for ever.
  ~MpiCluster() override {
    if (rank_ != 0) post(0, "");
    for (int other = 1; rank_ == 0 && other < size_; ++other) post(other, "");
    while (unheard_ > 0) {
      MPI_Status status;
      MPI_Probe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
      fetch(status);
    }
    for (Outgoing& message : outgoing_) MPI_Wait(&message.request, MPI_STATUS_IGNORE);
    MPI_Finalize();
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  void send(const Message& message) override {
    post(message.rank, message.bytes.size() <= INT_MAX
                           ? message.bytes
                           : "2the rows of one game are over the limit of 2 GiB for a message");
  }

  std::optional<Message> receive() override {
    int arrived = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &arrived, &status);
    return arrived != 0 ? std::optional(fetch(status)) : std::nullopt;
  }

 private:
  struct Outgoing {
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  /// MPI need not buffer even the shortest message, so two ranks that both wait to send may wait for ever. Rank 0
  /// never does. The others do, since a long message makes no progress while its sender computes.
  void post(int rank, const std::string& bytes) {
    const auto size = static_cast<int>(bytes.size());
    if (rank_ != 0) {
      MPI_Send(bytes.data(), size, MPI_CHAR, rank, 0, MPI_COMM_WORLD);
      return;
    }
    outgoing_.remove_if([](Outgoing& message) {
      int sent = 0;
      MPI_Test(&message.request, &sent, MPI_STATUS_IGNORE);
      return sent != 0;
    });
    Outgoing& message = outgoing_.emplace_back(Outgoing{bytes});
    MPI_Isend(message.bytes.data(), size, MPI_CHAR, rank, 0, MPI_COMM_WORLD, &message.request);
  }

  Message fetch(MPI_Status& status) {
    int length = 0;
    MPI_Get_count(&status, MPI_CHAR, &length);
    Message message{status.MPI_SOURCE, std::string(static_cast<std::size_t>(length), '\0')};
    MPI_Recv(message.bytes.data(), length, MPI_CHAR, message.rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    unheard_ -= length == 0 ? 1 : 0;
    return message;
  }

  int rank_ = 0;
  int size_ = 1;
  int unheard_ = 0;  // empty messages that are still due
  std::list<Outgoing> outgoing_;
};

}  // namespace

std::unique_ptr<detail::Cluster> join(int& argc, char**& argv) { return std::make_unique<MpiCluster>(argc, argv); }

}  // namespace grundy::mpi
