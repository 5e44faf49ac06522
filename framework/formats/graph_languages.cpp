// DOT and GraphML, which libraries parse. Boost.Graph's own reader of GraphML drops the names of the vertices, so that
// is read with the XML parser which it rests on.
#include <fmt/format.h>

#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/graphviz.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <sstream>

#include "formats/graph.hpp"

namespace grundy::formats {
namespace {

/// Boost takes only ASCII letters for a name without quotes. So any other byte goes through it as this and two digits,
/// and so does '_', lest a name hold the mark itself.
constexpr std::string_view byte_mark = "_grundy_byte_";

std::string in_ascii(std::string_view text) {
  std::string escaped;
  for (const unsigned char byte : text) {
    const bool is_plain = byte < 128 && byte != '_';
    escaped += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("{}{:02x}", byte_mark, byte);
  }
  return escaped;
}

std::string from_ascii(std::string text) {
  for (std::size_t at = 0; (at = text.find(byte_mark, at)) != std::string::npos; ++at)
    text.replace(at, byte_mark.size() + 2, boost::algorithm::unhex(text.substr(at + byte_mark.size(), 2)));
  return text;
}

/// DOT lets braces alone make a subgraph, as in `a -- {b c}`, but Boost 1.81 needs the keyword.
std::string with_subgraphs_named(std::string_view text) {
  std::string spelled;
  std::size_t statement = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    quoted = quoted != (text[at] == '"' && !text.substr(0, at).ends_with('\\'));
    if (!quoted && text[at] == '{' && !boost::algorithm::icontains(text.substr(statement, at - statement), "graph"))
      spelled += " subgraph ";
    if (!quoted &&
        (std::string_view("{};]>").find(text[at]) != std::string_view::npos || text.substr(at).starts_with("--")))
      statement = at;
    spelled += text[at];
  }
  return spelled;
}

/// Both parsers recurse. `change` says how far the text at a place opens or closes.
void require_shallow(const DataFile& file, int (*change)(std::string_view)) {
  constexpr int max_nesting = 200;
  int depth = 0;
  for (std::string_view rest = *file.text; !rest.empty(); rest.remove_prefix(1)) {
    depth = std::max(depth + change(rest), 0);
    if (depth > max_nesting) file.fail(rest, fmt::format("this nests over {} deep, which is the limit", max_nesting));
  }
}

template <class Direction>
Graph read_dot_as(const DataFile& file, Drawing::Pairs kind, bool directed) {
  boost::adjacency_list<boost::vecS, boost::vecS, Direction, std::string> parsed;
  boost::dynamic_properties properties(boost::ignore_other_properties);
  properties.property("node_id", get(boost::vertex_bundle, parsed));
  boost::read_graphviz(in_ascii(with_subgraphs_named(*file.text)), parsed, properties);
  Drawing drawing{kind};
  for (const auto vertex : boost::make_iterator_range(vertices(parsed))) {
    parsed[vertex] = from_ascii(parsed[vertex]);
    drawing.vertices.push_back(label_of(parsed[vertex]));
  }
  for (const auto edge : boost::make_iterator_range(edges(parsed)))
    drawing.pairs.push_back(
        {drawing.vertices[source(edge, parsed)], drawing.vertices[target(edge, parsed)], *file.text});
  return {file, drawing, directed};
}

using Xml = boost::property_tree::ptree;

void add_graphml(const DataFile& file, const Xml& graph, Drawing& drawing) {
  const auto label = [](const Xml& element, const char* name) {
    return label_of(element.get_child("<xmlattr>").get_child(name).data());
  };
  const bool has_arcs = graph.get("<xmlattr>.edgedefault", "") == "directed";
  for (const auto& [tag, element] : graph) {
    if (tag == "hyperedge" || element.count("graph") != 0)
      file.fail(*file.text, "hyperedges and graphs within graphs are not read");
    if (tag == "node") drawing.vertices.push_back(label(element, "id"));
    if (tag != "edge") continue;
    drawing.pairs.push_back({label(element, "source"), label(element, "target"), *file.text});
    if (!element.get("<xmlattr>.directed", has_arcs))
      drawing.pairs.push_back({label(element, "target"), label(element, "source"), *file.text});
  }
}

}  // namespace

Graph read_dot(const DataFile& file, bool directed) try {
  require_shallow(file, [](std::string_view at) { return at[0] == '{' ? 1 : -static_cast<int>(at[0] == '}'); });
  try {
    return read_dot_as<boost::undirectedS>(file, Drawing::Pairs::edges, directed);
  } catch (const boost::directed_graph_error&) {
    return read_dot_as<boost::directedS>(file, Drawing::Pairs::arcs, directed);
  }
} catch (const Error&) {
  throw;
} catch (const std::exception& error) {  // its tokenizer throws those of Boost.Regex too
  throw Error(fmt::format("{} is not valid DOT: {:.200}", file.name, from_ascii(error.what())));
}

Graph read_graphml(const DataFile& file, bool directed) try {
  require_shallow(file, [](std::string_view at) {
    if (at.starts_with("</") || at.starts_with("/>")) return -1;
    return static_cast<int>(at[0] == '<' && !at.starts_with("<!") && !at.starts_with("<?"));
  });
  Xml document;
  std::istringstream text(*file.text);
  read_xml(text, document, boost::property_tree::xml_parser::no_comments);
  const Xml& root = document.get_child("graphml");
  if (root.count("graph") != 1)
    file.fail(*file.text, fmt::format("this has {} graphs; keep one in a file", root.count("graph")));
  Drawing drawing{Drawing::Pairs::arcs};
  add_graphml(file, root.get_child("graph"), drawing);
  return {file, drawing, directed};
} catch (const boost::property_tree::ptree_error& error) {
  throw Error(fmt::format("{} is not valid GraphML: {:.200}", file.name, error.what()));
}

}  // namespace grundy::formats
