//! Prints how many frames a second a video can be decoded and coloured at. Usage: playback MP4

use gridcade::platform::{Medium, Video};
use std::time::{Duration, Instant};

const SECONDS: u64 = 4;

fn main() {
    let mut video = Video::open(&std::env::args().nth(1).expect("a video"), Medium::Mp4);
    let (started, mut last, mut frames) = (Instant::now(), None, 0);
    // Its time runs far ahead of the clock, so the decoder sets the pace.
    while started.elapsed().as_secs() < SECONDS {
        std::thread::sleep(Duration::from_millis(2));
        video.advance(0.02).expect("it plays");
        let glimpse = video.glimpse();
        frames += u64::from(glimpse != last);
        last = glimpse;
    }
    println!("{}", frames / SECONDS);
}
