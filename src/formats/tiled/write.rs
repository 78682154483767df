//! From our map to Tiled's files.

use super::{STAMP, tree};
use crate::formats::{fingerprint, zlib};
use crate::grid::Grid;
use crate::rules::map::{Cut, Layer, Map, Piece, Shape, Tile, Tileset};
use crate::rules::ordered::gather;
use base64::Engine;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// What a baked tile stands for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamp {
    /// A built-in tile, or the index of one in the tileset that `art` names.
    pub tile: Tile,
    pub art: Option<String>,
    pub height: u8,
    pub piece: Option<Piece>,
}

impl Stamp {
    pub fn new(map: &Map, tile: Tile, height: u8) -> Stamp {
        let own = map.tileset_of(tile);
        Stamp {
            tile: own.map_or(tile, |(_, index)| tile.with_id(index)),
            art: own.map(|(set, _)| unique_name(map, set)),
            height,
            piece: None,
        }
    }
}

/// Tiled has no heights, pieces or tiles that join by themselves, so each cell that needs them
/// gets a tile that is painted just as it looks.
pub struct Baked {
    /// The map's layers and then its pieces. Ids from `tileset.first` on are baked tiles.
    pub layers: Vec<Layer>,
    pub tileset: Tileset,
    pub png: Vec<u8>,
    pub stamps: Vec<Stamp>,
}

/// The map's file, whose name is left empty, and then its images. `art` gives a tileset's PNG.
pub fn write(map: &Map, baked: &Baked, as_json: bool, mut art: impl FnMut(&str) -> Vec<u8>) -> Vec<(String, Vec<u8>)> {
    let mut files = vec![(String::new(), Vec::new())];
    // An image is named after its content, so it can only ever replace a copy of itself.
    let mut image = |bytes: Vec<u8>| {
        let name = format!("tiles-{}.png", fingerprint(&bytes));
        files.extend(files.iter().all(|file| file.0 != name).then(|| (name.clone(), bytes)));
        name
    };
    let mut tilesets: Vec<_> =
        (0..map.tilesets.len()).map(|index| own_tileset(map, index, image(art(&map.tilesets[index].art)))).collect();
    if !baked.stamps.is_empty() {
        let tile = |(id, stamp): (usize, &Stamp)| {
            let class = stamp
                .tile
                .built_in()
                .filter(|_| stamp.art.is_none())
                .map(|role| format!("{role:?}"))
                .unwrap_or_default();
            json!({ "id": id, "type": class, "properties": stamp_property(json!(stamp).to_string()) })
        };
        let mut set =
            tileset(&baked.tileset, image(baked.png.clone()), baked.stamps.iter().enumerate().map(tile).collect());
        set["properties"] = stamp_property("baked".to_owned());
        tilesets.push(set);
    }
    // Tiled counts ids from 1 with no gaps.
    let sets: Vec<_> = map.tilesets.iter().chain([&baked.tileset]).collect();
    let firsts: Vec<_> =
        sets.iter().scan(1, |next, set| Some(std::mem::replace(next, *next + set.cut.count()))).collect();
    tilesets.iter_mut().zip(&firsts).for_each(|(set, first)| set["firstgid"] = json!(first));
    let renumber = |tile: Tile| {
        sets.partition_point(|set| set.first <= tile.id())
            .checked_sub(1)
            .map_or(0, |set| tile.with_id(tile.id() - sets[set].first + firsts[set]).0)
    };
    let layers: Vec<_> =
        baked.layers.iter().enumerate().map(|(index, source)| layer(index, source, &renumber)).collect();

    let mut root = json!({
        "type": "map", "version": "1.8", "infinite": false, "nextlayerid": layers.len() + 1, "nextobjectid": 1,
        "width": map.size().x, "height": map.size().y, "tilewidth": map.cell.x, "tileheight": map.cell.y,
        "orientation": "isometric", "renderorder": "right-down",
        "properties": stamp_property(map.name.clone()), "tilesets": tilesets, "layers": layers,
    });
    match map.shape {
        Shape::Isometric => {}
        Shape::Orthogonal { backward: [left, up] } => {
            root["orientation"] = json!("orthogonal");
            root["renderorder"] =
                json!(format!("{}-{}", if left { "left" } else { "right" }, if up { "up" } else { "down" }));
        }
        Shape::Staggered { columns, even, side } => {
            root["orientation"] = json!(if side.is_some() { "hexagonal" } else { "staggered" });
            root["staggeraxis"] = json!(if columns { "x" } else { "y" });
            root["staggerindex"] = json!(if even { "even" } else { "odd" });
            root["hexsidelength"] = json!(side.unwrap_or(0));
        }
    }
    files[0].1 = if as_json { format!("{root:#}\n") } else { tree::to_xml(&root) }.into_bytes();
    files
}

