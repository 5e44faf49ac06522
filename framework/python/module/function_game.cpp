#include "function_game.hpp"

namespace grundy::python {
namespace {

constexpr std::int64_t first_serial = INT64_MIN + 1;
constexpr std::int64_t least_plain = first_serial + (std::int64_t{1} << 40);
constexpr grundy_type no_parameters{"", GRUNDY_STRUCT, 0, nullptr, 0, 0, nullptr};
constexpr grundy_type place_in_list{"move", GRUNDY_INTEGER, 0, nullptr, 0, INT64_MAX, nullptr};

/// Only an int itself will do, since the function must get back what it gave.
bool append_plain(PyObject* number, FunctionGame::Words& words) {
  if (!PyLong_CheckExact(number)) return false;
  int overflow = 0;
  words.push_back(PyLong_AsLongLongAndOverflow(number, &overflow));
  return overflow == 0 && words.back() >= least_plain;
}

int index_of(const void* /*game*/, const std::int64_t* state, std::size_t /*size*/, grundy_reply* reply) {
  if (const int status = reply->size < reply->capacity ? GRUNDY_OK : reply->reserve(reply, 1); status != GRUNDY_OK)
    return status;
  reply->words[reply->size++] =
      static_cast<std::int64_t>(static_cast<std::uint64_t>(state[0]) - static_cast<std::uint64_t>(first_serial));
  return GRUNDY_OK;
}

int leave_out_below_least(const void* game, const std::int64_t* state, std::size_t size, grundy_reply* reply) {
  if (std::ranges::equal(std::span(state, size), static_cast<const FunctionGame*>(game)->least, std::greater_equal()))
    return GRUNDY_OK;
  const int status = reply->reserve(reply, 1);
  if (status == GRUNDY_OK) reply->words[reply->size++] = 0;
  return status;
}

}  // namespace

FunctionGame::FunctionGame(nb::object options, nb::object parts, std::string name, std::vector<std::string> fields,
                           bool loopy, std::size_t memory)
    : options_(std::move(options)),
      parts_(std::move(parts)),
      serials_(memory),
      name_(std::move(name)),
      names_(std::move(fields)),
      loopy_(loopy) {
  for (const std::string& field : names_)
    fields_.push_back({field.c_str(), GRUNDY_INTEGER, 0, nullptr, INT64_MIN, INT64_MAX, nullptr});
  state_ = {"", GRUNDY_STRUCT, static_cast<std::uint32_t>(fields_.size()), fields_.data(), 0, 0, nullptr};
}

grundy_table FunctionGame::table() {
  table_splits_ = splits;
  grundy_table table{};
  table.version = GRUNDY_TABLE_VERSION;
  table.size = sizeof(grundy_table);
  table.name = name_.c_str();
  table.summary = "A Python function";
  table.parameters = &no_parameters;
  table.state = &state_;
  table.move = &place_in_list;
  table.flags = (splits ? GRUNDY_SPLITS : 0) | (loopy_ ? GRUNDY_LOOPY : 0);
  table.context = this;
  table.create = [](const void* context, const std::int64_t* /*parameters*/, void** game, grundy_reply* /*reply*/) {
    *game = const_cast<void*>(context);
    return int{GRUNDY_OK};
  };
  table.destroy = [](void* /*game*/) {};
  table.moves = query<true>;
  table.options = query<false>;
  // Serial numbers get a dense memo this way. With sums, an index would switch off the pruned search.
  if (!splits && fields_.size() == 1 && serials_.size() != 0) table.index = index_of;
  table.validate = least.empty() ? nullptr : leave_out_below_least;
  return table;
}

FunctionGame::Words FunctionGame::encode(nb::handle position) {
  Words words;
  std::vector<Pending> pending;
  append(position, words, pending);
  number(words, pending);
  return words;
}

void FunctionGame::append(nb::handle position, Words& words, std::vector<Pending>& pending) {
  const std::size_t start = words.size();
  const auto width = std::ssize(fields_);
  PyObject* const object = position.ptr();
  bool plain =
      width == 1 ? append_plain(object, words) : PyTuple_CheckExact(object) && PyTuple_GET_SIZE(object) == width;
  for (Py_ssize_t i = 0; plain && width > 1 && i < width; ++i) plain = append_plain(PyTuple_GET_ITEM(object, i), words);
  if (plain) return;
  words.resize(start);
  words.resize(start + fields_.size());
  pending.push_back({nb::borrow(position), serials_.hash_of(position), start});
}

void FunctionGame::number(Words& words, std::vector<Pending>& pending) {
  for (const auto& [position, hash, place] : pending)
    words[place] = first_serial + static_cast<std::int64_t>(serials_.of(position, hash));
  pending.clear();
}

nb::object FunctionGame::decode(std::span<const std::int64_t> words) const {
  if (words[0] < least_plain) {
    const std::size_t serial = static_cast<std::size_t>(words[0]) - static_cast<std::size_t>(first_serial);
    if (serial >= serials_.size()) throw Error("a field of a Python game must be above -2**63 + 2**40");
    return serials_[serial];
  }
  if (words.size() == 1) return nb::int_(words[0]);
  nb::list fields;
  for (const std::int64_t word : words) fields.append(word);
  return nb::tuple(fields);
}

void FunctionGame::append_options(nb::handle position, Words& words) {
  constexpr std::size_t max_words = std::size_t{1} << 26;
  if (position.type().is(parts_)) return;  // the empty sum, as a starting position
  const nb::object options = options_(position);
  if (options.is_none()) {
    PyErr_Format(PyExc_TypeError, "the game's function returned None for %R; where no move is left, return []",
                 position.ptr());
    throw nb::python_error();
  }
  constexpr std::size_t most_pending = 32;
  std::vector<Pending> pending;
  pending.reserve(most_pending);
  for (const nb::handle option : options) {
    if (pending.size() >= most_pending) number(words, pending);
    const std::size_t count = words.size();
    words.push_back(1);
    if (option.type().is(parts_)) {
      for (const nb::handle part : option) append(part, words, pending);
      words[count] = static_cast<std::int64_t>((words.size() - count - 1) / fields_.size());
    } else {
      append(option, words, pending);
    }
    if (words.size() > max_words) throw Error("a position has too many options to hold", Error::Kind::limit);
  }
  number(words, pending);
}

/// Gives the state's options. False if the function has failed, now or before.
bool FunctionGame::call(std::span<const std::int64_t> state, Words& words) {
  const nb::gil_scoped_acquire gil;
  if (!failure_.is_none()) return false;
  try {
    append_options(decode(state), words);
    return true;
  } catch (const nb::python_error& error) {
    failure_ = nb::borrow(error.value());
    return false;
  }
}

int FunctionGame::write(std::span<const std::int64_t> options, bool moves, grundy_reply& reply) {
  const auto width = std::ssize(fields_);
  // At worst each word of `options` is an option without parts, which takes four words as a move.
  if (const std::size_t most = 4 * options.size(); most > reply.capacity) {
    if (const int status = reply.reserve(&reply, most); status != GRUNDY_OK) return status;
  }
  const bool bare = !moves && !table_splits_;
  std::int64_t* out = reply.words;
  std::int64_t place = 0;
  for (auto next = options.begin(); next != options.end(); ++place) {
    const std::int64_t parts = *next++;
    if (parts != 1 && !table_splits_) {
      splits = true;
      return GRUNDY_INTERRUPTED;
    }
    if (moves) out = std::ranges::copy(std::array<std::int64_t, 3>{1, place, 0}, out).out;
    if (!bare) *out++ = parts;
    for (std::int64_t part = 0; part < parts; ++part, next += width) {
      if (!bare) *out++ = width;
      out = std::copy_n(next, width, out);
    }
  }
  reply.size = static_cast<std::size_t>(out - reply.words);
  return GRUNDY_OK;
}

int FunctionGame::answer(std::span<const std::int64_t> state, bool moves, grundy_reply& reply) {
  constexpr std::size_t max_recent_words = std::size_t{1} << 20;
  std::size_t slot = 0;
  for (const std::int64_t word : state) slot = (slot * 181 + static_cast<std::size_t>(word)) % slots;
  std::unique_lock lock(remembering_);
  starts_.resize(slots);
  const auto kept = std::span(recent_).subspan(std::max<std::size_t>(starts_[slot], 1) - 1);
  if (starts_[slot] != 0 && std::equal(state.begin(), state.end(), kept.begin()))
    return write(kept.subspan(state.size() + 1, static_cast<std::size_t>(kept[state.size()])), moves, reply);
  lock.unlock();
  constexpr std::size_t usual = 64;
  Words options;
  options.reserve(usual);
  if (!call(state, options)) return GRUNDY_INTERRUPTED;  // which no analysis takes for a position to pass over
  lock.lock();
  if (recent_.size() + options.size() > max_recent_words) {
    recent_.clear();
    std::ranges::fill(starts_, 0);
  }
  starts_[slot] = static_cast<std::uint32_t>(recent_.size() + 1);
  recent_.insert(recent_.end(), state.begin(), state.end());
  recent_.push_back(std::ssize(options));
  recent_.insert(recent_.end(), options.begin(), options.end());
  return write(options, moves, reply);
}

template <bool Moves>
int FunctionGame::query(const void* game, const std::int64_t* state, std::size_t size, grundy_reply* reply) noexcept {
  try {
    return static_cast<FunctionGame*>(const_cast<void*>(game))->answer({state, size}, Moves, *reply);
  } catch (const Error& error) {
    reply->fail(reply, error.what());
    return static_cast<int>(error.kind());
  } catch (const std::exception& error) {
    reply->fail(reply, error.what());
    return GRUNDY_LIMIT;
  }
}

}  // namespace grundy::python
