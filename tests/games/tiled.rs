use crate::cli::run;
use crate::support::*;
use base64::Engine;
use gridcade::formats::share::{self, Shared};
use gridcade::formats::{Fault, decimal, picture, sketch, tiled};
use gridcade::kit::opening::{self, Found};
use gridcade::kit::prelude::*;
use gridcade::rules::map::{Map, Omission, Role, Tile};
use image::RgbaImage;
use std::io::Write;
use std::path::{Path, PathBuf};

fn tmx(size: &str, data: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" {size} tilewidth="32" tileheight="32">
        <tileset firstgid="1" name="t" tilewidth="32" tileheight="32" margin="1"><image source="art/t.png" trans="ff00ff"/>
        <tile id="1" class="Water"><animation><frame tileid="1" duration="100"/><frame tileid="2" duration="100"/></animation></tile></tileset>
        <group offsetx="3" opacity="0.5"><layer name="L" {size} offsetx="4">{data}</layer></group><objectgroup/></map>"#
    )
}

const SMALL: &str = r#"width="2" height="1""#;

fn read(text: &[u8]) -> Result<Map, Fault> {
    tiled::read(text, &mut |path| (path == "art/t.png").then(|| Ok(crate::builder::sheet()))).map(|(map, _)| map)
}

fn zlib(bytes: &[u8]) -> String {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    format!(
        r#"<data encoding="base64" compression="zlib">{}</data>"#,
        base64::prelude::BASE64_STANDARD.encode(packer.finish().unwrap())
    )
}

#[test]
fn every_encoding_gives_the_same_map_with_its_flips_groups_classes_and_animation() {
    let forms = [
        r#"<data encoding="csv">2147483649,&#13;2</data>"#.to_owned(),
        r#"<data><tile gid="2147483649"/><tile gid="2"/></data>"#.to_owned(),
        zlib(&[1, 0, 0, 128, 2, 0, 0, 0]),
        r#"<data encoding="base64" compression="zstd">KLUv/QRYQQAAAQAAgAIAAAAVBdiv</data>"#.to_owned(),
    ];
    for data in forms {
        let map = read(format!("\u{feff}{}", tmx(SMALL, &data).replace('\n', "\r\n")).as_bytes()).unwrap();
        let (first, second) = (map.tile(0, pos(0, 0)), map.tile(0, pos(1, 0)));
        assert_eq!(
            (map.tileset_of(first), first.flips(), map.role(pos(1, 0))),
            (Some((0, 0)), [true, false, false], Role::Water)
        );
        assert_eq!(
            (map.layers[0].offset, map.layers[0].tint[3], map.animate(second, 0.15)),
            ([7.0, 0.0], 0.5, Tile(second.0 + 1))
        );
        assert!(map.omitted.iter().eq(&[Omission::Objects, Omission::Groups]));
    }
}

#[test]
fn a_number_is_read_in_each_way_that_it_is_written() {
    for text in ["0.25", " .25 ", "+0.250", "2.5e-1", "25E-2", "0.250000000000000000001"] {
        assert_eq!(decimal(text), Some(0.25), "{text}");
    }
    assert_eq!(["-0.5", "-12", "7.", "1e+06"].map(decimal), [-0.5, -12.0, 7.0, 1e6].map(Some));
    assert_eq!(["", ".", "-", "1,5", "1.2.3", "1e", "half", "0.ééééééé"].map(decimal), [None; 8]);
}

#[test]
fn a_sheet_of_any_colour_type_and_depth_gives_the_same_pixels() {
    use png::{BitDepth::*, ColorType::*};
    // A white pixel and a black one, which is clear where the kind of file can say so.
    let kinds: [(_, _, &[u8], &[u8], u8); 8] = [
        (Grayscale, One, &[0x80], &[], 255),
        (Grayscale, Sixteen, &[255, 255, 0, 0], &[0, 0], 0),
        (GrayscaleAlpha, Eight, &[255, 255, 0, 0], &[], 0),
        (Indexed, Four, &[0x10], &[0], 0),
        (Rgb, Eight, &[255, 255, 255, 0, 0, 0], &[], 255),
        (Rgb, Eight, &[255, 255, 255, 0, 0, 0], &[0; 6], 0),
        (Rgb, Sixteen, &[[255; 6], [0; 6]].concat(), &[], 255),
        (Rgba, Sixteen, &[[255; 8], [0; 8]].concat(), &[], 0),
    ];
    for (colour, depth, row, clear, alpha) in kinds {
        let (mut file, mut info) = (Vec::new(), png::Info::with_size(2, 1));
        (info.color_type, info.bit_depth, info.trns) = (colour, depth, (!clear.is_empty()).then_some(clear.into()));
        info.palette = (colour == Indexed).then_some(vec![0, 0, 0, 255, 255, 255].into());
        png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap().write_image_data(row).unwrap();
        assert_eq!(*picture::read(&file, None).unwrap(), [255, 255, 255, 255, 0, 0, 0, alpha], "{colour:?} {depth:?}");
    }
}

