//! From a Tiled map, with the tilesets and images that it names, to our map.

use super::tree::{self, Fields};
use super::{STAMP, Stamp};
use crate::formats::{Fault, fingerprint, picture, read_at_most};
use crate::grid::{Grid, Pos, pos, positions};
use crate::rules::history::Game;
use crate::rules::map::{
    Cut, Layer, MAX_HEIGHT, MAX_LAYERS, MAX_SIDE, MAX_TILE_ID, MAX_TILES, Map, Omission, Role, Shape, Tile, Tileset,
};
use crate::rules::ordered::sort_by_rank;
use base64::Engine;
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

/// A map, and the PNG files of its tilesets by their fingerprints.
pub type Imported = (Map, BTreeMap<String, Vec<u8>>);

/// Gives a file by its path from the map's folder, or nothing if it is not there.
type Fetch<'a> = &'a mut dyn FnMut(&str) -> Option<Result<Vec<u8>, Fault>>;

struct Reader<'a> {
    fetch: Fetch<'a>,
    map: Map,
    art: BTreeMap<String, Vec<u8>>,
    missing: Vec<String>,
    /// By Tiled's id: what the tiles that Builder baked stand for.
    stamps: HashMap<u32, Stamp>,
    /// By Tiled's id of each tileset's first tile: ours.
    firsts: BTreeMap<u32, u32>,
}

pub fn read(bytes: &[u8], fetch: Fetch) -> Result<Imported, Fault> {
    let root = tree::parse(bytes)?;
    let mut map = Map {
        shape: shape(&root)?,
        cell: size_of(&root, "tile"),
        layers: Vec::new(),
        ..Map::new(pos(1, 1), Role::Grass)
    };
    let mut layers = Vec::new();
    flatten(&root, &Layer::new("", Grid::new(pos(1, 1), Tile::NONE)), &mut layers, &mut map);
    let (corner, size) = extent(&root, &layers)?;
    map.heights = Rc::new(Grid::new(size, 0));
    let mut reader = Reader {
        fetch,
        map,
        art: BTreeMap::new(),
        missing: Vec::new(),
        stamps: HashMap::new(),
        firsts: BTreeMap::new(),
    };
    reader.note_extras(&root);
    let mut tilesets: Vec<_> = root.list("tilesets").iter().collect();
    sort_by_rank(&mut tilesets, |set| set.whole("firstgid").into());
    tilesets.into_iter().try_for_each(|set| reader.tileset(set))?;
    if !reader.missing.is_empty() {
        return Err(Fault::Missing(reader.missing));
    }
    layers.into_iter().try_for_each(|(source, layer)| reader.layer(source, layer, corner))?;
    let Reader { mut map, art, .. } = reader;
    if map.layers.is_empty() {
        map.layers.push(Layer::new("Ground", Grid::new(size, Tile::NONE)));
    }
    map.name = property(&root, STAMP).unwrap_or_default().to_owned();
    if map.is_sound() { Ok((map, art)) } else { Err(Fault::damaged("its sizes make no sense")) }
}

fn size_of(value: &Value, prefix: &str) -> Pos {
    pos(value.whole(&format!("{prefix}width")), value.whole(&format!("{prefix}height")))
}

fn property<'a>(value: &'a Value, name: &str) -> Option<&'a str> {
    value
        .list("properties")
        .iter()
        .find(|property| property.text("name") == name)
        .map(|property| property.text("value"))
}

/// Reads `#RRGGBB` or `#AARRGGBB`, with or without the `#`, as RGBA.
fn colour(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim_start_matches('#');
    let [a, r, g, b] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([r, g, b, if digits.len() > 6 { a } else { 255 }])
}

fn shape(root: &Value) -> Result<Shape, Fault> {
    let staggered = |side| Shape::Staggered {
        columns: root.text("staggeraxis") == "x",
        even: root.text("staggerindex") == "even",
        side,
    };
    match root.text("orientation") {
        "isometric" => Ok(Shape::Isometric),
        "orthogonal" => {
            Ok(Shape::Orthogonal { backward: ["left", "up"].map(|way| root.text("renderorder").contains(way)) })
        }
        "staggered" => Ok(staggered(None)),
        "hexagonal" => Ok(staggered(Some(root.whole("hexsidelength")))),
        other => Err(Fault::damaged(format!("unknown orientation \"{other}\""))),
    }
}

