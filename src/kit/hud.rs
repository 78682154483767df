//! The frame around every game: Pause and a title, Help, a bar of tools, and a line of advice.
//! The tools lie along the bottom of an upright screen and down the right of a wide one.

use super::font::{self, LINE};
use super::prelude::*;

/// The room that the title keeps beside a board on a wide screen.
const TITLE_WIDTH: f32 = 112.0;

fn bar(screen: &Screen) -> f32 {
    screen.button + GAP
}

/// The part of the screen that the buttons leave free, below the title.
pub fn area(screen: &Screen) -> Rect {
    let mut area = screen.rect().inset(GAP);
    area.cut_top(title_height(screen) + GAP);
    if screen.is_portrait() {
        area.cut_bottom(bar(screen) + 2.0 * GAP);
    } else {
        area.cut_left(bar(screen));
        area.cut_right(bar(screen));
    }
    area
}

/// Where a board of some shape is largest: below the title, or beside it.
pub fn board_area(screen: &Screen, shape: Vec2) -> Rect {
    let mut beside = screen.rect().inset(GAP);
    beside.cut_left(TITLE_WIDTH);
    beside.cut_right(TITLE_WIDTH);
    let zoom = |area: Rect| (area.size() / shape).min_element();
    let centred = if zoom(beside) > zoom(area(screen)) { beside } else { area(screen) };
    // A board leaves the middle only where that saves it from being shown small.
    beside.w += TITLE_WIDTH - bar(screen) - GAP;
    if zoom(centred) < 1.0 && zoom(beside) >= 1.0 { beside } else { centred }
}

/// The column under the title, beside a board on a wide screen.
pub fn margin(screen: &Screen) -> Rect {
    Rect { x: GAP, w: TITLE_WIDTH - 2.0 * GAP, ..area(screen) }
}

/// The room from the title to Help and below, once `top` has placed them.
pub fn beside_title(ui: &Ui) -> Rect {
    let plate = ui.list.iter().find(|(_, widget)| matches!(widget, Widget::Fill(_)));
    let (left, free) = (plate.map_or(0.0, |(plate, _)| plate.right()) + GAP, area(&ui.screen));
    Rect::new(left, GAP, free.right() - left, free.bottom() - GAP)
}

fn title_height(screen: &Screen) -> f32 {
    screen.button.max(2.0 * LINE + 2.0)
}

/// The top bar. `corner` is Pause in a game, and Back elsewhere.
pub fn top(ui: &mut Ui, corner: Word, title: &str, status: &str) {
    let (side, mut top) =
        (Vec2::splat(ui.screen.button), ui.screen.rect().inset(GAP).cut_top(title_height(&ui.screen)));
    ui.button(
        Rect::at(top.cut_left(side.x + GAP).point(), side),
        Button::tool(corner, if corner == Word::Pause { "pause" } else { "back" }),
    );
    if corner == Word::Pause {
        ui.button(Rect::at(top.cut_right(side.x).point(), side), Button::tool(Word::Help, "help"));
    }
    let width = (font::width(title).max(font::width(status)) + 10.0).min(top.w - GAP);
    let mut plate = Rect::new(top.x, top.y, width, if status.is_empty() { side.y } else { top.h });
    if !title.is_empty() {
        ui.add(plate, Widget::Fill(colour::INK.with_alpha(0.7)));
        plate = Rect::new(plate.x + 5.0, plate.y + 1.0, plate.w - 10.0, plate.h - 2.0);
        if !status.is_empty() {
            ui.text(plate.cut_bottom(LINE), status, Align::Left, colour::PAPER);
        }
        ui.text(plate, title, Align::Left, colour::GOLD);
    }
}

pub fn tools(ui: &mut Ui, tools: Vec<Button>) {
    let (mut room, count) = (ui.screen.rect().inset(GAP), tools.len() as f32);
    if ui.screen.is_portrait() {
        room.cut_bottom(2.0 * GAP);
        let row = room.cut_bottom(ui.screen.button);
        let width: f32 = tools.iter().map(|tool| tool.content_width() + 26.0).sum();
        ui.buttons(Rect::around(row.center(), vec2(row.w.min(width), row.h)), tools);
    } else {
        let step = bar(&ui.screen).min(((room.h - bar(&ui.screen) + GAP) / count).floor());
        let mut column = room.cut_right(ui.screen.button).cut_bottom(step * count - GAP);
        for tool in tools {
            let width = if tool.face == Face::Label { tool.content_width() + 8.0 } else { column.w };
            ui.button(Rect { h: ui.screen.button, ..column.cut_top(step).cut_right(width) }, tool);
        }
    }
}

/// Undo and Redo, which every game with a history shows first.
pub fn undo_redo<G: Game>(history: &History<G>) -> Vec<Button> {
    vec![
        Button::tool(Word::Undo, "undo").enabled(history.can_undo()),
        Button::tool(Word::Redo, "redo").enabled(history.can_redo()),
    ]
}

/// One line of advice: under the game, or beside it where there is no room below.
pub fn tip(ui: &mut Ui, text: &str) {
    let low = ui.screen.is_low();
    ui.note(if low { margin(&ui.screen) } else { area(&ui.screen) }, f32::from(!low), text, colour::PAPER);
}

/// Shows a keyboard player which way each arrow key goes on an isometric map.
pub fn compass(ui: &mut Ui) {
    if ui.device == Device::Keyboard {
        // It stands on whatever has been put in the bottom left corner of an upright screen.
        let (height, upright) = (ui.screen.rect().h, ui.screen.is_portrait());
        let below = ui.list.iter().filter(|(area, _)| upright && area.x < 44.0 && area.y > height * 0.6);
        let middle = vec2(22.0, below.fold(height, |top, (area, _)| top.min(area.y)) - 15.0);
        for dir in Dir::ALL {
            let step = xy(dir.offset());
            ui.sprite(art("keys").frame(dir as usize), middle + vec2(step.x - step.y, (step.x + step.y) * 0.7) * 10.0);
        }
    }
}

/// A bar that is filled from 0 to 1.
pub fn progress(ui: &mut Ui, area: Rect, share: f32) {
    ui.well(area);
    ui.add(Rect { w: ((area.w - 4.0) * share.clamp(0.0, 1.0)).floor(), ..area.inset(2.0) }, Widget::Fill(colour::GOLD));
}
