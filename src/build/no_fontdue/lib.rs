//! Takes the place of macroquad's TrueType rasteriser, which no feature turns off. The games draw
//! text with `kit::font`, so here every font is blank.

pub struct Font;

#[derive(Default)]
pub struct FontSettings;

#[derive(Default)]
pub struct Metrics {
    pub width: usize,
    pub height: usize,
    pub xmin: i32,
    pub ymin: i32,
    pub advance_width: f32,
    pub ascent: f32,
    pub descent: f32,
    pub new_line_size: f32,
}

impl Font {
    pub fn from_bytes(_file: &[u8], _settings: FontSettings) -> Result<Font, &'static str> {
        Ok(Font)
    }

    pub fn horizontal_line_metrics(&self, _size: f32) -> Option<Metrics> {
        Some(Metrics::default())
    }

    pub fn horizontal_kern(&self, _left: char, _right: char, _size: f32) -> Option<f32> {
        None
    }

    pub fn rasterize(&self, _letter: char, _size: f32) -> (Metrics, Vec<u8>) {
        (Metrics::default(), Vec::new())
    }
}
