//! Pictures, documents and pages as the output of a notebook's cell.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::document::Document;
use super::escape::xml;
use super::picture::Picture;

pub(crate) enum Markup {
    /// Jupyter prefers the SVG, but in a notebook that is not trusted it shows only the PNG, which is in Base64.
    Picture { svg: String, png: String, width: f64 },
    /// Elements that stand inside the notebook's own page.
    Html(String),
}

/// The notebook's theme supplies the fonts and colours. A table has a shadow at its edge while more
/// columns lie beyond it.
const STYLE: &str = "\
.heurpad .table { width: auto; overflow-x: auto; --paper: var(--jp-layout-color0, #fff);
  background: linear-gradient(var(--paper), var(--paper)) right / 24px 100% no-repeat local,
    linear-gradient(to right, transparent, #8888) right / 24px 100% no-repeat; }
.heurpad table { margin-left: 0; table-layout: auto; }
.heurpad th, .heurpad td { text-align: left !important; }
.heurpad .right { text-align: right !important; }
.heurpad th, .heurpad td { overflow-wrap: normal; word-break: normal; }
.heurpad .long { overflow-wrap: anywhere; min-width: 10em; }
.heurpad img { max-width: 100%; height: auto; }";

impl Markup {
    pub(crate) fn of_picture(picture: &Picture) -> Self {
        let (svg, png) = (picture.to_svg(), STANDARD.encode(picture.to_png()));
        Self::Picture { svg, png, width: picture.size[0].ceil() }
    }

    /// Two of the classes keep MathJax from reading a user's `$...$` as a formula.
    pub(crate) fn of_document(document: &Document) -> Self {
        Self::Html(format!(
            "<div class=\"heurpad tex2jax_ignore mathjax_ignore\">\n<style>\n{STYLE}\n</style>\n{}</div>",
            document.to_html_fragment()
        ))
    }

    /// A whole page, in a frame that keeps its script and its style apart from the notebook's.
    /// Jupyter removes the frame from a notebook that is not trusted, and leaves the picture and the words in it.
    pub(crate) fn of_page(page: &str, picture: Option<&Picture>) -> Self {
        Self::Html(format!(
            "<iframe title=\"The steps of the search\" sandbox=\"allow-scripts\" srcdoc=\"{}\" \
             style=\"width: 100%; height: 44rem; box-sizing: border-box; border: 1px solid #d5dae0; resize: vertical\">\
             {}<p>Run this cell again to step through the search.</p></iframe>",
            xml(page),
            picture.map(Picture::to_img).unwrap_or_default()
        ))
    }

    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Picture { svg, png, .. } => svg.len().max(png.len()),
            Self::Html(html) => html.len(),
        }
    }
}
