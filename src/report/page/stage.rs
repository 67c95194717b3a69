//! The page around the player: its pictures, its data and its script.

use serde_json::{Value as Json, json};

use crate::report::drawings::{Map, Pieces};
use crate::report::escape::xml;
use crate::report::picture::Picture;
use crate::report::plot::Chart;

/// What the states of a search are drawn on.
pub(crate) enum Stage {
    Map(Map),
    Tiles(Pieces),
    Queens(Pieces),
    /// The states have no picture, and are shown as text. That from a user's `show` is verbatim.
    Words {
        is_verbatim: bool,
    },
}

impl Stage {
    /// The stage's SVG, with a place for the player to draw in, and its description for the player.
    fn render(&self) -> (String, Json) {
        match self {
            Self::Map(map) => {
                let [under, over] = [&map.under, &map.over].map(|layer| layer.svg_content());
                let mut whole = map.under.clone();
                whole.place(map.over.clone(), [0.0; 2]);
                let svg = whole.html_around(&format!(
                    "{under}<g id=\"marks\"></g>\n{over}<g id=\"pointer\"></g>\n"
                ));
                let pen = map.path_stroke().width;
                (
                    svg,
                    json!({ "kind": "map", "radius": map.radius, "tiled": map.is_tiled, "pen": pen }),
                )
            }
            Self::Tiles(board) | Self::Queens(board) => {
                let kind = if matches!(self, Self::Tiles(_)) { "tiles" } else { "queens" };
                let piece =
                    |piece: &Picture| format!("<g class=\"piece\">{}</g>\n", piece.svg_content());
                let content = board.board.svg_content()
                    + "<g id=\"marks\"></g>\n"
                    + board.pieces.iter().map(piece).collect::<String>().as_str();
                let about = json!({ "kind": kind, "cols": board.cols, "cell": board.cell, "rim": board.corner(0)[0] });
                (board.board.html_around(&content), about)
            }
            Self::Words { is_verbatim } => (
                "<pre id=\"words\"></pre>".to_owned(),
                json!({ "kind": "words", "isVerbatim": is_verbatim }),
            ),
        }
    }
}

/// `charts` are of a local search that ran for `iterations`; the player moves a cursor over them.
pub(crate) fn page(
    title: &str,
    remarks: &[String],
    stage: &Stage,
    charts: &[Chart],
    iterations: f64,
    mut data: Json,
) -> String {
    let svg;
    (svg, data["stage"]) = stage.render();
    let with_cursor = |chart: &Chart| {
        let (picture, [[left, right], [top, bottom]]) =
            (chart.picture(), chart.span([0.0, iterations]));
        let cursor = format!(
            "<line class=\"cursor\" data-left=\"{left}\" data-right=\"{right}\" y1=\"{top}\" y2=\"{bottom}\"/>"
        );
        picture.html_around(&(picture.svg_content() + cursor.as_str()))
    };
    format!(
        include_str!("page.html"),
        title = xml(title),
        remarks =
            remarks.iter().map(|remark| format!("<p>{}</p>", xml(remark))).collect::<String>(),
        style = concat!(include_str!("../picture/scrolling.css"), include_str!("page.css")),
        stage = svg,
        charts = charts.iter().map(with_cursor).collect::<String>(),
        // Inside a script element, only `<` can end the text or change how it is read.
        data = data.to_string().replace('<', "\\u003c"),
        player = concat!(
            include_str!("attempts.js"),
            include_str!("views.js"),
            include_str!("drawing.js"),
            include_str!("player.js")
        ),
    )
}
