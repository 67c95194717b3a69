//! The parts of a Word file around its text: styles, numbering, links and pictures, in a ZIP.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::report::escape::xml;

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const STYLES: &str = include_str!("word_styles.xml");

/// The indent of one level, in twentieths of a point.
pub(super) const INDENT: usize = 400;

#[derive(Default)]
pub(super) struct Package {
    /// The kind of each relationship, and the XML attributes that name its target.
    relationships: Vec<(&'static str, String)>,
    pictures: Vec<Vec<u8>>,
    /// Each list's depth, and its first number if it has numbers.
    lists: Vec<(usize, Option<u64>)>,
}

impl Package {
    fn relate(&mut self, kind: &'static str, target: String) -> String {
        self.relationships.push((kind, target));
        format!("rId{}", self.relationships.len())
    }

    pub(super) fn link(&mut self, target: &str) -> String {
        self.relate(
            "hyperlink",
            format!("Target=\"{}\" TargetMode=\"External\"", xml(&target.replace(' ', "%20"))),
        )
    }

    /// Adds a picture, and gives its number and the id of its relationship.
    pub(super) fn picture(&mut self, png: Vec<u8>) -> (usize, String) {
        self.pictures.push(png);
        let number = self.pictures.len();
        (number, self.relate("image", format!("Target=\"media/image{number}.png\"")))
    }

    /// Adds a list, and gives the id by which its items refer to it.
    pub(super) fn list(&mut self, depth: usize, first: Option<u64>) -> usize {
        self.lists.push((depth, first));
        self.lists.len()
    }

    fn numbering(&self) -> String {
        let definition = |(&(depth, first), id): (&(usize, Option<u64>), usize)| {
            let (format, text) =
                if first.is_some() { ("decimal", "%1.") } else { ("bullet", "•") };
            format!(
                "<w:abstractNum w:abstractNumId=\"{id}\"><w:lvl w:ilvl=\"0\"><w:start w:val=\"{}\"/>\
                 <w:numFmt w:val=\"{format}\"/><w:lvlText w:val=\"{text}\"/><w:lvlJc w:val=\"left\"/>\
                 <w:pPr><w:ind w:left=\"{}\" w:hanging=\"{INDENT}\"/></w:pPr></w:lvl></w:abstractNum>",
                first.unwrap_or(1),
                depth * INDENT
            )
        };
        let instance =
            |id| format!("<w:num w:numId=\"{id}\"><w:abstractNumId w:val=\"{id}\"/></w:num>");
        let definitions = self.lists.iter().zip(1..).map(definition);
        definitions.chain((1..=self.lists.len()).map(instance)).collect()
    }

    /// Gives the finished Word file. The same body always gives the same bytes.
    pub(super) fn zip(mut self, body: &str) -> Vec<u8> {
        self.relate("styles", "Target=\"styles.xml\"".to_owned());
        self.relate("numbering", "Target=\"numbering.xml\"".to_owned());
        self.relate("settings", "Target=\"settings.xml\"".to_owned());
        // Without this setting, Word opens the file in compatibility mode.
        let settings = "<w:compat><w:compatSetting w:name=\"compatibilityMode\" \
                        w:uri=\"http://schemas.microsoft.com/office/word\" w:val=\"15\"/></w:compat>";
        let main = [("officeDocument", "Target=\"word/document.xml\"".to_owned())];
        let texts = [
            ("[Content_Types].xml", content_types()),
            ("_rels/.rels", relationships(&main)),
            ("word/_rels/document.xml.rels", relationships(&self.relationships)),
            ("word/document.xml", part("document", &format!("<w:body>{body}</w:body>"))),
            ("word/styles.xml", part("styles", STYLES)),
            ("word/numbering.xml", part("numbering", &self.numbering())),
            ("word/settings.xml", part("settings", settings)),
        ];
        let texts = texts
            .map(|(name, text)| (name.to_owned(), format!("{DECLARATION}{text}").into_bytes()));
        let pictures = (1..).map(|n| format!("word/media/image{n}.png")).zip(self.pictures);
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in texts.into_iter().chain(pictures) {
            zip.start_file(name, SimpleFileOptions::DEFAULT).expect("the names differ");
            zip.write_all(&bytes).expect("memory can be written");
        }
        zip.finish().expect("memory can be written").into_inner()
    }
}

fn part(root: &str, content: &str) -> String {
    format!(
        "<w:{root} xmlns:w=\"{SCHEMAS}/wordprocessingml/2006/main\" \
         xmlns:r=\"{SCHEMAS}/officeDocument/2006/relationships\" \
         xmlns:wp=\"{SCHEMAS}/drawingml/2006/wordprocessingDrawing\" \
         xmlns:a=\"{SCHEMAS}/drawingml/2006/main\" xmlns:pic=\"{SCHEMAS}/drawingml/2006/picture\">\
         {content}</w:{root}>"
    )
}

fn relationships(all: &[(&str, String)]) -> String {
    let one = |((kind, target), id): (&(&str, String), usize)| {
        format!(
            "<Relationship Id=\"rId{id}\" Type=\"{SCHEMAS}/officeDocument/2006/relationships/{kind}\" {target}/>"
        )
    };
    let all: String = all.iter().zip(1..).map(one).collect();
    format!("<Relationships xmlns=\"{SCHEMAS}/package/2006/relationships\">{all}</Relationships>")
}

fn content_types() -> String {
    let kind = "application/vnd.openxmlformats";
    let parts = [
        ("document", "document.main"),
        ("styles", "styles"),
        ("numbering", "numbering"),
        ("settings", "settings"),
    ];
    let overrides = parts.map(|(name, own)| {
        format!("<Override PartName=\"/word/{name}.xml\" ContentType=\"{kind}-officedocument.wordprocessingml.{own}+xml\"/>")
    });
    format!(
        "<Types xmlns=\"{SCHEMAS}/package/2006/content-types\">\
         <Default Extension=\"rels\" ContentType=\"{kind}-package.relationships+xml\"/>\
         <Default Extension=\"xml\" ContentType=\"application/xml\"/>\
         <Default Extension=\"png\" ContentType=\"image/png\"/>{}</Types>",
        overrides.concat()
    )
}
