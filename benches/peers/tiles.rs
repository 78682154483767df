//! The usual way to draw a large isometric map in macroquad: each tile that is in sight. Usage: tiles SHEET

use macroquad::prelude::*;

fn configuration() -> Conf {
    Conf { window_width: 1280, window_height: 720, sample_count: 0, ..Conf::default() }
}

#[macroquad::main(configuration)]
async fn main() {
    let sheet = load_texture(&std::env::args().nth(1).expect("a sheet of 4×6 tiles")).await.expect("a picture");
    sheet.set_filter(FilterMode::Nearest);
    let tiles: Vec<u32> = (0..1024 * 1024).map(|_| rand::gen_range(0, 24)).collect();
    loop {
        clear_background(BLACK);
        for row in 0..720_usize / 16 + 4 {
            for column in 0..1280 / 64 + 1 {
                let tile = tiles[(512 + row / 2 - column) * 1024 + 512 + row.div_ceil(2) + column];
                let source = Some(Rect::new((tile % 4 * 64) as f32, (tile / 4 * 64) as f32, 64.0, 64.0));
                let (x, y) = ((column * 64 + row % 2 * 32) as f32 - 32.0, (row * 16) as f32 - 64.0);
                draw_texture_ex(&sheet, x, y, WHITE, DrawTextureParams { source, ..Default::default() });
            }
        }
        next_frame().await;
    }
}
