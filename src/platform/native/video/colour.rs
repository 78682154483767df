//! From a decoder's Y, Cb and Cr planes to RGBA.

use super::MAX_SHOWN;
use std::sync::LazyLock;

// Code points of ITU-T H.273.
const MATRIX_709: u8 = 1;
const MATRICES_601: [u8; 2] = [5, 6];
const MATRICES_2020: [u8; 2] = [9, 10];
const TRANSFER_PQ: u8 = 16;
const TRANSFER_HLG: u8 = 18;

/// The light, in nits, that HDR shows paper white at (ITU-R BT.2408).
const HDR_WHITE: f32 = 203.0;
/// Light up to this share of white is kept as it is. What is brighter is eased in below white.
const KNEE: f32 = 0.6;
const BT2020_TO_BT709: [[f32; 3]; 3] =
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]];
/// The tone table goes by the top half of a float's bits, from this much light up to 16 times white.
const DIMMEST: i32 = (1e-6_f32.to_bits() >> 16) as i32;
const TONE_STEPS: usize = (16_f32.to_bits() >> 16) as usize - DIMMEST as usize;
/// A level before it is clamped is an index below this. The top quarter stands for those under 0.
const LEVELS: usize = 8192;

/// What a stream says of its colours.
#[derive(Clone, Copy, Default)]
pub struct Colours {
    pub matrix: u8,
    pub transfer: u8,
    pub full_range: bool,
}

