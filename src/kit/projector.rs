//! Keeps Slide's picture playing, and changes it only once a new one is known to work.

use super::prelude::*;
use super::reel::{CURRENT, Picture, RECENT, Reel, glimpse_key};
use super::words::explain_video;
use crate::formats::picture;
use crate::platform::VideoError;

/// Set while a file is being opened. If it is there at the start, that file ended in a crash.
const OPENING: &str = "slide.picture.opening";
const MOST_RECENT: usize = 9;

pub struct Projector {
    pub reel: Reel,
    /// A picture that is on its way, and whether the player has just asked for it.
    next: Option<(Reel, bool)>,
}

impl Projector {
    pub fn new(wanted: Option<Picture>, cx: &mut Cx) -> Projector {
        let crashed = cx.store.bytes(OPENING).is_some();
        let mut projector = Projector { reel: Reel::scene("", cx), next: None };
        let stored = cx.store.load::<Picture>(CURRENT).filter(|_| !crashed).unwrap_or_default();
        cx.store.put_bytes(OPENING, None);
        match (stored, wanted) {
            (Picture::File { .. }, Some(wanted)) => projector.show(wanted, true, cx),
            (stored, wanted) => {
                projector.show(stored, false, cx);
                projector.advance(0.0, cx);
                wanted.into_iter().for_each(|wanted| projector.show(wanted, true, cx));
            }
        }
        projector
    }

    pub fn show(&mut self, picture: Picture, asked: bool, cx: &mut Cx) {
        match Reel::open(picture.clone(), cx) {
            Ok(reel) => {
                if !reel.is_ready() {
                    cx.store.put_bytes(OPENING, Some(Vec::new()));
                }
                self.next = Some((reel, asked));
            }
            Err(VideoError::Unreadable(_)) => cx.say(Word::PictureGone.with(&[&picture.name()])),
            Err(error) => complain(&picture, &error, cx),
        }
    }

    pub fn is_opening(&self) -> bool {
        self.next.is_some()
    }

    pub fn is_moving(&self) -> bool {
        self.is_opening() || !self.reel.is_still()
    }

    /// Returns whether the picture has changed.
    pub fn advance(&mut self, seconds: f32, cx: &mut Cx) -> bool {
        let opened = self.next.as_mut().map(|(reel, _)| reel.advance(0.0, cx).map(|()| reel.is_ready()));
        if let Some((reel, asked)) = self.next.take_if(|_| opened != Some(Ok(false))) {
            cx.store.put_bytes(OPENING, None);
            if let Some(Err(error)) = opened {
                complain(&reel.picture, &error, cx);
                let stored = cx.store.load::<Picture>(CURRENT).filter(|stored| asked && *stored != self.reel.picture);
                stored.into_iter().for_each(|stored| self.show(stored, false, cx));
                return false;
            }
            self.reel = reel;
            if asked {
                self.remember(cx);
            }
            return true;
        }
        let Err(error) = self.reel.advance(seconds, cx) else { return false };
        complain(&self.reel.picture, &error, cx);
        self.reel = Reel::scene("", cx);
        cx.store.put_bytes(CURRENT, None);
        true
    }

    fn remember(&self, cx: &mut Cx) {
        let picture = &self.reel.picture;
        cx.store.save(CURRENT, picture);
        if let Picture::File { .. } = picture {
            cx.store.put_bytes(&glimpse_key(picture), self.reel.glimpse().map(|glimpse| picture::write(&glimpse)));
            let mut forgotten = Vec::new();
            cx.store.update(RECENT, |recent: &mut Vec<Picture>| {
                recent.retain(|other| other != picture);
                recent.insert(0, picture.clone());
                forgotten = recent.split_off(MOST_RECENT.min(recent.len()));
            });
            forgotten.iter().for_each(|picture| cx.store.put_bytes(&glimpse_key(picture), None));
        }
    }
}

fn complain(picture: &Picture, error: &VideoError, cx: &mut Cx) {
    cx.sound("refuse");
    cx.say(Word::CannotOpen.with(&[&picture.name(), &explain_video(error)]));
}
