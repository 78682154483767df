//! Every other kind of video, through `ffmpeg` where it is installed.

use super::{Frame, Show, damaged};
use crate::platform::{FrameShape, VideoError};
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

const RATE: f32 = 30.0;
/// A steady rate, square pixels, and a size that a pipe can carry.
const FILTERS: &str =
    "fps=30:eof_action=pass,scale=iw*sar:ih,scale='min(1280,iw)':'min(1280,ih)':force_original_aspect_ratio=decrease";
/// Only containers that hold their own video. A playlist could name other files or addresses.
const CONTAINERS: &str = "matroska,avi,asf,mov,ogg,mpeg,webp_pipe";

pub fn play(path: &str, format: &str, show: Show) -> Result<(), VideoError> {
    if cfg!(target_os = "android") {
        return Err(VideoError::Unsupported(format.to_owned()));
    }
    let mut command = Command::new("ffmpeg");
    // `file:` keeps a name from being read as an option or an address.
    command.args(["-nostdin", "-v", "quiet", "-protocol_whitelist", "file", "-format_whitelist", CONTAINERS]);
    command.args(["-stream_loop", "-1", "-i", &format!("file:{path}"), "-an", "-vf", FILTERS]);
    command.args(["-f", "image2pipe", "-c:v", "pam", "-pix_fmt", "rgba", "pipe:1"]);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000); // CREATE_NO_WINDOW
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut child = child.map_err(|_| VideoError::NeedsFfmpeg(format.to_owned()))?;
    let mut pipe = BufReader::new(child.stdout.take().expect("it was piped"));
    let abandoned = std::iter::from_fn(|| read_frame(&mut pipe)).any(|frame| !show(frame));
    let _ = child.kill().and_then(|()| child.wait());
    if abandoned { Ok(()) } else { Err(damaged("ffmpeg cannot play it")) }
}

/// Reads one picture in the PAM format: lines such as `WIDTH 640` up to `ENDHDR`, then the pixels.
fn read_frame(pipe: &mut BufReader<impl Read>) -> Option<Frame> {
    let header: Vec<_> = pipe.lines().map_while(Result::ok).take_while(|line| line != "ENDHDR").collect();
    let number = |key| header.iter().find_map(|line| line.strip_prefix(key)?.trim().parse::<u16>().ok());
    let size = [number("WIDTH")?, number("HEIGHT")?];
    let mut rgba = vec![0; usize::from(size[0]) * usize::from(size[1]) * 4];
    pipe.read_exact(&mut rgba).ok()?;
    Some(Frame { shape: FrameShape { size, stretch: 1.0, flips: [false; 3] }, rgba, seconds: 1.0 / RATE })
}
