use crate::support::*;
use gridcade::kit::prelude::*;
use gridcade::kit::reel::{Picture, Reel};
use gridcade::platform::VideoError;
use image::{Rgba, RgbaImage};

/// The clip's quarters: top left, top right, bottom left, bottom right.
const QUARTERS: [[u8; 3]; 4] = [[200, 40, 40], [40, 180, 60], [40, 60, 200], [220, 220, 220]];
/// Twelve frames of those quarters, 96×64, in H.264 with B-frames, made with ffmpeg.
const CLIP: &[u8] = include_bytes!("../data/quarters.mp4");

fn reel(path: &str, cx: &mut Cx) -> Result<Reel, VideoError> {
    let mut reel = Reel::open(Picture::File { name: String::new(), source: path.to_owned() }, cx)?;
    while !reel.is_ready() {
        reel.advance(0.0, cx)?;
        std::thread::yield_now();
    }
    Ok(reel)
}

fn quarters(reel: &Reel) -> [[u8; 3]; 4] {
    let image = reel.glimpse().unwrap();
    [0, 1, 2, 3].map(|index| {
        *image[(image.width() * (1 + index % 2 * 2) / 4, image.height() * (1 + index / 2 * 2) / 4)]
            .0
            .first_chunk()
            .unwrap()
    })
}

#[track_caller]
fn check(reel: &Reel, order: [usize; 4], shape: f32, tolerance: u8, name: &str) {
    let (seen, size) = (quarters(reel), reel.fit(Vec2::splat(1000.0), 1.0));
    let close = seen
        .as_flattened()
        .iter()
        .zip(order.map(|index| QUARTERS[index]).as_flattened())
        .all(|(a, b)| a.abs_diff(*b) <= tolerance);
    assert!(close && (size.x / size.y - shape).abs() < 0.03, "{name}: {seen:?} {size}");
}

fn picture() -> RgbaImage {
    RgbaImage::from_fn(96, 64, |x, y| {
        let [r, g, b] = QUARTERS[(x / 48 + y / 32 * 2) as usize];
        Rgba([r, g, b, 255])
    })
}

#[test]
fn an_mp4_plays_in_its_colours_and_a_board_outlives_it() {
    let mut player = Player::of(Title::Slide);
    let board = crate::slide::board(&mut player);
    player.open("clip.mp4", CLIP);
    player.wait_for("look alike");
    check(&reel(&player.folder.path("clip.mp4"), &mut player.stage.cx).unwrap(), [0, 1, 2, 3], 1.5, 4, "clip");
    player.open("cut.mp4", &CLIP[..CLIP.len() / 2]);
    player.wait_for("cut.mp4: it is damaged");
    while player.stage.cx.store.bytes("slide.picture.opening").is_some() {
        player.wait(0.0);
    }
    std::fs::remove_file(player.folder.path("clip.mp4")).unwrap();
    let mut player = player.relaunch(Title::Slide);
    player.expect("clip.mp4 is not here any more");
    assert_eq!(crate::slide::board(&mut player), board);
}

#[test]
fn a_photo_stands_upright_in_each_of_its_eight_orientations() {
    let mut player = Player::new();
    let orders = [
        [0, 1, 2, 3],
        [1, 0, 3, 2],
        [3, 2, 1, 0],
        [2, 3, 0, 1],
        [0, 2, 1, 3],
        [2, 0, 3, 1],
        [3, 1, 2, 0],
        [1, 3, 0, 2],
    ];
    for (tag, order) in (1..).zip(orders) {
        let mut jpeg = Vec::new();
        image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 95).encode_image(&picture()).unwrap();
        jpeg.splice(
            2..2,
            [
                &b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..],
                &[tag, 0, 0, 0, 0, 0, 0],
            ]
            .concat(),
        );
        check(
            &reel(&player.folder.file("photo.jpg", jpeg), &mut player.stage.cx).unwrap(),
            order,
            if tag > 4 { 1.0 / 1.5 } else { 1.5 },
            6,
            &tag.to_string(),
        );
    }
}

#[test]
fn a_gif_with_no_delays_plays_at_100_ms_a_frame() {
    let (mut player, mut gif) = (Player::new(), Vec::new());
    image::codecs::gif::GifEncoder::new(&mut gif)
        .encode_frames([picture(), image::imageops::rotate180(&picture())].map(image::Frame::new))
        .unwrap();
    let (path, cx) = (player.folder.file("flip.gif", gif), &mut player.stage.cx);
    let mut reel = reel(&path, cx).unwrap();
    let first = quarters(&reel);
    reel.advance(0.09, cx).unwrap();
    assert_eq!(quarters(&reel), first);
    reel.advance(0.02, cx).unwrap();
    while quarters(&reel) == first {
        reel.advance(0.0, cx).unwrap();
    }
    check(&reel, [3, 2, 1, 0], 1.5, 4, "second frame");
}

