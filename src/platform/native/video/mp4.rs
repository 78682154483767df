//! MP4 and MOV files in H.264 or HEVC, read a sample at a time.

use super::colour::{self, Colours, Planes, Samples};
use super::{Frame, Show, damaged};
use crate::platform::{FrameShape, VideoError};
use re_mp4::{Mp4, StsdBoxContent, Track, TrackKind};
use rust_h264::nal::{self, NalUnitType};
use rust_h264::threading::ThreadedDecoder;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

/// 4K, either way up.
const MAX_PIXELS: u64 = 4096 * 2304;
const MAX_SAMPLE_BYTES: u64 = 64 << 20;
/// More samples than any decoder holds back. After so many with no frame, the stream is broken.
const PATIENCE: usize = 100;

type Emit<'a> = &'a mut dyn FnMut(&Planes, Colours);

trait Decoder {
    /// Takes one NAL unit, and emits the frames that are then ready, in the order that they show.
    fn decode(&mut self, unit: &[u8], emit: Emit) -> Result<(), VideoError>;
    /// Comes between the last sample and the first again.
    fn rewind(&mut self) {}
}

pub fn play(file: File, show: Show) -> Result<(), VideoError> {
    let length = file.metadata().map_err(damaged)?.len();
    let mut file = BufReader::new(file);
    let mp4 = Mp4::read(Onward { file: &mut file, furthest: 0, stalls: 0 }, length).map_err(damaged)?;
    let mut tracks = mp4.tracks().values();
    let is_video = |track: &&Track| {
        track.kind == Some(TrackKind::Video) || &track.trak(&mp4).mdia.hdlr.handler_type.value == b"vide"
    };
    let track =
        tracks.find(is_video).filter(|track| !track.samples.is_empty()).ok_or_else(|| damaged("it has no video"))?;
    if track
        .samples
        .iter()
        .any(|sample| sample.offset.saturating_add(sample.size) > length || sample.size > MAX_SAMPLE_BYTES)
    {
        return Err(damaged("its frames run past its end"));
    }
    let (mut decoder, parameters, length_bytes) = decoder_for(&track.trak(&mp4).mdia.minf.stbl.stsd.contents)?;
    for unit in parameters {
        decoder.decode(unit, &mut |_, _| {})?;
    }

    let matrix = &track.trak(&mp4).tkhd.matrix;
    let swapped = matrix.a == 0 && matrix.b != 0;
    let flips = if swapped { [matrix.c < 0, matrix.b < 0, true] } else { [matrix.a < 0, matrix.d < 0, false] };
    let mut durations = durations(track).into_iter().cycle();
    let (mut bytes, mut watched, mut waited) = (Vec::new(), true, 0);
    for (index, sample) in track.samples.iter().enumerate().cycle() {
        bytes.resize(sample.size as usize, 0);
        file.seek(SeekFrom::Start(sample.offset)).and_then(|_| file.read_exact(&mut bytes)).map_err(damaged)?;
        waited += 1;
        let mut rest = &bytes[..];
        while let Some((length, after)) = rest.split_at_checked(length_bytes) {
            let length = length.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
            let (unit, after) = after.split_at_checked(length).ok_or_else(|| damaged("a frame is cut short"))?;
            rest = after;
            decoder.decode(unit, &mut |planes, colours| {
                let (size, rgba) = colour::to_rgba(planes, colours);
                let stretch =
                    f32::from(track.width) * planes.size[1] as f32 / (f32::from(track.height) * planes.size[0] as f32);
                let shape = FrameShape { size, stretch: if stretch.is_normal() { stretch } else { 1.0 }, flips };
                (watched, waited) = (show(Frame { shape, rgba, seconds: durations.next().unwrap_or(1.0) }), 0);
            })?;
        }
        if !watched {
            break;
        } else if waited > PATIENCE {
            return Err(damaged("its frames cannot be decoded"));
        } else if index + 1 == track.samples.len() {
            decoder.rewind();
        }
    }
    Ok(())
}

/// `re_mp4` reads a box of no size again and again for ever. This fails once it gets no further.
struct Onward<'a> {
    file: &'a mut BufReader<File>,
    furthest: u64,
    stalls: u32,
}

impl Read for Onward<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.file.read(bytes)
    }
}

impl Seek for Onward<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = self.file.seek(to)?;
        self.stalls = if at > self.furthest { 0 } else { self.stalls + 1 };
        self.furthest = self.furthest.max(at);
        if self.stalls > 1000 { Err(io::Error::other("its index goes in a circle")) } else { Ok(at) }
    }
}

/// How long each frame shows, in the order that they show.
fn durations(track: &Track) -> Vec<f32> {
    let mut times: Vec<_> = track.samples.iter().map(|sample| sample.composition_timestamp).collect();
    times.sort_unstable();
    let seconds = |pair: &[i64]| (pair[1].abs_diff(pair[0]) as f32 / track.timescale.max(1) as f32).max(0.001);
    let mut durations: Vec<_> = times.windows(2).map(seconds).collect();
    durations.push(durations.last().copied().unwrap_or(1.0));
    durations
}

/// The decoder, its parameter sets, and the bytes that give the length of a NAL unit.
type Setup<'a> = (Box<dyn Decoder>, Vec<&'a [u8]>, usize);

