//! Mixes sounds on a thread. Where there is no sound library or device, the game is silent.

use super::system::Output;
use std::sync::{Arc, mpsc};

/// Samples mixed at a time: about 23 ms.
const BLOCK: usize = 512;
const MAX_EFFECTS: usize = 12;

struct Voice {
    samples: Arc<[f32]>,
    at: usize,
    volume: f32,
}

enum Command {
    Effect(Voice),
    Music(Arc<[f32]>, f32),
}

#[derive(Default)]
pub struct Speaker {
    mixer: Option<mpsc::Sender<Command>>,
}

impl Speaker {
    pub fn play(&mut self, samples: &Arc<[f32]>, volume: f32) {
        self.send(Command::Effect(Voice { samples: samples.clone(), at: 0, volume }));
    }

    /// Loops a tune. The one that is playing goes on from where it is, at the new volume.
    pub fn play_music(&mut self, samples: &Arc<[f32]>, volume: f32) {
        self.send(Command::Music(samples.clone(), volume));
    }

    fn send(&mut self, command: Command) {
        let mixer = self.mixer.get_or_insert_with(|| {
            let (mixer, commands) = mpsc::channel();
            std::thread::spawn(move || mix(&commands));
            mixer
        });
        // This fails once the thread has found no device, which leaves the game silent.
        let _ = mixer.send(command);
    }
}

fn mix(commands: &mpsc::Receiver<Command>) -> Option<()> {
    let mut output = None;
    let mut effects: Vec<Voice> = Vec::new();
    let mut music = Voice { samples: Arc::new([]), at: 0, volume: 0.0 };
    loop {
        let silent = effects.is_empty() && music.volume == 0.0;
        if silent {
            output.as_mut().map(Output::rest);
        }
        let first = if silent { Some(commands.recv().ok()?) } else { None };
        for command in first.into_iter().chain(commands.try_iter()) {
            match command {
                Command::Effect(voice) => effects.extend((effects.len() < MAX_EFFECTS).then_some(voice)),
                Command::Music(samples, volume) if Arc::ptr_eq(&samples, &music.samples) => music.volume = volume,
                Command::Music(samples, volume) => music = Voice { samples, at: 0, volume },
            }
        }
        let mut block = [0.0; BLOCK];
        for voice in &mut effects {
            voice.add_to(&mut block);
        }
        effects.retain(|voice| voice.at < voice.samples.len());
        let rest = music.add_to(&mut block);
        if !rest.is_empty() {
            music.at = 0;
            music.add_to(rest);
        }
        if output.is_none() {
            output = Some(Output::open()?);
        }
        // A device that goes away, such as a headset, is opened afresh.
        output.take_if(|output| !output.write(&block.map(|sample| (sample * 32767.0) as i16)));
    }
}

impl Voice {
    /// Returns the part of the block that lies past the end of the sound.
    fn add_to<'a>(&mut self, block: &'a mut [f32]) -> &'a mut [f32] {
        let (filled, rest) = block.split_at_mut(block.len().min(self.samples.len() - self.at));
        filled.iter_mut().zip(&self.samples[self.at..]).for_each(|(out, sample)| *out += sample * self.volume);
        self.at += filled.len();
        rest
    }
}
