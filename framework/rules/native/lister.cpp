#include "rules/native/lister.hpp"

#include "engines/search/table_expander.hpp"
#include "rules/native/search.hpp"

namespace grundy::rules::native {

void refuse_native(std::string_view reason) {
  throw Error("the native engine cannot be used, since " + std::string(reason));
}

class Listers::Lister : public engines::Expander, Sink {
 public:
  Lister(Listers& all, const detail::Rules& rules)
      : Sink{take_part, [](Sink* sink) { return static_cast<Lister*>(sink)->expansion_->end_option(); }},
        all_(&all),
        types_(all.rules_->types),
        interpreter_(rules),
        arena_(rules.budget()),
        fields_(types_.size()) {}

  void expand(Words state, engines::Expansion& expansion) override {
    expansion_ = &expansion;
    if (list_natively(state)) {
      ++listed_;
      if (listed_ <= first_audited || listed_ % audited_every == 0) audit(state);
      interpreter_.finish(expansion);
      return;
    }
    const std::scoped_lock lock(all_->mutex_);
    interpreter_.expand(state, expansion);
  }

 private:
  static constexpr std::uint64_t first_audited = 256;
  static constexpr std::uint64_t audited_every = 509;

  /// Takes all the options, where the search might stop at one.
  struct Recorder : Sink {
    Lister* lister;
    std::vector<Position> parts{};
    PlanAudit::Options options{};
  };

  /// With the program that has just listed the state.
  [[gnu::noinline]] void audit(Words state) {
    const auto part = [](Sink* sink, const Int* fields) {
      Recorder& self = *static_cast<Recorder*>(sink);
      self.parts.push_back(detail::owned(self.lister->words_of(fields)));
    };
    const auto end = [](Sink* sink) {
      Recorder& self = *static_cast<Recorder*>(sink);
      std::ranges::sort(self.parts);
      self.options.insert(std::exchange(self.parts, {}));
      return false;
    };
    const std::scoped_lock lock(all_->mutex_);
    all_->audit_->options(state, [&]() -> std::optional<PlanAudit::Options> {
      Recorder recorder{{part, end}, this};
      try {
        run(*module_, state, recorder);
      } catch (const Halted&) {
        return std::nullopt;
      }
      return std::move(recorder.options);
    });
  }

  void run(Module& module, Words state, Sink& sink) {
    const lang::Arena::Frame frame(arena_);
    const Int* next = state.data();
    for (std::size_t i = 0; i < types_.size(); ++i)
      fields_[i] = is_word(types_[i]) ? *next++ : module.store(unpack(types_[i], next, arena_));
    module.run(&sink, fields_.data(), nullptr);
  }

  bool is_word(const lang::Type& type) const { return type.depth() == 0 || (masks_ && is_flat_set(type)); }

  bool list_natively(Words state) {
    masks_ = may_mask_ && all_->fits_masks(state, arena_);
    std::optional<std::unique_ptr<Module>>& slot = modules_.at(masks_ ? 1 : 0);
    if (!slot) slot = all_->load(masks_, true);
    module_ = slot->get();
    if (module_ == nullptr) return false;
    has_lists_ = !std::ranges::all_of(types_, [&](const lang::Type& type) { return is_word(type); });
    try {
      run(*module_, state, *this);
      return true;
    } catch (const Halted& halted) {
      expansion_->clear();
      if (halted.why == Halt::arena) return module_->grow_arena() && list_natively(state);
      may_mask_ = may_mask_ && !masks_;  // it may only be that a set has outgrown its word
      return masks_ && list_natively(state);
    }
  }

  static void take_part(Sink* sink, const Int* fields) {
    Lister& self = *static_cast<Lister*>(sink);
    self.expansion_->add_to_next(self.words_of(fields));
  }

  Words words_of(const Int* fields) { return has_lists_ ? packed(fields) : Words(fields, types_.size()); }

  Words packed(const Int* fields) {
    const lang::Arena::Frame frame(arena_);
    words_.clear();
    for (const lang::Type& type : types_) {
      if (is_word(type)) {
        words_.push_back(*fields++);
      } else {
        pack(type, view_of(*fields++, type.depth(), arena_), words_);
      }
    }
    return words_;
  }

  Listers* all_;
  std::span<const lang::Type> types_;
  engines::TableExpander interpreter_;
  lang::Arena arena_;
  std::array<std::optional<std::unique_ptr<Module>>, 2> modules_;  // without masks and with, once they are sought
  std::vector<Int> fields_;
  Position words_;
  engines::Expansion* expansion_ = nullptr;
  bool may_mask_ = true;
  std::uint64_t listed_ = 0;
  Module* module_ = nullptr;  // these three are for the position in hand
  bool masks_ = false;
  bool has_lists_ = false;
};

std::unique_ptr<engines::Expander> Listers::expander(const detail::Rules& rules) {
  return std::make_unique<Lister>(*this, rules);
}

/// Whether the state has sets of numbers, and each is one word.
bool Listers::fits_masks(Words state, lang::Arena& arena) const {
  const lang::Arena::Frame frame(arena);
  const Int* next = state.data();
  bool has_set = false;
  for (const lang::Type& type : rules_->types) {
    if (is_flat_set(type) && *next < 0) return false;
    has_set = has_set || is_flat_set(type);
    if (type.depth() == 0 || is_flat_set(type)) {
      ++next;
    } else {
      unpack(type, next, arena);
    }
  }
  return has_set;
}

bool Listers::is_cached(Words state) {
  lang::Arena arena(*context_->budget);
  try {
    return load(fits_masks(state, arena), false) != nullptr;
  } catch (const NotCached&) {
    return false;
  }
}

std::unique_ptr<Module> Listers::load(bool masks, bool may_compile) {
  const std::scoped_lock lock(mutex_);
  const plan::Shape* const shape = unsuited_ ? nullptr : shape_();
  if (shape == nullptr && !unsuited_ && context_->native) refuse_native("the rules are too long to compile");
  if (shape == nullptr) return nullptr;
  try {
    if (!programs_.contains(masks)) programs_[masks] = search_program(*shape, Goal::options, masks, false);
    return std::make_unique<Module>(programs_[masks], CompilePolicy{context_, may_compile});
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::bad_input) throw;
    if (context_->native) refuse_native(error.what());
    unsuited_ = true;
    return nullptr;
  }
}

}  // namespace grundy::rules::native