fn decoder_for(entry: &StsdBoxContent) -> Result<Setup<'_>, VideoError> {
    let unsupported = |name: &str| Err(VideoError::Unsupported(name.to_owned()));
    match entry {
        StsdBoxContent::Avc1(entry) => {
            let sets = entry.avcc.sequence_parameter_sets.iter().chain(&entry.avcc.picture_parameter_sets);
            let length_bytes = usize::from(entry.avcc.length_size_minus_one & 3) + 1;
            Ok((Box::<H264>::default(), sets.map(|set| &set.bytes[..]).collect(), length_bytes))
        }
        StsdBoxContent::Hvc1(entry) | StsdBoxContent::Hev1(entry) => {
            let sets = entry.hvcc.arrays.iter().flat_map(|array| &array.nalus);
            let length_bytes = usize::from(entry.hvcc.length_size_minus_one & 3) + 1;
            let decoder = Hevc { decoder: rusty_h265::Decoder::new(), colours: Colours::default() };
            Ok((Box::new(decoder), sets.map(|set| &set.data[..]).collect(), length_bytes))
        }
        StsdBoxContent::Av01(_) => unsupported("AV1"),
        StsdBoxContent::Vp08(_) => unsupported("VP8"),
        StsdBoxContent::Vp09(_) => unsupported("VP9"),
        StsdBoxContent::Unknown(code) => unsupported(&format!("MP4 ({code})")),
        StsdBoxContent::Mp4a(_) | StsdBoxContent::Tx3g(_) => Err(damaged("it has no video")),
    }
}

fn check_size(width: u32, height: u32) -> Result<(), VideoError> {
    if u64::from(width) * u64::from(height) > MAX_PIXELS { Err(VideoError::TooLarge) } else { Ok(()) }
}

#[derive(Default)]
struct H264 {
    /// Made from the first parameter set, which says how many frames must be held back.
    decoder: Option<ThreadedDecoder>,
    colours: Colours,
}

impl Decoder for H264 {
    fn decode(&mut self, unit: &[u8], emit: Emit) -> Result<(), VideoError> {
        let framed = [&(unit.len() as u32).to_be_bytes(), unit].concat();
        let Some(unit) = nal::parse_avcc(&framed, 4).pop() else { return Ok(()) };
        if unit.nal_unit_type == NalUnitType::Sps {
            let info = nal::parse_sps_info(&unit).map_err(damaged)?;
            check_size(info.coded_width, info.coded_height)?;
            if info.chroma_format > 2 {
                return Err(VideoError::Unsupported("H.264 4:4:4".to_owned()));
            }
            self.colours = Colours { matrix: info.matrix, transfer: info.transfer, full_range: info.full_range };
            let threads = std::thread::available_parallelism().map_or(1, usize::from).min(4);
            let held = info.max_reorder_frames.unwrap_or(info.reference_frames).min(16) as usize;
            self.decoder.get_or_insert_with(|| ThreadedDecoder::with_max_depth(threads, held));
        }
        let Some(decoder) = &mut self.decoder else { return Ok(()) };
        for frame in decoder.decode_nal(&unit).map_err(damaged)? {
            let samples = if frame.bit_depth > 8 { Samples::BytePairs } else { Samples::Bytes };
            let (size, chroma) = ([frame.width as usize, frame.height as usize], frame.chroma_width() as usize);
            let planes = [(samples(&frame.y), size[0]), (samples(&frame.u), chroma), (samples(&frame.v), chroma)];
            let chroma_rows = if frame.chroma_height() == frame.height { 1 } else { 2 };
            emit(&Planes { planes, size, depth: frame.bit_depth, chroma_rows }, self.colours);
        }
        Ok(())
    }
}

struct Hevc {
    decoder: rusty_h265::Decoder,
    colours: Colours,
}

impl Decoder for Hevc {
    fn decode(&mut self, unit: &[u8], emit: Emit) -> Result<(), VideoError> {
        use rusty_h265::nal::{NalHeader, NalType, unescape};
        let explain = |error| match error {
            rusty_h265::Error::Unsupported(_) => VideoError::Unsupported("HEVC 4:2:2 / 4:4:4".to_owned()),
            other => damaged(other),
        };
        if NalHeader::parse(unit).is_some_and(|header| header.nal_type == NalType::Sps && header.layer_id == 0) {
            let set = rusty_h265::ps::parse_sps(&unescape(&unit[2..]).data).map_err(explain)?;
            check_size(set.output_size().0, set.output_size().1)?;
            let vui = set.vui.unwrap_or_default();
            self.colours = Colours {
                matrix: vui.matrix_coeffs,
                transfer: vui.transfer_characteristics,
                full_range: vui.video_full_range_flag,
            };
        }
        self.decoder.push_nal(unit, None).map_err(explain)?;
        while let Ok(frame) = self.decoder.next_frame() {
            let (left, top, width, height) = frame.picture.crop;
            let planes = [(0, 1), (1, 2), (2, 2)].map(|(index, divisor)| {
                let plane = &frame.picture.planes[index];
                (Samples::Words(&plane.data[top / divisor * plane.stride + left / divisor..]), plane.stride)
            });
            emit(&Planes { planes, size: [width, height], depth: frame.bit_depth(), chroma_rows: 2 }, self.colours);
        }
        Ok(())
    }

    fn rewind(&mut self) {
        self.decoder.flush();
    }
}
