// Smith's values of a game with cycles, which Fraenkel and Yesha call the generalised Sprague-Grundy function.
//
// A position has the value k if it loses in a sum with a Nim heap of k. That is so if k is the mex of the finite values
// of its options, and each of its other options has an option of the value k. Any other position is infinite, and what
// matters of it is its exits: the finite values of its options.
//
// Tarjan's search hands over the strongly connected components from the ends of play backwards. Most are one position,
// which the rule settles at once. In a larger one, the values spread backwards in ascending order.
#pragma once

#include <functional>
#include <grundy/detail/engine.hpp>
#include <map>

#include "engines/context.hpp"

namespace grundy::engines {

class Smith {
 public:
  using Node = std::uint32_t;
  static constexpr std::size_t max_nodes = (std::size_t{1} << 30) - 1;

  /// The numbers of a position's options.
  class Options {
   public:
    explicit Options(Budget& budget) : nodes_(budget) {}
    void add(Node node) {
      nodes_.make_room(size_ + 1);
      nodes_[size_++] = node;
    }
    std::size_t size() const { return size_; }
    void cut_to(std::size_t size) { size_ = size; }
    Node operator[](std::size_t index) const { return nodes_[index]; }

   private:
    Buffer<Node> nodes_;
    std::size_t size_ = 0;
  };
  /// Adds the options of a position. False if it is past the bound.
  using Expand = std::function<bool(Node, Options&)>;

  /// For outcomes only the value 0 is sought, so that a win is a position with that exit.
  enum class Goal : std::uint8_t { values, outcomes, misere_outcomes };

  struct Infinite {
    std::vector<Nimber> exits{};
    bool is_open = false;  // it may be finite or have more exits, depending on positions past the bound

    auto operator<=>(const Infinite&) const = default;
  };
  /// It is finite if `infinite` is null.
  struct Value {
    Nimber finite;
    const Infinite* infinite;

    /// Unknown may still be a draw.
    detail::Result outcome() const;
  };

  /// The nodes are numbered from 0. There may come to be more than `nodes`.
  Smith(Budget& budget, Goal goal, Expand expand, std::size_t nodes = 0);

  bool is_solved(Node node) const { return node < marks_.size() && marks_[node] >= finite_mark; }
  /// Solves every new position that can be reached. The result lasts until the next call.
  Value of(Node node) {
    if (!is_solved(node)) search(node);
    const Mark mark = marks_[node];
    return {mark - finite_mark, mark < infinite_mark ? nullptr : &kinds_[mark - infinite_mark]};
  }

 private:
  /// 0 for a new position; its place among the members, plus one; a finite value; or its place among the kinds.
  using Mark = std::uint32_t;
  static constexpr Mark finite_mark = Mark{2} << 30;
  static constexpr Mark infinite_mark = Mark{3} << 30;

  /// A position whose component is not yet complete.
  struct Member {
    Node node;
    Node parent;        // the member that the search came from
    Node low;           // the earliest member that it is known to reach
    std::size_t first;  // of its options, which end where those of the next member begin
    std::size_t next;   // the one that the search is at
    std::size_t end;
  };
  /// What one round knows of a member.
  struct Candidate {
    Nimber mex;
    Node blockers;     // its options in the component that do not yet have the round's value as an exit
    bool has_exit;     // that value
    bool is_infinite;  // for good
    bool is_open;
  };

  void search(Node root);
  void enter(Node node, Node parent);
  void settle_alone(const Member& member);
  void settle(Node root);
  void link_backwards(Node root);
  std::optional<Nimber> next_value(Node root);
  void spread(Node root, Nimber value);
  void close(Node root);
  Nimber mex_of(const Member& member);
  bool has_exit(Mark mark, Nimber value) const;
  bool is_open(Mark mark) const { return mark >= infinite_mark && kinds_[mark - infinite_mark].is_open; }
  Mark infinite(const Member& member, bool is_open);
  template <class Visit>
  void each_before(Node place, Visit visit);

  Budget* budget_;
  Goal goal_;
  Expand expand_;
  Buffer<Mark> marks_;
  Buffer<Member> members_;
  Node size_ = 0;  // of those
  Options options_;
  std::vector<Infinite> kinds_;
  std::map<Infinite, Mark> kind_marks_;
  Charge kinds_charge_;
  // For the component in hand, by place in it.
  Buffer<Candidate> candidates_;
  Buffer<std::size_t> starts_;  // of each one's stretch of `before_`
  Buffer<Node> before_;
  Buffer<Node> waiting_;
  Buffer<bool> seen_;  // by value
};

inline detail::Result Smith::Value::outcome() const {
  if (infinite == nullptr) return detail::loss_if(finite == 0);
  if (!infinite->exits.empty() && infinite->exits[0] == 0) return detail::Result::win;
  return infinite->is_open ? detail::Result::unknown : detail::Result::draw;
}

}  // namespace grundy::engines
