// The cache has an entry for each source, command line and processor. Its `inputs` file lists what the last compile
// read, and a library is named by the checksums of those files and of the compiler. So an edit changes the name, and
// since files only arrive by rename, runs at the same time cannot hurt one another. A library ends in a seal, which
// the loader ignores.
#include "platform/compiler.hpp"

#include <fmt/ranges.h>

#include <sstream>

#include "platform/cache.hpp"
#include "platform/process.hpp"
#include "platform/words.hpp"

namespace grundy::platform {
namespace {

namespace fs = std::filesystem;

std::string contents(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

void add_words(const std::string& text, std::vector<std::string>& command) {
  std::istringstream words(text);
  for (std::string word; words >> word;) command.push_back(word);
}

std::vector<std::string> compiler_words() {
  const std::string compiler = environment("CXX", "c++");
  std::vector<std::string> words;
  if (!is_installed(compiler)) add_words(compiler, words);  // as in CXX="ccache g++"
  return words.empty() ? std::vector{compiler} : words;
}

std::vector<std::string> compile_command(const Compilation& compilation) {
  std::vector<std::string> command = compiler_words();
  command.insert(command.end(), {"-shared", "-fPIC", "-fdiagnostics-color=never"});
  command.insert(command.end(), compilation.arguments.begin(), compilation.arguments.end());
  add_words(environment("CXXFLAGS"), command);
  return command;
}

/// Its model and its instruction sets, as Linux names them on x86, ARM, POWER and RISC-V.
std::string processor() {
  std::ifstream cores("/proc/cpuinfo");
  std::string lines;
  for (std::string line; std::getline(cores, line) && !line.empty();) {
    for (const char* const field : {"model", "flags", "Features", "CPU implementer", "CPU part", "cpu\t", "isa"}) {
      if (line.starts_with(field)) lines += line;
    }
  }
  return lines;
}

std::uint64_t cache_key(const Compilation& compilation) {
  static const std::string machine = processor();
  std::string all =
      fmt::format("{}\n{}\n{}", machine, fmt::join(compile_command(compilation), "\n"), compilation.input);
  for (const Compilation::Header& header : compilation.headers) all += header.text;
  return checksum(all);
}

/// Changes with any new version, and needs no process, as asking for the version would. Programs later on the PATH
/// count, since the first may be a wrapper such as ccache's.
std::string compiler_mark() {
  std::string all;
  std::error_code ignored;
  for (const std::string& word : compiler_words()) {
    for (const fs::path& program : installations(word)) {
      const std::string mark =
          fmt::format("{} {} {}\n", fs::canonical(program, ignored).string(), fs::file_size(program, ignored),
                      fs::last_write_time(program, ignored).time_since_epoch().count());
      if (all.find(mark) == std::string::npos) all += mark;
    }
  }
  return fmt::format("{:016x}", checksum(all));
}

/// The checksum of a library and of the place where it belongs.
std::string seal(std::string_view image, std::uint64_t key, const std::string& name) {
  return fmt::format("{:016x}", checksum(image) ^ key ^ checksum(name));
}

bool is_sealed(const fs::path& library, std::uint64_t key) {
  constexpr std::size_t seal_size = 16;
  const std::string bytes = contents(library);
  return bytes.size() > seal_size &&
         bytes.ends_with(seal(std::string_view(bytes).substr(0, bytes.size() - seal_size), key, library.filename()));
}

std::vector<fs::path> libraries_in(const fs::path& entry) {
  std::vector<fs::path> libraries;
  std::error_code problem;
  for (fs::directory_iterator at(entry, problem), end; at != end; at.increment(problem)) {
    if (at->path().extension() == ".so") libraries.push_back(*at);
  }
  return libraries;
}

/// The files in a make rule that the compiler wrote, one to a line.
std::string inputs_of(std::string_view rule) {
  std::string lines;
  for (std::size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      lines += rule[++i];
    } else if (rule[i] != ' ' && rule[i] != '\n' && pair != "\\\n") {
      lines += rule[i];
    } else if (!lines.empty() && lines.back() != '\n') {
      lines += '\n';
    }
  }
  return lines;
}

std::string inputs_mark(const std::string& inputs) {
  std::string all = inputs;
  for (const std::string_view path : split(inputs, '\n')) all += fmt::format("{:x} ", checksum(contents(path)));
  return fmt::format("{:016x}-", checksum(all));
}

/// Whether every input can be read and is older than the compile, so that its checksum is of what was compiled.
bool is_settled(const std::string& inputs, fs::file_time_type started) {
  return std::ranges::all_of(split(inputs, '\n'), [&](std::string_view path) {
    std::error_code problem;
    return path.empty() || (fs::last_write_time(path, problem) <= started && !problem);
  });
}

/// The concept's own sentence if there is one, and otherwise the start of the compiler's report.
std::string digest(const std::string& report) {
  constexpr std::size_t max_lines = 30;
  std::vector<std::string_view> lines = split(report, '\n');
  for (const std::string_view line : lines) {
    const std::size_t sentence = line.rfind("grundy: ");
    if (sentence != std::string_view::npos && line.find("static assertion failed") != std::string_view::npos) {
      return std::string(line.substr(sentence + std::string_view("grundy: ").size()));
    }
  }
  const auto first =
      std::ranges::find_if(lines, [](std::string_view line) { return line.find("error") != std::string_view::npos; });
  if (first != lines.end()) lines.erase(lines.begin(), first);
  if (lines.size() > max_lines) lines.resize(max_lines);
  return fmt::format("\n{}", fmt::join(lines, "\n"));
}

/// Builds `built.so` in the folder, and returns the files from elsewhere that went into it.
std::string build(const Compilation& compilation, const fs::path& folder, const detail::Budget& budget) {
  std::vector<std::string> command = compile_command(compilation);
  if (!has_compiler()) {
    throw Error(fmt::format("{} needs a C++20 compiler, but '{}' was not found; install g++ or set CXX",
                            compilation.name, command[0]));
  }
  for (const Compilation::Header& header : compilation.headers) {
    const fs::path path = folder / header.path;
    fs::create_directories(path.parent_path());
    if (!(std::ofstream(path) << header.text << std::flush)) fail_on_file("write", path);
  }
  // -MMD leaves system headers out, and these are in the name of the cache's folder already.
  command.insert(command.end(),
                 {"-isystem", folder, "-MMD", "-MT", "built", "-MF", folder / "rule", "-o", folder / "built.so"});
  const Finished compiler = run_process(command, compilation.input, budget, 0, folder);
  if (!compiler.succeeded)
    throw Error(fmt::format("{} does not compile: {}", compilation.name, digest(compiler.errors)));
  return inputs_of(contents(folder / "rule"));
}

}  // namespace

bool has_compiler() { return is_installed(compiler_words()[0]); }

std::optional<Library> cached_library(const Compilation& compilation) {
  const Cache cache(false);
  if (!cache.refusal().empty()) return std::nullopt;
  const std::uint64_t key = cache_key(compilation);
  // Where there is no compiler, the work of any will do.
  const std::string wanted =
      inputs_mark(contents(cache.entry(key) / "inputs")) + (has_compiler() ? compiler_mark() : "");
  for (const fs::path& library : libraries_in(cache.entry(key))) {
    if (!library.filename().string().starts_with(wanted) || !is_sealed(library, key)) continue;
    cache.mark_used(key);
    try {
      return Library::in_place(library, compilation.name);
    } catch (const Error&) {
      break;  // it has just been dropped, or needs a library that is gone
    }
  }
  return std::nullopt;
}

Library compile_library(const Compilation& compilation, const detail::Budget& budget,
                        const std::function<void(const std::string&)>& warn) {
  Cache cache(true);
  const bool cached = cache.refusal().empty();
  if (!cached) {
    warn(fmt::format("{}, so {} is compiled on every run; remove that folder or set XDG_CACHE_HOME", cache.refusal(),
                     compilation.name));
  }
  const ScratchFolder scratch(cached ? cache.scratch() : fs::absolute(environment("TMPDIR", "/tmp")));
  const auto started = fs::last_write_time(scratch.path());
  const std::string compiler = compiler_mark();
  const std::string inputs = build(compilation, scratch.path(), budget);
  const fs::path built = scratch.path() / "built.so";
  const Library library = Library::in_place(built, compilation.name);
  const std::string mark = inputs_mark(inputs);
  if (!cached || !is_settled(inputs, started)) return library;

  const std::uint64_t key = cache_key(compilation);
  const std::string name = mark + compiler + ".so";
  std::error_code ignored;
  for (const fs::path& old : libraries_in(cache.entry(key))) {
    if (!old.filename().string().starts_with(mark)) fs::remove(old, ignored);
  }
  // If a write fails, the seal or the name will not match.
  const std::string ending = seal(contents(built), key, name);
  std::ofstream(built, std::ios::app) << ending;
  std::ofstream(scratch.path() / "inputs") << inputs;
  cache.keep(built, key, name);
  cache.keep(scratch.path() / "inputs", key, "inputs");
  cache.trim();
  return library;
}

}  // namespace grundy::platform
