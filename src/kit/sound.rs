//! A tiny synthesiser for the tables in `assets/sounds.txt`, which describes their format.

use super::context::{LOUDEST, Settings};
use crate::formats::decimal;
use crate::platform::{SAMPLE_RATE, Speaker};
use crate::rules::rng::Rng;
use std::collections::HashMap;
use std::sync::Arc;

const SOUNDS: &str = include_str!("../../assets/sounds.txt");
const RATE: f32 = SAMPLE_RATE as f32;
/// Samples over which a note fades in and out, so that it does not click.
const FADE: f32 = 0.006 * RATE;
/// Samples of a tune that are made in one frame.
const SAMPLES_A_FRAME: usize = 150_000;

struct Note {
    voice: &'static str,
    volume: f32,
    start: usize,
    length: usize,
    /// Cycles a sample at its start and at its end.
    pitch: [f32; 2],
}

/// A sound that is being made, a few notes at a time.
pub struct Score {
    notes: Vec<Note>,
    pub samples: Arc<[f32]>,
}

impl Score {
    pub fn read(name: &str) -> Option<Score> {
        let text = SOUNDS.split("\n= ").skip(1).find_map(|text| text.strip_prefix(name)?.strip_prefix(' '))?;
        let (speed, tracks) = text.split_once('\n')?;
        let step = (RATE / decimal(speed)? as f32) as usize;
        let (mut notes, mut voice, mut volume, mut at, mut end) = (Vec::<Note>::new(), "", 0.0, 0, 0);
        for line in tracks.lines().filter(|line| !line.starts_with('#') && !line.trim().is_empty()) {
            let mut words = line.split_whitespace().filter(|&word| word != "|");
            if !line.starts_with(' ') {
                (voice, volume, at) = (words.next()?, decimal(words.next()?)? as f32, 0);
            }
            for word in words {
                let (from, to) = word.split_once('>').unwrap_or((word, word));
                match word {
                    "." => {}
                    "-" => notes.last_mut()?.length += step,
                    _ => notes.push(Note { voice, volume, start: at, length: step, pitch: [pitch(from)?, pitch(to)?] }),
                }
                at += step;
                end = end.max(at);
            }
        }
        Some(Score { notes, samples: std::iter::repeat_n(0.0, end).collect() })
    }

    /// Adds notes until about `work` samples are made. Returns whether the sound is whole.
    pub fn render(&mut self, mut work: usize) -> bool {
        while let Some(note) = self.notes.pop_if(|_| work > 0) {
            note.play(&mut Arc::make_mut(&mut self.samples)[note.start..][..note.length]);
            work = work.saturating_sub(note.length);
        }
        self.notes.is_empty()
    }
}

/// Reads a note such as `f#5`.
fn pitch(note: &str) -> Option<f32> {
    let (name, octave) = note.split_at_checked(note.len().checked_sub(1)?)?;
    let semitone = ["c", "c#", "d", "d#", "e", "f", "f#", "g", "g#", "a", "a#", "b"].iter().position(|&n| n == name)?;
    Some(440.0 * (decimal(octave)? as f32 - 4.0 + (semitone as f32 - 9.0) / 12.0).exp2() / RATE)
}

impl Note {
    fn play(&self, out: &mut [f32]) {
        // Two parabolas: near enough to a sine for the ear, and far cheaper.
        let sine = |phase: f32| 4.0 * (2.0 * phase - 1.0) * (1.0 - (2.0 * phase - 1.0).abs());
        let wrap = |phase: f32| phase - (phase as u32) as f32;
        let (length, glide) = (out.len() as f32, (self.pitch[1] / self.pitch[0]).powf(1.0 / out.len() as f32));
        let (mut pitch, mut phase, mut hiss, mut rng) = (self.pitch[0], 0.0, 0.0, Rng::new(1));
        for (index, sample) in out.iter_mut().enumerate() {
            let left = 1.0 - index as f32 / length;
            let wave = match self.voice {
                "bell" => (0.85 * sine(phase) + 0.15 * sine(wrap(2.0 * phase))) * left * left,
                "flute" => (0.9 * sine(phase) + 0.1 * sine(wrap(3.0 * phase))) * (0.6 + 0.4 * left),
                "bass" => (4.0 * (phase - 0.5).abs() - 1.0) * (0.6 + 0.4 * left),
                _ => {
                    let opening = (pitch * 25.0).min(1.0);
                    hiss += (rng.signed() - hiss) * opening;
                    hiss / opening.sqrt() * left * left
                }
            };
            *sample += wave * self.volume * (index as f32 / FADE).min(left * length / FADE).min(1.0);
            (phase, pitch) = (wrap(phase + pitch), pitch * glide);
        }
    }
}

/// Makes each sound when it is first wanted, and plays it.
#[derive(Default)]
pub struct Jukebox {
    speaker: Speaker,
    made: HashMap<&'static str, Arc<[f32]>>,
    making: Option<(&'static str, Score)>,
    playing: Option<(&'static str, i32)>,
}

impl Jukebox {
    pub fn play(&mut self, name: &'static str, settings: &Settings) {
        if settings.sound > 0 {
            let samples = self.made.entry(name).or_insert_with(|| {
                let mut score = Score::read(name).expect("a sound of the table");
                score.render(usize::MAX);
                score.samples
            });
            self.speaker.play(samples, gain(settings.sound));
        }
    }

    /// Keeps a tune playing at a loudness. Returns whether it needs more frames to be made.
    /// A frame that is already `full` makes only a note.
    pub fn hum(&mut self, tune: &'static str, loudness: i32, full: bool) -> bool {
        if loudness > 0 && !self.made.contains_key(tune) {
            self.making.take_if(|(name, _)| *name != tune);
            let (_, score) = self.making.get_or_insert_with(|| (tune, Score::read(tune).expect("a tune of the table")));
            if score.render(if full { 1 } else { SAMPLES_A_FRAME }) {
                self.made.extend(self.making.take().map(|(name, score)| (name, score.samples)));
            }
            // Even a whole tune waits, since handing it to the speaker takes a frame of its own.
            return true;
        }
        let wanted = if loudness > 0 { Some((tune, loudness)) } else { self.playing.map(|(tune, _)| (tune, 0)) };
        if let Some((tune, loudness)) = wanted.filter(|_| wanted != self.playing) {
            self.speaker.play_music(&self.made[tune], gain(loudness));
        }
        self.playing = wanted;
        false
    }
}

/// The ear hears steps of the square as even.
fn gain(loudness: i32) -> f32 {
    (loudness.clamp(0, LOUDEST) as f32 / LOUDEST as f32).powi(2)
}
