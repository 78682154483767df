//! Between Tiled's XML and the tree of its JSON.

use crate::formats::{Fault, decimal};
use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Map, Value};
use std::fmt::Write;

/// Deeper than any real nesting of groups.
const MAX_DEPTH: usize = 64;

/// XML's elements that JSON keeps in a list, with the list's name.
const LISTS: [(&str, &str); 9] = [
    ("tileset", "tilesets"),
    ("layer", "layers"),
    ("group", "layers"),
    ("objectgroup", "layers"),
    ("imagelayer", "layers"),
    ("tile", "tiles"),
    ("chunk", "chunks"),
    ("frame", "animation"),
    ("property", "properties"),
];

pub fn parse(bytes: &[u8]) -> Result<Value, Fault> {
    let text = std::str::from_utf8(bytes).or(Err(Fault::NotUtf8))?.trim_start_matches('\u{feff}').trim_start();
    if !text.starts_with('<') {
        return serde_json::from_str(text).map_err(Fault::damaged);
    }
    let options = ParsingOptions { allow_dtd: true, ..Default::default() };
    let mut fields = Map::new();
    gather(Document::parse_with_options(text, options).map_err(Fault::damaged)?.root_element(), &mut fields, 0)?;
    Ok(fields.into())
}

/// Adds an element's attributes and children to `fields`. Every value from XML is a string.
fn gather(node: Node, fields: &mut Map<String, Value>, depth: usize) -> Result<(), Fault> {
    if depth > MAX_DEPTH {
        return Err(Fault::damaged("it is nested too deeply"));
    }
    fields.extend(node.attributes().map(|attribute| (attribute.name().to_owned(), attribute.value().into())));
    if matches!(node.tag_name().name(), "data" | "chunk") && !node.children().any(|child| child.has_tag_name("chunk")) {
        let ids: Vec<_> = node
            .children()
            .filter(|tile| tile.has_tag_name("tile"))
            .map(|tile| tile.attribute("gid").unwrap_or("0"))
            .collect();
        fields.insert(
            "data".to_owned(),
            if ids.is_empty() { node.text().unwrap_or_default().to_owned() } else { ids.join(",") }.into(),
        );
        return Ok(());
    }
    for child in node.children().filter(Node::is_element) {
        let (tag, mut inner) = (child.tag_name().name(), Map::new());
        if matches!(tag, "data" | "properties" | "animation") {
            gather(child, fields, depth + 1)?;
        } else if tag == "image" {
            fields.insert("image".to_owned(), child.attribute("source").unwrap_or_default().into());
            fields.extend(child.attribute("trans").map(|colour| ("transparentcolor".to_owned(), colour.into())));
        } else {
            gather(child, &mut inner, depth + 1)?;
            let Some(&(_, list)) = LISTS.iter().find(|list| list.0 == tag) else {
                fields.insert(tag.to_owned(), inner.into());
                continue;
            };
            if list == "layers" {
                inner.insert("type".to_owned(), if tag == "layer" { "tilelayer" } else { tag }.into());
            }
            fields
                .entry(list)
                .or_insert(Value::Array(Vec::new()))
                .as_array_mut()
                .into_iter()
                .for_each(|list| list.push(std::mem::take(&mut inner).into()));
        }
    }
    Ok(())
}

/// Reading a field that may be a string, as from XML, or typed, as from JSON.
pub trait Fields {
    fn text(&self, key: &str) -> &str;
    fn number(&self, key: &str) -> Option<f64>;
    fn list(&self, key: &str) -> &[Value];

    fn whole(&self, key: &str) -> i32 {
        self.number(key).unwrap_or(0.0) as i32
    }
}

impl Fields for Value {
    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn number(&self, key: &str) -> Option<f64> {
        self[key].as_f64().or(self[key].as_bool().map(f64::from)).or_else(|| decimal(self.text(key)))
    }

    fn list(&self, key: &str) -> &[Value] {
        self[key].as_array().map_or(&[], |list| list)
    }
}

pub fn to_xml(map: &Value) -> String {
    let mut out = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    element(&mut out, "map", map, 0);
    out
}

fn element(out: &mut String, tag: &str, value: &Value, depth: usize) {
    let (indent, fields) = (" ".repeat(depth), value.as_object().into_iter().flatten());
    let nested = ["image", "imagewidth", "imageheight", "transparentcolor", "data", "encoding", "compression"];
    let is_attribute = |key: &str| !(nested.contains(&key) || key == "type" && matches!(tag, "map" | "layer"));
    let _ = write!(out, "{indent}<{tag}");
    for (key, field) in fields.filter(|(key, field)| is_attribute(key) && !field.is_array() && !field.is_object()) {
        let text = field
            .as_bool()
            .map(|flag| u8::from(flag).to_string())
            .or(field.as_str().map(escape))
            .unwrap_or_else(|| field.to_string());
        let _ = write!(out, " {key}=\"{text}\"");
    }
    out.push_str(">\n");
    if value["tileoffset"].is_object() {
        element(out, "tileoffset", &value["tileoffset"], depth + 1);
    }
    for (wrapper, tag) in [("properties", "property"), ("animation", "frame")]
        .into_iter()
        .filter(|(list, _)| !value.list(list).is_empty())
    {
        let _ = writeln!(out, "{indent} <{wrapper}>");
        value.list(wrapper).iter().for_each(|item| element(out, tag, item, depth + 2));
        let _ = writeln!(out, "{indent} </{wrapper}>");
    }
    if let Some(image) = value["image"].as_str() {
        let key =
            value["transparentcolor"].as_str().map(|colour| format!(" trans=\"{}\"", &colour[1..])).unwrap_or_default();
        let _ = writeln!(
            out,
            "{indent} <image source=\"{}\"{key} width=\"{}\" height=\"{}\"/>",
            escape(image),
            value["imagewidth"],
            value["imageheight"]
        );
    }
    if let Some(data) = value["data"].as_str() {
        let _ = writeln!(out, "{indent} <data encoding=\"base64\" compression=\"zlib\">{data}</data>");
    }
    for (tag, list) in [("tileset", "tilesets"), ("tile", "tiles"), ("layer", "layers")] {
        value.list(list).iter().for_each(|item| element(out, tag, item, depth + 1));
    }
    let _ = writeln!(out, "{indent}</{tag}>");
}

fn escape(text: &str) -> String {
    let letter = |c: char| {
        if "&<>\"\n\t".contains(c) {
            format!("&#{};", c as u32)
        } else if c.is_control() {
            String::new()
        } else {
            c.into()
        }
    };
    text.chars().map(letter).collect()
}
