use crate::support::*;
use gridcade::formats::picture;
use gridcade::grid::positions;
use gridcade::kit::easel::Easel;
use gridcade::kit::input::{Event, Key, Pointer};
use gridcade::kit::layout::{Layout, MapArt};
use gridcade::kit::painter::paint;
use gridcade::kit::prelude::*;
use gridcade::kit::projection::Projection;
use gridcade::kit::sprites::SHEET;
use gridcade::kit::workshop;
use gridcade::rules::builder::{Brush, Edit, Region};
use gridcade::rules::check::{self, Finding};
use gridcade::rules::island::Flaw;
use gridcade::rules::map::{Cut, Map, Piece, Role, Tile};
use gridcade::rules::tactics::{Class, Side};
use image::{Rgba, RgbaImage};

const VIEW: Projection = Projection::ISOMETRIC;

pub fn current(player: &mut Player) -> Map {
    let id = player.saved::<Vec<String>>(workshop::MAPS).remove(0);
    workshop::load(&id, &mut player.stage.cx.store).unwrap().now().clone()
}

/// Where a cell of the new map is in a window of 1280×720, in which it is centred and twice as large.
fn cell(x: i32, y: i32) -> Vec2 {
    vec2(320.0, 182.0) + VIEW.place(vec2(x as f32 - 3.0, y as f32 - 3.0), 0.0)
}

fn count(map: &Map, role: Role) -> usize {
    positions(map.size()).filter(|&at| map.role(at) == role).count()
}

#[test]
fn cells_lie_as_in_tiled_and_a_sheet_holds_only_whole_tiles() {
    assert_eq!(VIEW.place(vec2(3.0, 1.0), 0.0), vec2(32.0 * 2.0, 16.0 * 4.0));
    let cut = Cut { sheet: pos(66, 66), tile: pos(32, 32), margin: 1, spacing: 0, key: None };
    assert_eq!((cut.count(), cut.corner(3), Cut { spacing: 2, ..cut }.count()), (4, pos(33, 33), 1));
    assert_eq!((Tile(2147483649).id(), Tile(2147483649).flips()), (1, [true, false, false]));
}

#[test]
fn a_map_of_any_shape_starts_centred() {
    let mut player = Player::new();
    let (area, cx) = (Rect::new(10.0, 20.0, 600.0, 300.0), &mut player.stage.cx);
    for size in [pos(7, 7), pos(3, 11)] {
        let mut easel = Easel::new(&Map::new(size, Role::Grass), cx);
        easel.update(&Input::Tick(0.0), area, cx);
        assert_eq!(easel.camera.to_screen(VIEW.place((xy(size) - 1.0) / 2.0, 0.0)), area.center());
    }
}

#[test]
fn a_click_inside_any_corner_of_a_diamond_finds_its_cell_at_every_zoom_and_height() {
    let (screen, mut map) = (Screen::new(DESKTOP, 1.0), Map::new(pos(7, 7), Role::Grass));
    for height in 0..4 {
        let mut camera = Camera::fit(VIEW.bounds(map.size()), screen.rect(), &screen, Some(2.0));
        camera.zoom_by(-4, vec2(100.0, 100.0));
        for _ in 0..10 {
            for corner in [vec2(29.0, 0.0), vec2(-29.0, 0.0), vec2(0.0, 14.0), vec2(0.0, -14.0)] {
                assert_eq!(
                    VIEW.pick(&map, camera.to_world(camera.to_screen(VIEW.top(&map, pos(3, 3)) + corner))),
                    pos(3, 3),
                    "{height}"
                );
            }
            camera.zoom_by(1, vec2(100.0, 100.0));
        }
        map.paint(&[pos(3, 3)], Brush::Raise(1), None);
    }
}