/// Lists the tile layers under `parent`, each with what its groups add to it.
fn flatten<'a>(parent: &'a Value, group: &Layer, layers: &mut Vec<(&'a Value, Layer)>, map: &mut Map) {
    for source in parent.list("layers") {
        let mut tint = colour(source.text("tintcolor")).unwrap_or([255; 4]).map(|part| f32::from(part) / 255.0);
        tint[3] *= source.number("opacity").filter(|opacity| (0.0..1.0).contains(opacity)).unwrap_or(1.0) as f32;
        let layer = Layer {
            name: source.text("name").to_owned(),
            offset: [0, 1]
                .map(|axis| group.offset[axis] + source.number(["offsetx", "offsety"][axis]).unwrap_or(0.0) as f32),
            tint: std::array::from_fn(|part| group.tint[part] * tint[part]),
            visible: group.visible && source.number("visible") != Some(0.0),
            ..group.clone()
        };
        match source.text("type") {
            "group" => {
                map.omitted.insert(Omission::Groups);
                flatten(source, &layer, layers, map);
            }
            "objectgroup" => _ = map.omitted.insert(Omission::Objects),
            "imagelayer" => _ = map.omitted.insert(Omission::ImageLayers),
            _ => layers.push((source, layer)),
        }
    }
}

/// The cell at the top left, and the size. An infinite map reaches as far as its chunks do.
fn extent(root: &Value, layers: &[(&Value, Layer)]) -> Result<(Pos, Pos), Fault> {
    let chunks = || layers.iter().flat_map(|(source, _)| source.list("chunks"));
    let span = |start: &str, length: &str| {
        let first = chunks().map(|chunk| chunk.whole(start) & !1).min();
        let end = chunks().map(|chunk| chunk.whole(start).saturating_add(chunk.whole(length))).max();
        first.zip(end).map_or((0, root.whole(length)), |(first, end)| (first, end.saturating_sub(first)))
    };
    let ((x, width), (y, height)) = (span("x", "width"), span("y", "height"));
    match width.min(height) {
        ..1 => Err(Fault::damaged("it has no size")),
        // The layer of pieces that Builder writes does not count.
        _ if width.max(height) > MAX_SIDE
            || layers.len() > MAX_LAYERS + 1
            || layers.len().saturating_sub(1) * (width * height) as usize > MAX_TILES =>
        {
            Err(Fault::MapTooLarge)
        }
        _ => Ok((pos(x, y), pos(width, height))),
    }
}

