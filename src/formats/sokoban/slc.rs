//! The XML form of a collection.

use super::{About, Collection, Fault, Level};
use roxmltree::{Document, Node, ParsingOptions};

pub fn read(text: &str) -> Result<Collection, Fault> {
    let options = ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = Document::parse_with_options(text.trim_start(), options).map_err(Fault::damaged)?;
    let find = |name| document.descendants().find(|node| node.has_tag_name(name));
    let text_of = |name| find(name).and_then(|node| node.text()).unwrap_or_default().trim();
    let lines = ["Description", "Email", "Url"].into_iter().flat_map(|name| text_of(name).lines());
    let about = About {
        title: one_line(text_of("Title")),
        author: find("LevelCollection").map(|node| attribute(node, "Copyright")).unwrap_or_default(),
        comments: lines.map(one_line).filter(|line| !line.is_empty()).collect(),
    };
    Ok(Collection {
        about,
        levels: document.descendants().filter(|node| node.has_tag_name("Level")).map(level).collect(),
    })
}

fn level(node: Node) -> Level {
    let rows = node.children().filter(|row| row.has_tag_name("L"));
    let rows: Vec<_> =
        rows.map(|row| row.text().filter(|text| !text.trim().is_empty()).unwrap_or("-").trim_end()).collect();
    let about = About { title: attribute(node, "Id"), author: attribute(node, "Copyright"), comments: Vec::new() };
    Level { about, board: rows.join("\n"), games: Vec::new() }
}

fn attribute(node: Node, name: &str) -> String {
    one_line(node.attribute(name).unwrap_or_default())
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