fn stamp_property(value: String) -> Value {
    json!([{ "name": STAMP, "type": "string", "value": value }])
}

/// A stamp finds its tileset by name, so no two may share one.
fn unique_name(map: &Map, index: usize) -> String {
    let name = &map.tilesets[index].name;
    if map.tilesets[..index].iter().any(|earlier| earlier.name == *name) {
        format!("{name} ({index})")
    } else {
        name.clone()
    }
}

fn own_tileset(map: &Map, index: usize, image: String) -> Value {
    let set = Tileset { name: unique_name(map, index), ..map.tilesets[index].clone() };
    let ids = set.first..set.first + set.cut.count();
    let described: std::collections::BTreeSet<_> = gather(
        map.roles.range(ids.clone()).map(|(id, _)| id).chain(map.animations.range(ids.clone()).map(|(id, _)| id)),
    );
    let tile = |id: &u32| {
        let mut tile = json!({ "id": id - set.first, "type": map.roles.get(id).map(|role| format!("{role:?}")).unwrap_or_default() });
        if let Some(frames) = map.animations.get(id).filter(|frames| frames.iter().all(|frame| ids.contains(&frame.0)))
        {
            tile["animation"] =
                frames.iter().map(|(id, duration)| json!({ "tileid": id - set.first, "duration": duration })).collect();
        }
        tile
    };
    tileset(&set, image, described.into_iter().map(tile).collect())
}

fn tileset(set: &Tileset, image: String, tiles: Vec<Value>) -> Value {
    let Cut { sheet, tile, margin, spacing, key } = set.cut;
    let mut value = json!({
        "name": set.name, "image": image, "imagewidth": sheet.x, "imageheight": sheet.y,
        "tilewidth": tile.x, "tileheight": tile.y, "margin": margin, "spacing": spacing,
        "tilecount": set.cut.count(), "columns": set.cut.grid().x,
        "tileoffset": { "x": set.offset.x, "y": set.offset.y }, "tiles": tiles,
    });
    if let Some([r, g, b]) = key {
        value["transparentcolor"] = json!(format!("#{r:02x}{g:02x}{b:02x}"));
    }
    if set.fit {
        (value["tilerendersize"], value["fillmode"]) = (json!("grid"), json!("preserve-aspect-fit"));
    }
    value
}

fn layer(index: usize, layer: &Layer, renumber: &dyn Fn(Tile) -> u32) -> Value {
    let [r, g, b] = [0, 1, 2].map(|part| (layer.tint[part] * 255.0).round() as u8);
    let mut value = json!({
        "type": "tilelayer", "id": index + 1, "name": layer.name, "visible": layer.visible, "opacity": layer.tint[3],
        "x": 0, "y": 0, "width": layer.tiles.size().x, "height": layer.tiles.size().y,
        "offsetx": layer.offset[0], "offsety": layer.offset[1],
        "encoding": "base64", "compression": "zlib", "data": pack(&layer.tiles, renumber),
    });
    if [r, g, b] != [255; 3] {
        value["tintcolor"] = json!(format!("#{r:02x}{g:02x}{b:02x}"));
    }
    value
}

fn pack(tiles: &Grid<Tile>, renumber: &dyn Fn(Tile) -> u32) -> String {
    let bytes: Vec<_> = tiles.cells().iter().flat_map(|&tile| renumber(tile).to_le_bytes()).collect();
    base64::prelude::BASE64_STANDARD.encode(zlib(&bytes))
}
