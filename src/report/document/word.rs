//! Writes a document as a Word file. Lengths are in twentieths of a point, and font sizes in half
//! points.

use super::blocks::{Block, Line, Span, plain};
use super::model::Document;
use super::package::{INDENT, Package};
use crate::report::escape::xml;
use crate::report::picture::{Picture, width_of};

/// A Letter page with margins of an inch, whose text also fits A4.
const PAGE: &str = "<w:sectPr><w:pgSz w:w=\"12240\" w:h=\"15840\"/><w:pgMar w:top=\"1440\" w:right=\"1440\" \
                    w:bottom=\"1440\" w:left=\"1440\" w:header=\"720\" w:footer=\"720\" w:gutter=\"0\"/></w:sectPr>";
const TEXT_AREA: [f64; 2] = [9360.0, 12_200.0];
const CELL_PADDING: f64 = 90.0;
const PER_PIXEL: f64 = 13.0;
const EMU: f64 = 635.0;
/// Word allows no more in one table.
const MAX_COLUMNS: usize = 63;

impl Document {
    pub(crate) fn to_docx(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.blocks(&self.blocks(), 0);
        writer.package.zip(&(writer.body + PAGE))
    }
}

#[derive(Default)]
struct Writer {
    package: Package,
    body: String,
    /// The list whose bullet or number the next paragraph gets.
    item_of: Option<usize>,
}

impl Writer {
    fn blocks(&mut self, blocks: &[Block], depth: usize) {
        for block in blocks {
            match block {
                Block::Heading(level, line) => {
                    self.paragraph(&format!("Heading{level}"), line, depth)
                }
                Block::Paragraph(line) => {
                    self.paragraph(if depth > 0 { "ListParagraph" } else { "Normal" }, line, depth)
                }
                Block::Verbatim(text) => self.paragraph(
                    "Verbatim",
                    &[Span { text: text.clone(), ..Span::default() }],
                    depth,
                ),
                Block::Quote(inner) => self.blocks(inner, depth + 1),
                Block::List(first, items) => {
                    let list = self.package.list(depth + 1, *first);
                    for item in items {
                        self.item_of = Some(list);
                        self.blocks(item, depth + 1);
                    }
                    self.item_of = None;
                }
                Block::Table(rows, sides) => self.table(rows, sides),
                Block::Picture(picture) => self.picture(picture),
                Block::Rule => {
                    self.body +=
                        &format!("<w:p><w:pPr><w:pBdr>{}</w:pBdr></w:pPr></w:p>", border("bottom"))
                }
            }
        }
    }

    fn paragraph(&mut self, style: &str, line: &[Span], depth: usize) {
        let placing = match self.item_of.take() {
            Some(list) => {
                format!("<w:numPr><w:ilvl w:val=\"0\"/><w:numId w:val=\"{list}\"/></w:numPr>")
            }
            None if depth > 0 => format!("<w:ind w:left=\"{}\"/>", depth * INDENT),
            // A paragraph that ends with a colon stays on the same page as what it introduces.
            None if plain(line).ends_with(':') => "<w:keepNext/>".to_owned(),
            None => String::new(),
        };
        let runs = self.runs(line, false, None);
        self.body +=
            &format!("<w:p><w:pPr><w:pStyle w:val=\"{style}\"/>{placing}</w:pPr>{runs}</w:p>");
    }

    fn runs(&mut self, line: &[Span], is_bold: bool, size: Option<f64>) -> String {
        let mut runs = String::new();
        for span in line {
            let style = span.link.as_ref().map(|_| "Hyperlink").or(span.is_code.then_some("Code"));
            let mut looks: String =
                style.iter().map(|name| format!("<w:rStyle w:val=\"{name}\"/>")).collect();
            looks.extend((is_bold || span.is_bold).then_some("<w:b/>"));
            looks.extend(span.is_italic.then_some("<w:i/>"));
            looks.extend(size.map(|size| format!("<w:sz w:val=\"{size}\"/>")));
            let open = "<w:t xml:space=\"preserve\">";
            let text = xml(&span.text).replace('\n', &format!("</w:t><w:br/>{open}"));
            let text = text.replace('\t', &format!("</w:t><w:tab/>{open}"));
            let run = format!("<w:r><w:rPr>{looks}</w:rPr>{open}{text}</w:t></w:r>");
            runs += &match &span.link {
                Some(target) => format!(
                    "<w:hyperlink r:id=\"{}\">{run}</w:hyperlink>",
                    self.package.link(target)
                ),
                None => run,
            };
        }
        runs
    }

