// Messages between the ranks of one run. They all have the same build, so plain values go as their bytes.
#pragma once

#include <cstring>
#include <grundy/engine/sweeps.hpp>
#include <utility>

namespace grundy::api {

class Message {
 public:
  explicit Message(std::string bytes = {}) : bytes_(std::move(bytes)) {}
  const std::string& bytes() const { return bytes_; }

  template <class Plain>
    requires std::is_trivially_copyable_v<Plain>
  void put(const Plain& plain) {
    bytes_.append(reinterpret_cast<const char*>(&plain), sizeof(plain));
  }
  template <class Plain>
    requires std::is_trivially_copyable_v<Plain>
  Plain get() {
    Plain plain{};
    std::memcpy(static_cast<void*>(&plain), &bytes_[std::exchange(next_, next_ + sizeof(plain))], sizeof(plain));
    return plain;
  }

  void put_row(const Row& row);
  Row get_row();

 private:
  void put_text(const std::string& text);
  std::string get_text();
  void put_value(const Value& value);
  Value get_value();
  void put_evaluation(const Evaluation& evaluation);
  Evaluation get_evaluation();

  std::string bytes_;
  std::size_t next_ = 0;
};

}  // namespace grundy::api
