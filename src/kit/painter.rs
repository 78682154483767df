//! Paints placed sprites into an image, with no window: for thumbnails and PNG files.

use super::layout::{Layout, MapArt, Placed};
use super::prelude::*;
use super::projection::Projection;
use super::sprites::SHEET;
use crate::rules::map::Map;
use image::RgbaImage;
use std::rc::Rc;

/// A thumbnail shows the middle of a map that is wider than this many cells.
const THUMBNAIL_CELLS: f32 = 48.0;

/// Paints over `image`, whose top left pixel is at `corner` of the world.
pub fn paint(image: &mut RgbaImage, corner: Vec2, zoom: f32, sheet: &RgbaImage, sprites: &[Placed]) {
    let (width, size) = (image.width() as usize, vec2(image.width() as f32, image.height() as f32));
    let (pixels, texels) = (image.as_chunks_mut::<4>().0, sheet.as_chunks::<4>().0);
    let mut columns = Vec::new();
    for sprite in sprites {
        let dest = Rect::at((sprite.dest.point() - corner) * zoom, sprite.dest.size() * zoom);
        let [first, end] =
            [dest.point(), dest.point() + dest.size()].map(|edge| edge.round().clamp(Vec2::ZERO, size).as_uvec2());
        if first.y >= end.y {
            continue;
        }
        // How far into the sheet each pixel along one axis of the image reaches.
        let reach = |axis: usize, pixel: u32| {
            let along = (pixel as f32 + 0.5 - dest.point()[axis]) / dest.size()[axis];
            let from = axis ^ usize::from(sprite.flips[2]);
            let length = sprite.source.size()[from];
            let offset = (if sprite.flips[axis] { 1.0 - along } else { along } * length).clamp(0.0, length - 1.0);
            (sprite.source.point()[from] + offset) as usize * [1, sheet.width() as usize][from]
        };
        columns.clear();
        columns.extend((first.x..end.x).map(|x| reach(0, x)));
        let tint: [u8; 4] = sprite.tint.into();
        for y in first.y..end.y {
            let (row, out) = (reach(1, y), &mut pixels[y as usize * width + first.x as usize..]);
            for (pixel, column) in out.iter_mut().zip(&columns) {
                match texels.get(row + column) {
                    None | Some([.., 0]) => {}
                    Some(texel @ [.., 255]) if tint == [255; 4] => *pixel = *texel,
                    Some(texel) => {
                        *pixel = over(
                            std::array::from_fn(|i| (u32::from(texel[i]) * u32::from(tint[i]) / 255) as u8),
                            *pixel,
                        )
                    }
                }
            }
        }
    }
}

fn over(top: [u8; 4], under: [u8; 4]) -> [u8; 4] {
    let (above, below) = (u32::from(top[3]) * 255, u32::from(under[3]) * u32::from(255 - top[3]));
    let mix = |i: usize| {
        ((u32::from(top[i]) * above + u32::from(under[i]) * below + (above + below) / 2) / (above + below).max(1)) as u8
    };
    [mix(0), mix(1), mix(2), ((above + below + 127) / 255) as u8]
}

/// A picture of a map that fits in `room`, if its land does.
pub fn thumbnail(map: &Map, art: &MapArt, view: Projection, room: Vec2) -> Rc<RgbaImage> {
    let land = view.land(map);
    let area = Rect::around(land.center(), land.size().min(view.cell * THUMBNAIL_CELLS));
    let mut layout = Layout::new(map, view, 0.0);
    layout.art = Some(art);
    layout.cells(area);
    layout.pieces(area);
    // It is painted up to twice as large as it shows, so that shrinking blends the pixels.
    let fit = (room / area.size()).min_element();
    let zoom = (2.0 * fit).min(1.0 / view.grain());
    let size = (area.size() * zoom).as_uvec2().max((1, 1).into());
    let mut image = RgbaImage::from_pixel(size.x, size.y, image::Rgba(colour::SEA.into()));
    paint(&mut image, area.point(), zoom, art.image.as_deref().unwrap_or(&SHEET.image), &layout.finish());
    let size = (area.size() * fit).as_uvec2().max((1, 1).into());
    Rc::new(if fit < zoom { image::imageops::thumbnail(&image, size.x, size.y) } else { image })
}