#[test]
fn bad_maps_are_refused_with_their_cause() {
    let fault = |text: String| gridcade::kit::words::explain(&read(text.as_bytes()).unwrap_err());
    let csv = |ids: &str| tmx(SMALL, &format!(r#"<data encoding="csv">{ids}</data>"#));
    assert!(fault(csv("1,5")).contains("tile 5 of the layer L"));
    assert!(fault(csv("1")).contains("1 tiles for 2 cells"));
    assert!(fault(csv("1,1").replace("t.png", "gone.png")).contains("art/gone.png"));
    assert!(fault(csv("1,1")[..200].to_owned()).contains("cut short"));
    assert!(fault(tmx(SMALL, &zlib(&vec![0; 9 << 20]))).contains("more data"));
    assert!(fault(tmx(r#"width="1025" height="2""#, "")).contains("1024×1024"));
}

#[test]
fn no_damage_to_a_map_panics() {
    let xml = tmx(SMALL, r#"<data encoding="csv">2147483649,2</data>"#);
    let json = r#"{"orientation":"hexagonal","hexsidelength":6,"infinite":true,"width":2,"height":1,"tilewidth":14,"tileheight":12,"layers":[{"type":"tilelayer",
        "chunks":[{"x":-2,"y":0,"width":2,"height":1,"data":[1,2]}]}],"tilesets":[{"firstgid":1,"tilewidth":32,"tileheight":32,"tiles":[{"id":0,"image":"art/t.png"},{"id":1,"image":"art/t.png"}]}]}"#;
    for text in [&xml, json] {
        let opened = mutations(text.as_bytes(), 2500).filter_map(|bytes| read(&bytes).ok());
        assert!(opened.inspect(|map| assert!(map.is_sound())).count() > 20);
    }
}

fn open(path: &str) -> Map {
    let Ok(Found::Shared(Shared::Map(map), _)) = opening::identify(&[path.to_owned()]).1 else {
        panic!("{path} is no map")
    };
    map
}

fn hill_fort() -> (Map, String) {
    let mut map = sketch::read_all(include_str!("../../assets/maps/starters.txt")).nth(1).unwrap().peopled();
    map.name = "../倉庫 <b>&\"".to_owned();
    map.pieces.sort_by_key(|(at, _)| (at.y, at.x));
    (map.clone(), share::write(&Shared::Map(map), &Default::default()))
}

#[test]
fn heights_roles_pieces_and_names_survive_both_of_tileds_formats() {
    let ((map, code), scratch) = (hill_fort(), Scratch::new());
    for name in ["a.tmx", "a.tmj"] {
        run(&["convert", &code, &scratch.path(name)]).unwrap();
        assert_eq!(open(&scratch.path(name)), map);
    }
    assert!(run(&["convert", &scratch.path("a.tmx"), &scratch.path("a.tmx")]).unwrap_err().contains("overwritten"));
}

#[test]
fn the_window_names_what_an_export_leaves_out_and_writes_only_plain_names() {
    let mut player = Player::new();
    let files = [
        player.folder.file("t.png", crate::builder::sheet()),
        player.folder.file("m.tmx", tmx(SMALL, r#"<data encoding="csv">1,2</data>"#)),
    ];
    player.stage.open(&files[1..], None);
    player.expect("art/t.png");
    player.stage.open(&files, None);
    [Word::Map, Word::Export].into_iter().for_each(|word| player.press(word));
    player.expect("objects");
    player.send(Input::Pick(Word::Export, 1));
    player.wait(0.5);
    let names: Vec<_> = player.exported().unwrap().into_iter().map(|(name, _)| name).collect();
    assert!(names.len() == 2 && names[0] == "gridcade-m.tmx" && names[1].starts_with("tiles-"), "{names:?}");
    assert_eq!(opening::file_name("../a b;\"", "png"), "gridcade-a-b.png");
}

fn tool(name: &str, arguments: &[&str]) {
    let output = std::process::Command::new(name).args(arguments).env("QT_QPA_PLATFORM", "offscreen").output().unwrap();
    assert!(output.status.success(), "{name} {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// The share of Tiled's picture of a map that differs from ours. Ours is not cropped to the grid,
/// so they are compared where they fit best.
fn difference(map: &str, ours: &str, scratch: &Scratch) -> f32 {
    let theirs = scratch.path("theirs.png");
    tool("tmxrasterizer", &["--no-smoothing", map, &theirs]);
    let [ours, theirs]: [RgbaImage; 2] = [ours, &theirs].map(|path| image::open(path).unwrap().into_rgba8());
    let count = |shift: Pos, step: usize| {
        let differs = |&(x, y, pixel): &(u32, u32, &image::Rgba<u8>)| {
            let other = ours
                .get_pixel_checked(x.wrapping_add_signed(shift.x), y.wrapping_add_signed(shift.y))
                .map_or([0; 4], |other| other.0);
            (0..4)
                .any(|part| u32::from(pixel[part].abs_diff(other[part])) * u32::from(pixel[3].max(other[3])) > 4 * 255)
        };
        let pixels =
            (0..theirs.width() * theirs.height()).step_by(step).map(|at| (at % theirs.width(), at / theirs.width()));
        pixels.map(|(x, y)| (x, y, &theirs[(x, y)])).filter(differs).count()
    };
    // The first and the last pixel that is drawn, along each axis.
    let edges = |image: &RgbaImage| {
        let drawn = image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0).map(|(x, y, _)| [x as i32, y as i32]);
        drawn.fold([[i32::MAX, 0]; 2], |edges, at| {
            [0, 1].map(|axis| [edges[axis][0].min(at[axis]), edges[axis][1].max(at[axis])])
        })
    };
    let (our_edges, their_edges) = (edges(&ours), edges(&theirs));
    let spare = [ours.width() as i32 - theirs.width() as i32, ours.height() as i32 - theirs.height() as i32];
    let [xs, ys] = [0, 1].map(|axis| {
        let aligned = [0, 1].map(|end| our_edges[axis][end] - their_edges[axis][end]);
        Vec::from_iter((0..=spare[axis].min(256)).chain(aligned))
    });
    let shifts = xs.iter().flat_map(|&x| ys.iter().map(move |&y| pos(x, y)));
    let best = shifts.min_by_key(|&shift| count(shift, (theirs.len() / 4 / 3001) | 1)).unwrap();
    count(best, 1) as f32 / (theirs.len() / 4) as f32
}

fn maps_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { maps_under(&path) } else { vec![path] })
        .filter(|path| path.extension().is_some_and(|ending| ending == "tmx" || ending == "tmj"))
        .collect()
}

/// A copy of a map, as Tiled saves it, with only its tile layers showing.
fn only_tiles(path: &str, scratch: &Scratch) -> String {
    let copy = scratch.path("copy.tmx");
    tool("tiled", &["--export-map", "tmx", path, &copy]);
    let text = std::fs::read_to_string(&copy)
        .unwrap()
        .replace("<objectgroup ", "<ignored ")
        .replace("</objectgroup", "</ignored");
    scratch.file("copy.tmx", text.replace("<imagelayer ", "<ignored ").replace("</imagelayer", "</ignored"))
}

#[test]
#[ignore = "needs the public data and Tiled"]
fn public_maps_look_as_tiled_draws_them_and_so_do_their_exports() {
    let maps = maps_under(&public("tiled").unwrap());
    assert_eq!(maps.len(), 26);
    let mut wrong = Vec::new();
    for path in maps.iter().map(|path| path.to_str().unwrap()) {
        let scratch = Scratch::new();
        let [png, tmx, tmj] = ["ours.png", "ours.tmx", "ours.tmj"].map(|name| scratch.path(name));
        [&png, &tmx, &tmj].into_iter().for_each(|out| drop(run(&["convert", path, out]).unwrap()));
        let shares = [only_tiles(path, &scratch), tmx, tmj].map(|map| difference(&map, &png, &scratch));
        wrong.extend(shares.iter().any(|&share| share > 0.001).then(|| format!("{path}: {shares:?}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs Tiled"]
fn a_map_with_hills_is_drawn_the_same_by_tiled_and_survives_being_saved_there() {
    let ((map, code), scratch) = (hill_fort(), Scratch::new());
    let [png, tmx, saved] = ["ours.png", "ours.tmx", "saved.tmj"].map(|name| scratch.path(name));
    [&png, &tmx].into_iter().for_each(|out| drop(run(&["convert", &code, out]).unwrap()));
    let share = difference(&tmx, &png, &scratch);
    assert!(share < 0.005, "{share}");
    tool("tiled", &["--export-map", "json", &tmx, &saved]);
    assert_eq!(open(&saved), map);
}