impl Reader<'_> {
    /// Notes what a part of the file has that a map does not keep.
    fn note_extras(&mut self, value: &Value) {
        let has = |keys: &[&str]| keys.iter().any(|&key| !value[key].is_null());
        let extras = [
            (value.list("properties").iter().any(|property| property.text("name") != STAMP), Omission::Properties),
            (has(&["wangsets", "terraintypes", "terrains"]), Omission::Terrains),
            (has(&["parallaxx", "parallaxy"]), Omission::Parallax),
            (has(&["backgroundcolor"]), Omission::Background),
            (value.whole("infinite") == 1, Omission::Infinity),
            (has(&["id"]) && has(&["objectgroup", "layers"]), Omission::Objects),
        ];
        self.map.omitted.extend(extras.into_iter().filter(|extra| extra.0).map(|extra| extra.1));
    }

    fn file(&mut self, path: &str) -> Result<Option<Vec<u8>>, Fault> {
        let file = (self.fetch)(path).transpose().map_err(|fault| Fault::In(path.to_owned(), fault.into()))?;
        if file.is_none() && !self.missing.iter().any(|missing| missing == path) {
            self.missing.push(path.to_owned());
        }
        Ok(file)
    }

    fn tileset(&mut self, entry: &Value) -> Result<(), Fault> {
        let (source, first_id, loaded) = (entry.text("source"), entry.whole("firstgid") as u32, &mut Value::Null);
        if !source.is_empty() {
            let Some(bytes) = self.file(source)? else { return Ok(()) };
            *loaded = tree::parse(&bytes).map_err(|fault| Fault::In(source.to_owned(), fault.into()))?;
        }
        let (set, folder) = (
            if source.is_empty() { entry } else { &*loaded },
            &source[..source.rfind(['/', '\\']).map_or(0, |at| at + 1)],
        );
        let tiles = set.list("tiles").iter().map(|tile| (Tile(tile.whole("id") as u32).id(), tile));
        if property(set, STAMP).is_some() {
            self.stamps.extend(tiles.filter_map(|(index, tile)| {
                Some((first_id.wrapping_add(index), serde_json::from_str(property(tile, STAMP)?).ok()?))
            }));
            return Ok(());
        }
        let first = self.map.next_tile_id();
        self.firsts.insert(first_id, first);
        self.note_extras(set);
        if !set.text("image").is_empty() {
            self.sheet(set, set, folder, first)?;
        }
        let mut tiles: Vec<_> = tiles.collect();
        sort_by_rank(&mut tiles, |&(index, _)| index.into());
        for (index, tile) in tiles {
            self.note_extras(tile);
            if !tile.text("image").is_empty() {
                self.map.omitted.insert(Omission::Collections);
                self.sheet(set, tile, folder, first + index)?;
            }
            let class = [tile.text("type"), tile.text("class")].concat();
            match Role::ALL.into_iter().find(|role| format!("{role:?}").eq_ignore_ascii_case(class.trim())) {
                Some(role) => _ = self.map.roles.insert(first + index, role),
                None => self.map.omitted.extend((!class.is_empty()).then_some(Omission::Properties)),
            }
            let frames = tile
                .list("animation")
                .iter()
                .map(|frame| (first + Tile(frame.whole("tileid") as u32).id(), frame.whole("duration") as u32));
            self.map
                .animations
                .extend(Some((first + index, frames.collect::<Vec<_>>())).filter(|(_, frames)| !frames.is_empty()));
        }
        Ok(())
    }

    /// Adds the image that `owner` names: a tileset's sheet, or one tile of a collection.
    fn sheet(&mut self, set: &Value, owner: &Value, folder: &str, first: u32) -> Result<(), Fault> {
        let image = owner.text("image");
        let path = if image.starts_with('/') { image.to_owned() } else { format!("{folder}{image}") };
        let Some(bytes) = self.file(&path)? else { return Ok(()) };
        let sheet = picture::measure(&bytes).map_err(|fault| Fault::In(path, fault.into()))?;
        let key = colour(owner.text("transparentcolor")).map(|[r, g, b, _]| [r, g, b]);
        let cut = if std::ptr::eq(set, owner) {
            Cut { sheet, tile: size_of(set, "tile"), margin: set.whole("margin"), spacing: set.whole("spacing"), key }
        } else {
            Cut { sheet, tile: sheet, margin: 0, spacing: 0, key }
        };
        let (offset, art) = (pos(set["tileoffset"].whole("x"), set["tileoffset"].whole("y")), fingerprint(&bytes));
        let fit = set.text("tilerendersize") == "grid";
        self.map.tilesets.push(Tileset {
            name: set.text("name").to_owned(),
            art: art.clone(),
            cut,
            first,
            offset,
            fit,
        });
        self.art.insert(art, bytes);
        if cut.is_sound() && first < MAX_TILE_ID {
            Ok(())
        } else {
            Err(Fault::damaged("a tileset's sizes make no sense"))
        }
    }

    fn layer(&mut self, source: &Value, mut layer: Layer, corner: Pos) -> Result<(), Fault> {
        self.note_extras(source);
        let (mut tiles, pieces) = (Grid::new(self.map.size(), Tile::NONE), self.map.pieces.len());
        let infinite = self.map.omitted.contains(&Omission::Infinity);
        for part in if infinite { source.list("chunks") } else { std::slice::from_ref(source) } {
            let size = size_of(part, "");
            if size.x.min(size.y) < 0 || size.x.max(size.y) > MAX_SIDE {
                return Err(Fault::MapTooLarge);
            }
            let ids = ids(source, &part["data"], (size.x * size.y) as usize)
                .map_err(|fault| Fault::In(layer.name.clone(), fault.into()))?;
            let shift = pos(part.whole("x").saturating_sub(corner.x), part.whole("y").saturating_sub(corner.y));
            for (at, id) in
                positions(size).map(|at| pos(at.x.saturating_add(shift.x), at.y.saturating_add(shift.y))).zip(ids)
            {
                if Tile(id).id() != 0 && tiles.contains(at) {
                    tiles[at] =
                        self.tile(Tile(id), at).ok_or_else(|| Fault::WrongTile(Tile(id).id(), layer.name.clone()))?;
                }
            }
        }
        if self.map.pieces.len() == pieces || tiles.cells().iter().any(|&tile| tile != Tile::NONE) {
            layer.tiles = Rc::new(tiles);
            self.map.layers.push(layer);
        }
        Ok(())
    }

    /// Our tile for one of Tiled's. A baked one also gives its cell a height or a piece.
    fn tile(&mut self, theirs: Tile, at: Pos) -> Option<Tile> {
        let tile = match self.stamps.get(&theirs.id()) {
            None => {
                let (their_first, first) = self.firsts.range(..=theirs.id()).next_back()?;
                let next = self.firsts.range(theirs.id() + 1..).next().map_or(u32::MAX, |(_, next)| *next);
                theirs.with_id(Some(first + theirs.id() - their_first).filter(|&id| id < next)?)
            }
            Some(stamp) => {
                let height = &mut Rc::make_mut(&mut self.map.heights)[at];
                *height = stamp.height.min(MAX_HEIGHT).max(*height);
                self.map.pieces.extend(stamp.piece.map(|piece| (at, piece)));
                let Some(art) = &stamp.art else { return Some(stamp.tile.built_in().map_or(Tile::NONE, Tile::from)) };
                stamp.tile.with_id(self.map.tilesets.iter().find(|set| set.name == *art)?.first + stamp.tile.id())
            }
        };
        self.map.tileset_of(tile).map(|_| tile)
    }
}