#[test]
fn a_walker_is_hidden_only_by_what_is_in_front_of_it_mid_step_too() {
    let is_hidden = |hill: Pos, walker: Vec2| {
        let mut map = Map::new(pos(5, 5), Role::Grass);
        map.paint(&[hill], Brush::Raise(4), None);
        let mut layout = Layout::new(&map, VIEW, 0.0);
        layout.cells(VIEW.bounds(map.size()));
        let hero = *layout.character(art("hero_down").frame(0), walker, 0.0);
        let chest = Rect::around(hero.dest.center(), vec2(VIEW.cell.x / 4.0, 1.0));
        layout.finish().iter().any(|sprite| sprite.depth > hero.depth && sprite.dest.overlaps(&chest))
    };
    assert!(is_hidden(pos(3, 3), vec2(2.0, 2.0)) && is_hidden(pos(2, 3), vec2(2.0, 2.0)));
    assert!(is_hidden(pos(3, 2), vec2(2.0, 2.1)) && is_hidden(pos(2, 3), vec2(2.1, 2.0)));
    assert!(
        !is_hidden(pos(1, 1), vec2(2.0, 2.0))
            && !is_hidden(pos(2, 1), vec2(2.5, 2.0))
            && !is_hidden(pos(1, 2), vec2(2.0, 2.5))
    );
}

#[test]
fn water_has_no_seam_in_an_odd_window_at_any_zoom() {
    let map = Map::new(pos(270, 270), Role::Water);
    for zoom in [0.25, 0.5, 1.0, 1.5, 2.0, 3.0] {
        let seen = Rect::around(VIEW.bounds(map.size()).center(), vec2(801.0, 601.0) / zoom);
        let (mut layout, mut image) = (Layout::new(&map, VIEW, 0.0), RgbaImage::new(801, 601));
        layout.sea = false;
        layout.cells(seen);
        paint(&mut image, seen.point(), zoom, &SHEET.image, &layout.finish());
        assert!(image.pixels().all(|pixel| pixel[3] == 255), "{zoom}");
    }
}

#[test]
fn a_drag_in_one_frame_paints_every_cell_and_is_one_undo() {
    let mut player = Player::of(Title::Builder);
    player.click(cell(0, 3));
    player.drag(Pointer::Mouse, &[cell(0, 3), cell(6, 3)]);
    assert_eq!(count(&current(&mut player), Role::Sand), 7);
    let mut player = player.relaunch(Title::Builder);
    player.letters("z");
    assert_eq!(count(&current(&mut player), Role::Sand), 1);
}

#[test]
fn a_second_finger_takes_the_stroke_back() {
    let mut player = Player::of(Title::Builder);
    player.stage.event(&Event::Down(Pointer::Finger(0), cell(2, 2)));
    player.wait(0.05);
    player.drag(Pointer::Finger(1), &[cell(4, 4)]);
    player.stage.event(&Event::Up(Pointer::Finger(0), cell(2, 2)));
    assert_eq!(current(&mut player).role(pos(2, 2)), Role::Grass);
}

#[test]
fn a_fill_sweeps_in_order_at_15_cells_a_second_and_never_for_long() {
    let mut player = Player::new();
    for (side, seconds, swept) in [(7, 1.0, 15), (200, 3.6, 40_000)] {
        let (map, cx) = (Map::new(pos(side, side), Role::Grass), &mut player.stage.cx);
        let mut easel = Easel::new(&map, cx);
        easel.sweep(map.clone(), Region::Flood(pos(3, 3)).cells(&map, None), Brush::Tile(Role::Sand.into()), None);
        easel.update(&Input::Tick(seconds), cx.screen.rect(), cx);
        assert!(
            positions(map.size())
                .enumerate()
                .all(|(index, at)| (easel.shown.role(at) == Role::Sand) == (index < swept))
        );
    }
}

