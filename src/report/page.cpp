#include "report/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/markup.hpp"

namespace rsa::report {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 16px/1.5 Arial, Helvetica, 'Liberation Sans', sans-serif; color: #222;
  background: #fff; max-width: 125rem; margin: 2rem auto; padding: 0 2%; overflow-wrap: anywhere }
h1 { margin-bottom: 0; font-size: 1.7rem }
h2 { margin-top: 3rem; border-bottom: 1px solid #ccc; font-size: 1.3rem; break-after: avoid }
p { max-width: 46rem }
a { color: #0072b2 }
nav { display: flex; flex-wrap: wrap; gap: .1rem 1.2rem }
figure { display: inline-block; break-inside: avoid; vertical-align: top; max-width: 100%; margin: 1rem 1rem 1rem 0 }
figcaption { width: 0; min-width: min(100%, 46rem) }
svg { max-width: 100%; height: auto }
figcaption, .note { color: #555; font-size: .9rem }
.caution { border-left: 4px solid #d55e00; padding: .4rem .8rem; background: #fdf3ec }
.table { margin: 1.5rem 0; overflow-x: auto }
summary { font-weight: bold; cursor: pointer; margin-bottom: .3rem }
table { border-collapse: collapse; font-size: .9rem; border-block: 1.5px solid #222 }
th { border-bottom: 1px solid #222; white-space: nowrap }
th, td { padding: .15rem .7rem; text-align: left; vertical-align: top }
tbody tr:nth-child(even) { background: #f5f5f5 }
td.l { min-width: 5rem }
.r { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
pre { white-space: pre-wrap; background: #f5f5f5; padding: .6rem .8rem }
@media print { nav, figcaption a { display: none } }
)";

std::string anchor(std::string_view file) {
  return fmt::format(R"(<a href="{0}">{0}</a>)", escaped(file));
}

// A table's note may be broken into lines for a terminal.
std::string note(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return fmt::format("<p class=\"note\">{}</p>\n", escaped(text));
}

std::string table_row(const SummaryTable& table, std::size_t row) {
  const std::size_t columns = table.alignment.size();
  std::string html = "<tr>";
  for (std::size_t column = 0; column < columns; ++column) {
    html += fmt::format(R"(<{0} class="{1}">{2}</{0}>)", row == 0 ? "th" : "td",
                        table.alignment[column], escaped(table.cells[row * columns + column]));
  }
  return html + "</tr>\n";
}

}  // namespace

void Page::section(std::string_view heading) {
  ++sections_;
  contents_ += fmt::format("<a href=\"#section-{}\">{}</a>\n", sections_, escaped(heading));
  body_ += fmt::format("<h2 id=\"section-{}\">{}</h2>\n", sections_, escaped(heading));
}

void Page::paragraph(std::string_view text) { body_ += element("p", text) + "\n"; }

void Page::caution(std::string_view text) {
  body_ += fmt::format("<p class=\"caution\">{}</p>\n", escaped(text));
}

void Page::code(std::string_view text) { body_ += element("pre", text) + "\n"; }

void Page::link(std::string_view file, std::string_view description) {
  body_ += fmt::format("<p>{} {}</p>\n", anchor(file), escaped(description));
}

void Page::figure(const Figure& figure, std::string_view file) {
  body_ += figure.svg.empty()
               ? note(figure.caption)
               : fmt::format("<figure>\n{}<figcaption>{} {}</figcaption>\n</figure>\n", figure.svg,
                             escaped(figure.caption), anchor(file));
}

void Page::table(const SummaryTable& table) {
  constexpr std::size_t kMostRowsShown = 30;
  constexpr std::size_t kMostRowsWritten = 5000;
  if (!table.has_rows()) return;
  const std::size_t rows = table.cells.size() / table.alignment.size() - 1;
  const std::size_t written = std::min(rows, kMostRowsWritten);
  const bool folded = rows > kMostRowsShown;
  body_ += fmt::format(
      "<details class=\"table\"{}>{}\n<table>\n<thead>{}</thead>\n<tbody>\n", folded ? "" : " open",
      element("summary", folded ? fmt::format("{} ({} rows)", table.title, rows) : table.title),
      table_row(table, 0));
  for (std::size_t row = 1; row <= written; ++row) body_ += table_row(table, row);
  body_ += "</tbody>\n</table>\n";
  if (written < rows) body_ += note(fmt::format("These are the first {} rows.", written));
  body_ += (table.note.empty() ? "" : note(table.note)) + "</details>\n";
}

std::string Page::finish(std::string_view title, std::string_view lead) const {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "{}\n<style>{}</style>\n</head>\n<body>\n{}\n{}\n<nav>\n{}</nav>\n{}</body>\n</html>\n",
      element("title", title), kStyle, element("h1", title), element("p", lead), contents_, body_);
}

}  // namespace rsa::report
