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
/// The tone table covers light up to this many times white, in `TONE_STEPS` steps of its square root.
const TONE_TOP: f32 = 16.0;
const TONE_STEPS: usize = 4096;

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

impl Samples<'_> {
    /// Fills `out` with every `step`th sample from `start`.
    fn gather(self, start: usize, step: usize, out: &mut [f32]) {
        fn copy<T>(samples: &[T], step: usize, out: &mut [f32], value: impl Fn(&T) -> f32) {
            // A step that is known to be 1 lets the compiler vectorise the common case.
            if step == 1 {
                out.iter_mut().zip(samples).for_each(|(out, sample)| *out = value(sample));
            } else {
                out.iter_mut().zip(samples.iter().step_by(step)).for_each(|(out, sample)| *out = value(sample));
            }
        }
        match self {
            Samples::Bytes(bytes) => copy(&bytes[start..], step, out, |&byte| byte.into()),
            Samples::BytePairs(bytes) => {
                copy(&bytes.as_chunks().0[start..], step, out, |&pair| u16::from_le_bytes(pair).into())
            }
            Samples::Words(words) => copy(&words[start..], step, out, |&word| word.into()),
        }
    }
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
    let (cr_green, cb_green) = (cr_red * red / (1.0 - red - blue), cb_blue * blue / (1.0 - red - blue));
    let levels = |y: f32, cb: f32, cr: f32| {
        let (y, cb, cr) = ((y - black * unit) * luma_gain, cb - 128.0 * unit, cr - 128.0 * unit);
        [y + cr_red * cr, y - cr_green * cr - cb_green * cb, y + cb_blue * cb].map(|level| round(level, top))
    };

    let mut rgba = vec![0; width * height * 4];
    let [mut ys, mut cbs, mut crs, mut half] = [width, width, width, width.div_ceil(2)].map(|length| vec![0.0; length]);
    for (row, out) in rgba.chunks_exact_mut(width * 4).enumerate() {
        let [(luma, stride), chroma @ ..] = frame.planes;
        luma.gather(row * step * stride, step, &mut ys);
        for ((samples, stride), out) in chroma.into_iter().zip([&mut cbs, &mut crs]) {
            let start = row * step / frame.chroma_rows * stride;
            if step > 1 {
                samples.gather(start, step / 2, out);
            } else if row % frame.chroma_rows == 0 {
                samples.gather(start, 1, &mut half);
                out.as_chunks_mut().0.iter_mut().zip(&half).for_each(|(pair, &sample)| *pair = [sample; 2]);
            }
        }
        let pixels = out.as_chunks_mut().0.iter_mut().zip(ys.iter().zip(cbs.iter().zip(&crs)));
        let pack = |[r, g, b]: [u32; 3]| (r | g << 8 | b << 16 | 0xff << 24).to_le_bytes();
        if let Some(light) = light {
            let tones = &*TONES;
            pixels.for_each(|(out, (&y, (&cb, &cr)))| *out = pack(tone_map(levels(y, cb, cr), light, tones)));
        } else {
            pixels.for_each(|(out, (&y, (&cb, &cr)))| *out = pack(levels(y, cb, cr)));
        }
    }
    ([width as u16, height as u16], rgba)
}

/// Clamps and rounds. Adding 2^23 leaves the whole number in the low bits, and unlike `as` vectorises.
fn round(level: f32, top: f32) -> u32 {
    (level.clamp(0.0, top) + 8_388_608.0).to_bits() & 0xffff
}

fn tone_map(levels: [u32; 3], light: &[f32; 1024], tones: &[u8; TONE_STEPS]) -> [u32; 3] {
    let [r, g, b] = levels.map(|level| light[level as usize % 1024]);
    BT2020_TO_BT709.map(|row| {
        let share = (row[0] * r + row[1] * g + row[2] * b).max(0.0) / TONE_TOP;
        tones[round(share.sqrt() * TONE_STEPS as f32, TONE_STEPS as f32 - 1.0) as usize % TONE_STEPS].into()
    })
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
        let light = (step as f32 / TONE_STEPS as f32).powi(2) * TONE_TOP;
        let over = (light - KNEE).max(0.0);
        let eased = light - over + over / (1.0 + over / (1.0 - KNEE));
        (eased.powf(1.0 / 2.4) * 255.0).round() as u8
    })
});
