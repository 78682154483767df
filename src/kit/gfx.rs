//! Drawing, through macroquad's immediate calls. Everything comes from one texture at a time.

use super::camera::Camera;
use super::context::Screen;
use super::layout::Placed;
use super::sprites::{SHEET, colour};
use super::{Area, font};
use crate::platform::Video;
use image::RgbaImage;
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;
use std::rc::{Rc, Weak};

// macroquad's own shader has `lowp` texture coordinates, too coarse for a large sheet on a phone.
const VERTEX_SHADER: &str = "#version 100
attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0;
varying highp vec2 uv; varying lowp vec4 tint;
uniform mat4 Model; uniform mat4 Projection;
void main() { gl_Position = Projection * Model * vec4(position, 1); tint = color0 / 255.0; uv = texcoord; }";
const FRAGMENT_SHADER: &str = "#version 100
varying highp vec2 uv; varying lowp vec4 tint;
uniform sampler2D Texture;
void main() { gl_FragColor = tint * texture2D(Texture, uv); }";
const COPY_SHADER: &str = "#version 100
varying highp vec2 uv;
uniform sampler2D Texture;
void main() { gl_FragColor = texture2D(Texture, uv); }";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

pub struct Gfx {
    pub screen: Screen,
    /// Seconds of ambient movement. It stands still while the player is away.
    pub time: f32,
    sheet: Texture2D,
    material: Material,
    opaque: Option<Material>,
    framebuffer: Option<RenderTarget>,
    /// A texture for each image that a scene still holds.
    images: Vec<(Weak<RgbaImage>, Texture2D)>,
    film: Option<Texture2D>,
}

impl Gfx {
    pub fn load(screen: Screen) -> Gfx {
        Gfx {
            screen,
            time: 0.0,
            sheet: texture_of(&SHEET.image),
            material: material(true),
            opaque: None,
            framebuffer: None,
            images: Vec::new(),
            film: None,
        }
    }

    pub fn begin_frame(&mut self, screen: Screen) {
        self.screen = screen;
        self.images.retain(|(image, _)| image.strong_count() > 0);
        gl_use_material(&self.material);
        self.draw_on_screen();
    }

    /// From here on, coordinates are the interface's pixels.
    fn draw_on_screen(&self) {
        look_at(Rect::at(Vec2::ZERO, self.screen.pixels / self.screen.scale), None, None);
    }

    /// Fills the window with a world. It is drawn into a small framebuffer that is then scaled by
    /// a whole number, so that every pixel is the same size and no seam can open.
    pub fn world(&mut self, camera: &Camera, sky: Color, draw: impl FnOnce(&mut Gfx)) {
        let Some(grain) = camera.grain.filter(|grain| grain * camera.zoom >= 2.0) else {
            clear_background(sky);
            return self.window(camera, self.screen.rect().inset(-1.0), draw);
        };
        let seen = camera.sees(self.screen.rect());
        let size = (self.screen.pixels / (grain * camera.zoom)).ceil() + 1.0;
        self.framebuffer.take_if(|framebuffer| framebuffer.texture.size() != size);
        let framebuffer = self.framebuffer.get_or_insert_with(|| {
            let framebuffer =
                render_target_ex(size.x as u32, size.y as u32, RenderTargetParams { sample_count: 0, depth: false });
            framebuffer.texture.set_filter(FilterMode::Nearest);
            framebuffer
        });
        let (texture, held) =
            (framebuffer.texture.clone(), Rect::at((seen.point() / grain).floor() * grain, size * grain));
        look_at(held, Some(framebuffer.clone()), None);
        clear_background(sky);
        draw(self);
        self.window(camera, self.screen.rect().inset(-1.0), |gfx| {
            gfx.cover(|_| blit(&texture, Rect::at(Vec2::ZERO, size), held, [false; 3], WHITE));
        });
    }

    /// Draws what hides all that is under it, untinted. Not blending spares a software renderer much of its work.
    pub fn cover(&mut self, draw: impl FnOnce(&mut Gfx)) {
        gl_use_material(self.opaque.get_or_insert_with(|| material(false)));
        draw(self);
        gl_use_material(&self.material);
    }

    /// Draws a world straight into a part of the screen.
    pub fn window(&mut self, camera: &Camera, area: Rect, draw: impl FnOnce(&mut Gfx)) {
        let scale = self.screen.scale;
        let pixels = Rect::at((area.point() * scale).round(), (area.size() * scale).round());
        let viewport =
            (pixels.x as i32, (self.screen.pixels.y - pixels.bottom()) as i32, pixels.w as i32, pixels.h as i32);
        look_at(camera.sees(Rect::at(pixels.point() / scale, pixels.size() / scale)), None, Some(viewport));
        draw(self);
        self.draw_on_screen();
    }

    /// Draws sprites that were laid out, from the built-in sheet or from a map's own.
    pub fn placed(&mut self, sheet: Option<&Rc<RgbaImage>>, sprites: &[Placed]) {
        let texture = sheet.map_or(self.sheet.clone(), |image| self.texture(image));
        for sprite in sprites {
            blit(&texture, sprite.source, sprite.dest, sprite.flips, sprite.tint);
        }
    }

    pub fn image(&mut self, image: &Rc<RgbaImage>, source: Rect, dest: Rect) {
        blit(&self.texture(image), source, dest, [false; 3], WHITE);
    }

    fn texture(&mut self, image: &Rc<RgbaImage>) -> Texture2D {
        let known = self.images.iter().find(|(other, _)| other.as_ptr() == Rc::as_ptr(image));
        known.map(|(_, texture)| texture.clone()).unwrap_or_else(|| {
            let texture = texture_of(image);
            self.images.push((Rc::downgrade(image), texture.clone()));
            texture
        })
    }