/// The `count` ids of a layer or of one of its chunks.
fn ids(layer: &Value, data: &Value, count: usize) -> Result<Vec<u32>, Fault> {
    let text = data.as_str().unwrap_or_default();
    let ids: Vec<u32> = match (data.as_array(), layer.text("encoding")) {
        (Some(list), _) => list
            .iter()
            .map(|id| u32::try_from(id.as_u64()?).ok())
            .collect::<Option<_>>()
            .ok_or(Fault::damaged("a tile id is no number"))?,
        (None, "base64") => {
            let packed = base64::prelude::BASE64_STANDARD
                .decode(text.split_ascii_whitespace().collect::<String>())
                .map_err(Fault::damaged)?;
            let bytes = match layer.text("compression") {
                "" => packed,
                "zlib" => read_at_most(flate2::read::ZlibDecoder::new(&packed[..]), 4 * count)?,
                "gzip" => read_at_most(flate2::read::GzDecoder::new(&packed[..]), 4 * count)?,
                "zstd" => {
                    let mut bytes = Vec::with_capacity(4 * count);
                    let outcome = ruzstd::decoding::FrameDecoder::new().decode_all_to_vec(&packed, &mut bytes);
                    outcome.map(|()| bytes).or(Err(Fault::damaged("bad zstd data")))?
                }
                other => return Err(Fault::damaged(format!("unknown compression \"{other}\""))),
            };
            bytes.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id)).collect()
        }
        _ => text
            .split(',')
            .map(str::trim)
            .filter(|id| !id.is_empty())
            .map(str::parse)
            .collect::<Result<_, _>>()
            .map_err(Fault::damaged)?,
    };
    if ids.len() == count { Ok(ids) } else { Err(Fault::damaged(format!("{} tiles for {count} cells", ids.len()))) }
}