#[test]
fn a_damaged_clip_plays_or_ends_in_an_error() {
    let mut player = Player::new();
    let refused =
        mutations(CLIP, 150).filter(|bytes| reel(&player.folder.file("bad.mp4", bytes), &mut player.stage.cx).is_err());
    assert!(refused.count() > 50);
}

#[test]
#[ignore = "needs ffmpeg"]
fn the_clips_that_phones_make_play_upright_in_their_colours_and_loop() {
    let mut player = Player::new();
    let still = player.folder.path("still.png");
    picture().save(&still).unwrap();
    let hdr = |curve| {
        format!(
            "-vf zscale=tin=bt709:pin=bt709:min=gbr:t={curve}:p=bt2020:m=bt2020nc:npl=203,format=yuv420p10le -color_trc {curve} -colorspace bt2020nc -c:v libx265"
        )
    };
    let clips = [
        ("high.mp4", "-c:v libx264 -pix_fmt yuv420p -bf 3".to_owned(), 4),
        ("hd.mp4", "-vf scale=1620:1080:out_color_matrix=bt709 -c:v libx264 -pix_fmt yuv420p".to_owned(), 4),
        ("full.mp4", "-c:v libx264 -pix_fmt yuvj420p -movflags faststart".to_owned(), 4),
        ("ten.mov", "-c:v libx264 -pix_fmt yuv420p10le".to_owned(), 4),
        ("422.mp4", "-c:v libx264 -pix_fmt yuv422p".to_owned(), 4),
        ("odd.mp4", "-vf scale=150:98,setsar=0.98 -c:v libx264 -pix_fmt yuv420p".to_owned(), 4),
        ("wide.mp4", "-vf scale=48:64,setsar=2 -c:v libx264 -pix_fmt yuv420p".to_owned(), 4),
        ("pieces.mp4", "-c:v libx264 -pix_fmt yuv420p -g 3 -movflags frag_keyframe+empty_moov".to_owned(), 4),
        ("uneven.mp4", "-vf setpts=N*N/60/TB -fps_mode vfr -c:v libx264 -pix_fmt yuv420p".to_owned(), 4),
        ("hevc.mov", "-c:v libx265 -pix_fmt yuv420p -tag:v hvc1".to_owned(), 4),
        ("hevc10.mp4", "-vf scale=150:100 -c:v libx265 -pix_fmt yuv420p10le".to_owned(), 4),
        ("hlg.mov", hdr("arib-std-b67"), 22),
        ("pq.mp4", hdr("smpte2084"), 22),
        ("444.mp4", "-c:v libx264 -pix_fmt yuv444p".to_owned(), 6),
        ("-i http:x.webm", "-c:v libvpx -pix_fmt yuv420p".to_owned(), 6),
        ("old.avi", "-c:v mpeg4".to_owned(), 6),
        ("old.wmv", "-c:v wmv2".to_owned(), 6),
    ];
    let ffmpeg = |arguments: Vec<&str>| {
        assert!(
            std::process::Command::new("ffmpeg")
                .args(["-v", "error"])
                .args(arguments)
                .output()
                .unwrap()
                .status
                .success()
        )
    };
    for (name, options, tolerance) in clips {
        let (path, cx) = (player.folder.path(name), &mut player.stage.cx);
        ffmpeg(
            ["-loop", "1", "-i", &still, "-f", "lavfi", "-i", "sine", "-t", "0.4"]
                .into_iter()
                .chain(options.split(' '))
                .chain([&*path])
                .collect(),
        );
        let mut reel = reel(&path, cx).unwrap_or_else(|error| panic!("{name}: {error:?}"));
        for _ in 0..40 {
            check(&reel, [0, 1, 2, 3], 1.5, tolerance, name);
            std::thread::sleep(std::time::Duration::from_millis(4));
            reel.advance(0.05, cx).unwrap();
        }
    }
    // ffmpeg's own picture of a rotated clip is the judge of which way is up.
    for turn in ["90", "180", "270"] {
        let [turned, judged] = ["mp4", "png"].map(|ending| player.folder.path(&format!("{turn}.{ending}")));
        ffmpeg(vec![
            "-i",
            &player.folder.path("high.mp4"),
            "-c",
            "copy",
            "-metadata:s:v",
            &format!("rotate={turn}"),
            &turned,
        ]);
        ffmpeg(vec!["-i", &turned, "-frames:v", "1", &judged]);
        let seen = quarters(&reel(&judged, &mut player.stage.cx).unwrap());
        let order = seen.map(|colour| {
            (0..4)
                .min_by_key(|&index| {
                    (0..3).map(|part| u32::from(QUARTERS[index][part].abs_diff(colour[part]))).sum::<u32>()
                })
                .unwrap()
        });
        assert_ne!(order, [0, 1, 2, 3]);
        check(
            &reel(&turned, &mut player.stage.cx).unwrap(),
            order,
            if turn == "180" { 1.5 } else { 1.0 / 1.5 },
            4,
            turn,
        );
    }
}