    /// The texture that holds the frame that a video is showing.
    pub fn film(&mut self, video: &Video, [width, height]: [u16; 2]) -> Texture2D {
        self.film.take_if(|film| film.size() != vec2(width.into(), height.into()));
        let blank = || Texture2D::from_rgba8(width, height, &vec![0; usize::from(width) * usize::from(height) * 4]);
        let film = self.film.get_or_insert_with(blank);
        video.upload(film);
        film.clone()
    }

    pub fn stretch(&self, source: Rect, dest: Rect, tint: Color) {
        blit(&self.sheet, source, dest, [false; 3], tint);
    }

    pub fn sprite(&self, source: Rect, corner: Vec2) {
        self.stretch(source, Rect::at(corner, source.size()), WHITE);
    }

    pub fn fill(&self, area: Rect, colour: Color) {
        self.stretch(SHEET.white, area, colour);
    }

    pub fn outline(&self, mut area: Rect, width: f32, colour: Color) {
        for edge in [area.cut_top(width), area.cut_bottom(width), area.cut_left(width), area.cut_right(width)] {
            self.fill(edge, colour);
        }
    }

    /// Stretches the middle and the edges of a sprite, and keeps its corners.
    pub fn nine_slice(&self, source: Rect, dest: Rect, tint: Color) {
        let corner = (source.w / 3.0).round();
        let part = |area: Rect, i: usize| {
            let third = |start: f32, length: f32, i: usize| {
                [(start, corner), (start + corner, length - 2.0 * corner), (start + length - corner, corner)][i]
            };
            let ((x, w), (y, h)) = (third(area.x, area.w, i % 3), third(area.y, area.h, i / 3));
            Rect::new(x, y, w, h)
        };
        (0..9).for_each(|i| self.stretch(part(source, i), part(dest, i), tint));
    }

    /// Draws one line from `pen`, which is at the top of a capital letter, `size` times as large.
    pub fn letters(&self, text: &str, mut pen: Vec2, size: f32, colour: Color) {
        for index in text.chars().map(font::index) {
            let glyph = &font::GLYPHS[index];
            let source = Rect::at(SHEET.glyphs[index], Vec2::from(glyph.size.map(|side| side as f32)));
            self.stretch(source, Rect::at(pen + Vec2::from(glyph.offset) * size, source.size() * size), colour);
            pen.x += glyph.advance * size;
        }
    }

    /// Draws one line with a shadow, half-way down `area`.
    pub fn text(&self, text: &str, area: Rect, align: Align, size: f32, colour: Color) {
        let spare = area.size() - vec2(font::width(text), font::CAPITAL) * size;
        let pen = (area.point() + spare * vec2(align as u8 as f32 / 2.0, 0.5)).floor();
        self.letters(text, pen + vec2(0.0, size), size, colour::INK.with_alpha(0.7 * colour.a));
        self.letters(text, pen, size, colour);
    }

    /// Draws a short text with an outline, which reads on any ground.
    pub fn caption(&self, text: &str, centre: Vec2, size: f32, colour: Color) {
        let pen = (centre / size - vec2(font::width(text), font::CAPITAL) / 2.0).floor() * size;
        for near in crate::grid::pos(0, 0).around() {
            self.letters(text, pen + super::xy(near) * size, size, colour::INK);
        }
        self.letters(text, pen, size, colour);
    }
}

/// `flips` mirrors left-right and top-bottom, after swapping the axes if its last is set.
pub fn blit(texture: &Texture2D, source: Rect, mut dest: Rect, [mut flip_x, mut flip_y, swap]: [bool; 3], tint: Color) {
    let mut rotation = 0.0;
    if swap {
        // A swap is a mirror and a quarter turn, which macroquad makes about the middle.
        (flip_x, flip_y, rotation) = (flip_y, !flip_x, std::f32::consts::FRAC_PI_2);
        dest = Rect::at(dest.center() - dest.size().yx() / 2.0, dest.size().yx());
    }
    let params =
        DrawTextureParams { dest_size: Some(dest.size()), source: Some(source), rotation, flip_x, flip_y, pivot: None };
    draw_texture_ex(texture, dest.x, dest.y, tint, params);
}

fn material(blends: bool) -> Material {
    let blend = |source| {
        blends.then(|| BlendState::new(Equation::Add, source, BlendFactor::OneMinusValue(BlendValue::SourceAlpha)))
    };
    // Alpha is blended apart, so that a shadow does not make the framebuffer see-through.
    let (color_blend, alpha_blend) = (blend(BlendFactor::Value(BlendValue::SourceAlpha)), blend(BlendFactor::One));
    let pipeline_params = PipelineParams { color_blend, alpha_blend, ..Default::default() };
    let shader =
        ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: if blends { FRAGMENT_SHADER } else { COPY_SHADER } };
    load_material(shader, MaterialParams { pipeline_params, ..Default::default() }).expect("the shader is valid GLSL")
}

fn texture_of(image: &RgbaImage) -> Texture2D {
    let texture = Texture2D::from_rgba8(image.width() as u16, image.height() as u16, image);
    texture.set_filter(FilterMode::Nearest);
    texture
}

fn look_at(area: Rect, render_target: Option<RenderTarget>, viewport: Option<(i32, i32, i32, i32)>) {
    set_camera(&Camera2D {
        target: area.center(),
        zoom: 2.0 / area.size(),
        render_target,
        viewport,
        ..Default::default()
    });
}