#[test]
fn shapes_selections_and_layers_are_edited_with_the_tools() {
    let mut player = Player::of(Title::Builder);
    player.letters("p");
    player.drag(Pointer::Mouse, &[cell(0, 0), cell(1, 2)]);
    player.letters("2l");
    player.drag(Pointer::Mouse, &[cell(0, 0), cell(0, 2)]);
    player.letters("r");
    player.drag(Pointer::Mouse, &[cell(0, 0), cell(1, 2)]);
    player.key(Key::Control('c'));
    player.letters("x");
    player.click(cell(4, 4));
    assert_eq!(
        [pos(0, 0), pos(1, 0), pos(4, 6), pos(5, 6)].map(|at| current(&mut player).role(at)),
        [Role::Water, Role::Sand, Role::Sand, Role::Water]
    );
    player.letters("i");
    player.click(cell(0, 0));
    player.letters("f");
    player.click(cell(3, 3));
    assert_eq!(count(&current(&mut player), Role::Grass), 0);
    [Word::Layers, Word::AddLayer].into_iter().for_each(|word| player.press(word));
    [Input::Pick(Word::MoveUp, 0), Input::Pick(Word::Show, 2)].into_iter().for_each(|input| player.send(input));
    let layers: Vec<_> = current(&mut player).layers.into_iter().map(|layer| (layer.name, layer.visible)).collect();
    assert_eq!(layers, [("Scenery".to_owned(), true), ("Ground".to_owned(), true), ("Layer 3".to_owned(), false)]);
}

#[test]
fn shrinking_a_map_under_a_piece_is_said_and_undone() {
    let mut player = Player::of(Title::Builder);
    player.send(Input::Brush(Brush::Piece(Piece::Hero)));
    player.click(cell(6, 0));
    player.press(Word::Map);
    player.send(Input::Pick(Word::Width, -1));
    player.press(Word::Resize);
    player.expect("1 piece was left outside");
    player.letters("z");
    assert_eq!(current(&mut player).pieces, [(pos(6, 0), Piece::Hero)]);
}

#[test]
fn a_name_starts_empty_after_walking_and_is_kept_exactly() {
    let mut player = Player::of(Title::Builder);
    player.letters("wasd");
    [Word::Map, Word::Name].into_iter().for_each(|word| player.press(word));
    player.letters("倉庫 섬 <b>&\"z");
    player.key(Key::Backspace);
    player.key(Key::Enter);
    assert_eq!(current(&mut player).name, "倉庫 섬 <b>&\"");
}

#[test]
fn a_map_is_checked_played_and_returned_to() {
    let mut player = Player::of(Title::Builder);
    for (brush, x) in [(Brush::Tile(Role::Goal.into()), 4), (Brush::Piece(Piece::Hero), 1)] {
        player.send(Input::Brush(brush));
        player.click(cell(x, 3));
    }
    player.press(Word::Play);
    player.send(Input::Pick(Word::Play, Title::Island as i32));
    player.expect("0 boxes, 1 goal");
    player.expect("4, 3");
    player.letters("6");
    player.click(cell(2, 3));
    player.press(Word::Play);
    player.wait_for("Can be solved in 2 moves");
    player.key(Key::Escape);
    player.stage.event(&Event::KeyDown(Key::Function(5)));
    player.arrows("rr");
    player.wait_for("Solved");
    player.press(Word::Next);
    player.click(cell(0, 0));
    assert_eq!(current(&mut player).pieces.len(), 3);
}

#[test]
fn the_check_names_the_cell_at_fault() {
    let with_armies = |rows| Map {
        pieces: vec![
            (pos(0, 0), Piece::Soldier(Side::Ally, Class::Blade)),
            (pos(2, 0), Piece::Soldier(Side::Foe, Class::Blade)),
        ],
        ..map(rows)
    };
    assert_eq!(check::battle(&with_armies(".~.")).err(), Some(Finding::SealedOff(pos(2, 0))));
    assert_eq!(check::battle(&with_armies("..^")).err(), Some(Finding::CannotStand(pos(2, 0))));
    assert_eq!(check::island(&map(".$o")).err(), Some(Finding::Level(Flaw::Heroes(0), None)));
}

pub fn sheet() -> Vec<u8> {
    picture::write(&RgbaImage::from_fn(66, 66, |x, y| {
        if x % 33 < 4 { Rgba([255, 0, 255, 255]) } else { Rgba([x as u8 * 3, y as u8 * 3, 90, 255]) }
    }))
}

