//! The least that a macroquad game does: a window with some colours in it.

use macroquad::prelude::*;

#[macroquad::main(configuration)]
async fn main() {
    loop {
        for (index, colour) in [RED, GREEN, BLUE, YELLOW, WHITE, GRAY].into_iter().enumerate() {
            draw_rectangle(index as f32 * 200.0, 0.0, 200.0, 720.0, colour);
        }
        next_frame().await;
    }
}

fn configuration() -> Conf {
    Conf { window_width: 1280, window_height: 720, sample_count: 0, ..Default::default() }
}