    fn table(&mut self, rows: &[Vec<Line>], sides: &[bool]) {
        // A wider table goes on in others below it, each of which repeats the first column.
        if sides.len() > MAX_COLUMNS {
            for start in (1..sides.len()).step_by(MAX_COLUMNS - 1) {
                let kept =
                    || std::iter::once(0).chain(start..sides.len().min(start + MAX_COLUMNS - 1));
                let part = |cells: &Vec<Line>| {
                    kept().map(|at| cells.get(at).cloned().unwrap_or_default()).collect()
                };
                self.table(
                    &rows.iter().map(part).collect::<Vec<_>>(),
                    &kept().map(|at| sides[at]).collect::<Vec<_>>(),
                );
            }
            return;
        }
        let (size, widths) = fitted(rows);
        let grid: String =
            widths.iter().map(|width| format!("<w:gridCol w:w=\"{width}\"/>")).collect();
        let padding = ["left", "right"]
            .map(|side| format!("<w:{side} w:w=\"{CELL_PADDING}\" w:type=\"dxa\"/>"));
        self.body += &format!(
            "<w:tbl><w:tblPr><w:tblW w:w=\"{}\" w:type=\"dxa\"/><w:tblBorders>{}</w:tblBorders>\
             <w:tblLayout w:type=\"fixed\"/><w:tblCellMar>{}</w:tblCellMar></w:tblPr><w:tblGrid>{grid}</w:tblGrid>",
            widths.iter().sum::<f64>(),
            ["top", "bottom", "insideH"].map(border).concat(),
            padding.concat()
        );
        for (n, cells) in rows.iter().enumerate() {
            let (repeat, shade) = match n {
                0 => (
                    "<w:tblHeader/>",
                    "<w:shd w:val=\"clear\" w:color=\"auto\" w:fill=\"EEF1F4\"/>",
                ),
                _ => ("", ""),
            };
            // A short table stays on one page.
            let keep = if rows.len() <= 15 && n + 1 < rows.len() { "<w:keepNext/>" } else { "" };
            self.body += &format!("<w:tr><w:trPr><w:cantSplit/>{repeat}</w:trPr>");
            for ((cell, width), &is_right) in cells.iter().zip(&widths).zip(sides) {
                let (runs, side) = (
                    self.runs(&foldable(cell, n == 0), n == 0, Some(size)),
                    if is_right { "right" } else { "left" },
                );
                self.body += &format!(
                    "<w:tc><w:tcPr><w:tcW w:w=\"{width}\" w:type=\"dxa\"/>{shade}</w:tcPr><w:p><w:pPr>\
                     <w:pStyle w:val=\"TableText\"/>{keep}<w:jc w:val=\"{side}\"/></w:pPr>{runs}</w:p></w:tc>"
                );
            }
            self.body += "</w:tr>";
        }
        // An empty paragraph follows, because Word would join two adjacent tables into one.
        self.body += "</w:tbl><w:p><w:pPr><w:spacing w:after=\"0\" w:line=\"160\" w:lineRule=\"exact\"/></w:pPr></w:p>";
    }

    fn picture(&mut self, picture: &Picture) {
        let scale = [0, 1]
            .map(|axis| TEXT_AREA[axis] / picture.size[axis])
            .into_iter()
            .fold(PER_PIXEL, f64::min);
        let [width, height] = picture.size.map(|side| (side * scale * EMU).round());
        let (number, relationship) = self.package.picture(picture.to_png());
        let (extent, title) = (format!("cx=\"{width}\" cy=\"{height}\""), xml(&picture.title));
        let name = format!("id=\"{number}\" name=\"Picture {number}\"");
        self.body += &format!(
            "<w:p><w:pPr><w:jc w:val=\"center\"/></w:pPr><w:r><w:drawing><wp:inline><wp:extent {extent}/>\
             <wp:docPr {name} descr=\"{title}\"/><a:graphic>\
             <a:graphicData uri=\"http://schemas.openxmlformats.org/drawingml/2006/picture\"><pic:pic>\
             <pic:nvPicPr><pic:cNvPr {name}/><pic:cNvPicPr/></pic:nvPicPr>\
             <pic:blipFill><a:blip r:embed=\"{relationship}\"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>\
             <pic:spPr><a:xfrm><a:off x=\"0\" y=\"0\"/><a:ext {extent}/></a:xfrm>\
             <a:prstGeom prst=\"rect\"><a:avLst/></a:prstGeom></pic:spPr>\
             </pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>"
        );
    }
}

fn border(side: &str) -> String {
    format!("<w:{side} w:val=\"single\" w:sz=\"4\" w:space=\"0\" w:color=\"AAB3BD\"/>")
}

const BREAK: &str = "\u{200b}";

/// A header such as `mean_steps` may break after its underscore.
fn foldable(cell: &[Span], is_header: bool) -> Line {
    let fold =
        |span: &Span| Span { text: span.text.replace('_', &format!("_{BREAK}")), ..span.clone() };
    if is_header { cell.iter().map(fold).collect() } else { cell.to_vec() }
}

/// The largest font size at which no word of a table must be broken, and the columns' widths.
fn fitted(rows: &[Vec<Line>]) -> (f64, Vec<f64>) {
    // For each column, the widths of its longest word and its longest line at font size 1.
    let mut needs: Vec<[f64; 2]> = vec![[0.0; 2]; rows[0].len()];
    for (n, cells) in rows.iter().enumerate() {
        for (cell, need) in cells.iter().zip(&mut needs) {
            let text = plain(&foldable(cell, n == 0));
            let words = text.split([' ', '\n']).flat_map(|word| word.split(BREAK));
            // Our font is about as wide as the document's is in bold.
            let widest =
                |pieces: Vec<&str>| pieces.iter().map(|p| width_of(p, 10.2)).fold(0.0, f64::max);
            *need =
                [need[0].max(widest(words.collect())), need[1].max(widest(text.lines().collect()))];
        }
    }
    let room = (TEXT_AREA[0] - 2.0 * CELL_PADDING * needs.len() as f64).max(TEXT_AREA[0] / 2.0);
    let [least, most] = [0, 1].map(|i| needs.iter().map(|need| need[i]).sum::<f64>().max(1.0));
    let size = (room / least).floor().clamp(12.0, 20.0);
    let stretch = ((room / size - least) / (most - least).max(1.0)).clamp(0.0, 1.0);
    let squeeze = (room / size / least).min(1.0);
    let width = |need: &[f64; 2]| {
        (need[0] + stretch * (need[1] - need[0])) * size * squeeze + 2.0 * CELL_PADDING
    };
    (size, needs.iter().map(|need| width(need).ceil()).collect())
}
