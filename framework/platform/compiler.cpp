// The cache has a folder for each source and command line. Its `inputs` file lists what the last compile
// read, and a library is named by the checksum of those files. So an edit changes the name, and since files
// only arrive by rename, runs at the same time cannot hurt one another.
#include "platform/compiler.hpp"

#include <fmt/ranges.h>

#include <fstream>
#include <sstream>

#include "platform/file.hpp"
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

fs::path cache_folder(const Compilation& compilation) {
  std::string all = fmt::format("{}\n{}", fmt::join(compile_command(compilation), "\n"), compilation.input);
  for (const Compilation::Header& header : compilation.headers) all += header.text;
  // The XDG specification calls a relative path invalid.
  fs::path cache = environment("XDG_CACHE_HOME");
  if (!cache.is_absolute()) cache = environment("HOME", "/nonexistent") + "/.cache";
  return cache / "grundy" / fmt::format("{:016x}", checksum(all));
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

std::string library_name(const std::string& inputs) {
  std::string all = inputs;
  for (const std::string_view path : split(inputs, '\n')) all += fmt::format("{:x} ", checksum(contents(path)));
  return fmt::format("{:016x}.so", checksum(all));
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
  const Finished compiler = run_process(command, compilation.input, budget);
  if (!compiler.succeeded)
    throw Error(fmt::format("{} does not compile: {}", compilation.name, digest(compiler.errors)));
  return inputs_of(contents(folder / "rule"));
}

}  // namespace

bool has_compiler() { return is_installed(compiler_words()[0]); }

std::optional<Library> cached_library(const Compilation& compilation) {
  const fs::path folder = cache_folder(compilation);
  const fs::path library = folder / library_name(contents(folder / "inputs"));
  std::error_code ignored;
  if (!fs::exists(library, ignored)) return std::nullopt;
  try {
    return Library(library, compilation.name);
  } catch (const Error&) {
    fs::remove(library, ignored);  // damaged, so it is built again
    return std::nullopt;
  }
}

Library compile_library(const Compilation& compilation, const detail::Budget& budget,
                        const std::function<void(const std::string&)>& warn) {
  const fs::path folder = cache_folder(compilation);
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  const bool cached = is_writable(folder);
  if (!cached) {
    warn(fmt::format("cannot write to {}, so {} is compiled on every run; set XDG_CACHE_HOME", folder.string(),
                     compilation.name));
  }
  const ScratchFolder scratch(cached ? folder : fs::path(environment("TMPDIR", "/tmp")));
  const auto started = fs::last_write_time(scratch.path());
  const std::string inputs = build(compilation, scratch.path(), budget);
  const Library library(scratch.path() / "built.so", compilation.name);
  if (const std::string name = library_name(inputs); cached && is_settled(inputs, started)) {
    for (const auto& old : fs::directory_iterator(folder)) {
      if (old.path().extension() == ".so" && old.path().filename() != name) fs::remove(old, ignored);
    }
    fs::rename(scratch.path() / "built.so", folder / name, ignored);
    replace_files({{folder / "inputs", inputs}});
  }
  return library;
}

}  // namespace grundy::platform