#[derive(Clone, Copy)]
pub enum Samples<'a> {
    Bytes(&'a [u8]),
    BytePairs(&'a [u8]),
    Words(&'a [u16]),
}

pub struct Planes<'a> {
    /// Each with its stride in samples.
    pub planes: [(Samples<'a>, usize); 3],
    pub size: [usize; 2],
    pub depth: u8,
    /// Rows of luma to one of chroma. Chroma always has half the columns.
    pub chroma_rows: usize,
}

/// Returns the size, which is halved until it fits `MAX_SHOWN`, and the pixels.
pub fn to_rgba(frame: &Planes, colours: Colours) -> ([u16; 2], Vec<u8>) {
    let step = frame.size[0].max(frame.size[1]).div_ceil(MAX_SHOWN).next_power_of_two();
    let [width, height] = frame.size.map(|side| (side / step).max(1));
    // A stream that names no matrix is taken as players take it: by its size.
    let (red, blue) = match colours.matrix {
        matrix if MATRICES_2020.contains(&matrix) => (0.2627, 0.0593),
        matrix
            if matrix == MATRIX_709 || (!MATRICES_601.contains(&matrix) && frame.size[0].min(frame.size[1]) > 576) =>
        {
            (0.2126, 0.0722)
        }
        _ => (0.299, 0.114),
    };
    let light = match colours.transfer {
        TRANSFER_PQ => Some(&*PQ_LIGHT),
        TRANSFER_HLG => Some(&*HLG_LIGHT),
        _ => None,
    };
    let top = if light.is_some() { 1023.0 } else { 255.0 };
    let unit = f32::from(1_u16 << (frame.depth - 8));
    let (black, luma_range, chroma_range) = if colours.full_range { (0.0, 255.0, 255.0) } else { (16.0, 219.0, 224.0) };
    let (luma_gain, chroma_gain) = (top / (luma_range * unit), top / (chroma_range * unit));
    let (cr_red, cb_blue) = (2.0 * (1.0 - red) * chroma_gain, 2.0 * (1.0 - blue) * chroma_gain);
    let (cr_green, cb_green) = (-cr_red * red / (1.0 - red - blue), -cb_blue * blue / (1.0 - red - blue));
    let shift = frame.depth.saturating_sub(10);
    let table = |zero: f32, gain: f32| {
        std::array::from_fn(|value| (((value << shift) as f32 - zero * unit) * gain).round() as i16)
    };
    let chroma = [cr_red, cr_green, cb_green, cb_blue].map(|gain| table(128.0, gain));
    let matrix = Matrix { luma: table(black, luma_gain), chroma, shift };
    let clamped = |level: usize| if level < LEVELS / 4 * 3 { level.min(top as usize) } else { 0 };
    let mut pixels = vec![[0; 4]; width * height];
    if let Some(light) = light {
        let (light, tones): ([f32; LEVELS], _) = (std::array::from_fn(|level| light[clamped(level)]), &*TONES);
        matrix.paint(frame, step, &mut pixels, |r, g, b| tone_map([light[r], light[g], light[b]], tones));
    } else {
        let bytes: [u8; LEVELS] = std::array::from_fn(|level| clamped(level) as u8);
        matrix.paint(frame, step, &mut pixels, |r, g, b| [bytes[r], bytes[g], bytes[b], 255]);
    }
    ([width as u16, height as u16], pixels.into_flattened())
}

/// What each sample adds to the levels. Tables serve here because a build for size uses no vector instructions.
struct Matrix {
    luma: [i16; 1024],
    /// Cr to red, Cr to green, Cb to green and Cb to blue.
    chroma: [[i16; 1024]; 4],
    /// Brings a deeper sample down to ten bits.
    shift: u8,
}

impl Matrix {
    /// Paints every `step`th sample of every `step`th row, in the `colour` of its three levels.
    fn paint(
        &self,
        frame: &Planes,
        step: usize,
        pixels: &mut [[u8; 4]],
        colour: impl Fn(usize, usize, usize) -> [u8; 4],
    ) {
        let width = (frame.size[0] / step).max(1);
        // At full size, two pixels share their chroma.
        let (sharing, mut rows) = (if step == 1 { 2 } else { 1 }, [0; 3].map(|_| vec![0; width + 1]));
        for (y, out) in pixels.chunks_exact_mut(width).enumerate() {
            let [(luma, stride), chroma @ ..] = frame.planes;
            luma.gather(y * step * stride, step, self.shift, &mut rows[0][..width]);
            for ((samples, stride), row) in chroma.into_iter().zip(&mut rows[1..]) {
                let start = y * step / frame.chroma_rows * stride;
                if step > 1 || y % frame.chroma_rows == 0 {
                    samples.gather(start, step.div_ceil(2), self.shift, &mut row[..width.div_ceil(sharing)]);
                }
            }
            let (ys, cbs, crs) = (&rows[0][..], &rows[1][..], &rows[2][..]);
            for (index, (&cb, &cr)) in cbs.iter().zip(crs).take(width.div_ceil(sharing)).enumerate() {
                let (cb, cr, x) = (usize::from(cb % 1024), usize::from(cr % 1024), index * sharing);
                let (r, g, b) =
                    (self.chroma[0][cr], self.chroma[1][cr].wrapping_add(self.chroma[2][cb]), self.chroma[3][cb]);
                let level = |luma: i16, chroma: i16| luma.wrapping_add(chroma) as usize % LEVELS;
                let (first, second) = (self.luma[usize::from(ys[x] % 1024)], self.luma[usize::from(ys[x + 1] % 1024)]);
                out[x] = colour(level(first, r), level(first, g), level(first, b));
                if sharing == 2 && x + 1 < width {
                    out[x + 1] = colour(level(second, r), level(second, g), level(second, b));
                }
            }
        }
    }
}

impl Samples<'_> {
    /// Fills `out` with every `step`th sample from `start`.
    fn gather(self, start: usize, step: usize, shift: u8, out: &mut [u16]) {
        fn copy<T>(samples: &[T], step: usize, out: &mut [u16], value: impl Fn(&T) -> u16) {
            if step == 1 {
                out.iter_mut().zip(samples).for_each(|(out, sample)| *out = value(sample));
            } else {
                out.iter_mut().zip(samples.iter().step_by(step)).for_each(|(out, sample)| *out = value(sample));
            }
        }
        match self {
            Samples::Bytes(bytes) => copy(&bytes[start..], step, out, |&byte| byte.into()),
            Samples::BytePairs(bytes) => {
                copy(&bytes.as_chunks().0[start..], step, out, |&pair| u16::from_le_bytes(pair) >> shift)
            }
            Samples::Words(words) => copy(&words[start..], step, out, |&word| word >> shift),
        }
    }
}

#[inline(always)]
fn tone_map([r, g, b]: [f32; 3], tones: &[u8; TONE_STEPS]) -> [u8; 4] {
    #[inline(always)]
    fn tone(light: f32, tones: &[u8; TONE_STEPS]) -> u8 {
        tones[((light.to_bits() as i32 >> 16) - DIMMEST).clamp(0, TONE_STEPS as i32 - 1) as usize]
    }
    let [red, green, blue] = BT2020_TO_BT709;
    let mix = |row: [f32; 3]| row[0] * r + row[1] * g + row[2] * b;
    [tone(mix(red), tones), tone(mix(green), tones), tone(mix(blue), tones), 255]
}

/// The light of each 10-bit level, as a share of white, by the curves of ITU-R BT.2100.
static PQ_LIGHT: LazyLock<[f32; 1024]> = LazyLock::new(|| {
    std::array::from_fn(|level| {
        let root = (level as f32 / 1023.0).powf(1.0 / 78.84375);
        ((root - 0.8359375).max(0.0) / (18.851563 - 18.6875 * root)).powf(1.0 / 0.15930176) * 10_000.0 / HDR_WHITE
    })
});

static HLG_LIGHT: LazyLock<[f32; 1024]> = LazyLock::new(|| {
    std::array::from_fn(|level| {
        let signal = level as f32 / 1023.0;
        let scene = if signal <= 0.5 {
            signal * signal / 3.0
        } else {
            (((signal - 0.5599107) / 0.17883277).exp() + 0.28466892) / 12.0
        };
        scene.powf(1.2) * 1000.0 / HDR_WHITE
    })
});

static TONES: LazyLock<[u8; TONE_STEPS]> = LazyLock::new(|| {
    std::array::from_fn(|step| {
        let light = f32::from_bits((step as u32 + DIMMEST as u32) << 16);
        let over = (light - KNEE).max(0.0);
        let eased = light - over + over / (1.0 + over / (1.0 - KNEE));
        (eased.powf(1.0 / 2.4) * 255.0).round() as u8
    })
});