#[test]
fn a_players_sheet_is_cut_given_a_role_and_outlives_its_file() {
    let mut player = Player::of(Title::Builder);
    player.open("mine.png", sheet());
    player.send(Input::Pick(Word::Margin, 1));
    player.press(Word::ColourKey);
    player.expect("Add 4 tiles");
    [Word::Add, Word::Tiles].into_iter().for_each(|word| player.press(word));
    player.send(Input::Pick(Word::Role, -1));
    player.press(Word::Back);
    player.click(vec2(320.0, 182.0));
    std::fs::remove_file(player.folder.path("mine.png")).unwrap();
    let mut player = player.relaunch(Title::Builder);
    let map = current(&mut player);
    let MapArt { image, corners } = workshop::art_of(&map, &mut player.stage.cx);
    let pixel = |x: u32| image.as_ref().unwrap()[(corners[0].unwrap().x as u32 + x, corners[0].unwrap().y as u32)][3];
    assert_eq!((map.role(pos(3, 3)), pixel(0), pixel(5)), (Role::Exit, 0, 255));
}

#[test]
fn a_large_maps_edits_survive_without_the_whole_being_saved() {
    let mut player = Player::new();
    let id = workshop::add(Map::new(pos(300, 300), Role::Grass), &mut player.stage.cx);
    let (store, edit) = (
        &mut player.stage.cx.store,
        Edit::Paint {
            region: Region::Line(pos(0, 0), pos(299, 0)),
            brush: Brush::Tile(Role::Sand.into()),
            layer: None,
        },
    );
    let (mut history, whole) = (workshop::load(&id, store).unwrap(), store.bytes(&workshop::map_key(&id)));
    history.play(&[edit]);
    workshop::save(&id, &history, false, store);
    assert_eq!(store.bytes(&workshop::map_key(&id)), whole);
    assert_eq!(count(&current(&mut player.relaunch(Title::Builder)), Role::Sand), 300);
}

#[test]
fn a_sheet_too_many_is_refused_and_changes_nothing() {
    let mut player = Player::of(Title::Builder);
    for width in [2048, 2112] {
        player.open("wide.png", picture::write(&RgbaImage::new(width, 2048)));
        player.press(Word::Add);
    }
    player.expect("must fit in 4096×3072");
    let sheets = player.stage.cx.store.storage.keys().into_iter().filter(|key| key.starts_with("art.")).count();
    assert_eq!((current(&mut player).tilesets.len(), sheets), (1, 1));
}

#[test]
fn a_cut_clears_the_selection_and_can_be_pasted() {
    let mut player = Player::of(Title::Builder);
    player.click(cell(0, 0));
    player.letters("r");
    player.drag(Pointer::Mouse, &[cell(0, 0), cell(1, 1)]);
    player.key(Key::Control('x'));
    assert_eq!(count(&current(&mut player), Role::Sand), 0);
    player.click(cell(4, 4));
    assert_eq!(current(&mut player).role(pos(4, 4)), Role::Sand);
}

#[test]
fn battles_and_courts_open_as_copies() {
    let starters = include_str!("../../assets/maps/starters.txt").matches("\n= ").count();
    let battles = gridcade::formats::chapter::campaign();
    let maps = battles.iter().map(|chapter| chapter.battle.to_map()).chain(gridcade::kit::court_view::courts());
    for (index, map) in (starters as i32..).zip(maps) {
        let (mut player, card) = (Player::new(), Input::Pick(Word::Open, index));
        player.stage.enter(vec![gridcade::scenes::Route::Maps]);
        for _ in 0..index {
            if player.stage.widgets.buttons().all(|(_, button)| button.press != card) {
                player.key(Key::Page(1));
            }
        }
        player.send(card);
        assert_eq!(current(&mut player), Map { name: gridcade::kit::fight::title(&map), ..map });
    }
}
