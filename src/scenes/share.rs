//! Shows a share code, to copy as a link or to save as a file.

use super::{Next, Scene};
use crate::formats::MAX_FILE;
use crate::formats::share::{self, LONGEST_LINK, Shared};
use crate::kit::prelude::*;
use crate::kit::{opening, workshop};

pub struct Share {
    link: String,
    title: String,
    /// The moves of the solution or the replay that it carries.
    moves: usize,
    is_map: bool,
}

impl Share {
    pub fn new(shared: &Shared, cx: &mut Cx) -> Share {
        let art = workshop::encode_art(shared.map(), |art| cx.store.bytes(&workshop::art_key(art)));
        let moves = match shared {
            Shared::Level(_, moves) | Shared::Board(_, moves) => moves.len(),
            Shared::Map(_) | Shared::Battle(..) => 0,
        };
        Share {
            link: opening::link(&share::write(shared, &art)),
            title: shared.map().map(|map| map.name.clone()).unwrap_or_default(),
            moves,
            is_map: matches!(shared, Shared::Map(_)),
        }
    }
}

impl Scene for Share {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        match input {
            Input::Button(Word::Copy) if self.link.len() <= LONGEST_LINK => {
                cx.requests.push(Request::Copy(self.link.clone()));
                cx.say(Word::Copied.text());
                if self.is_map {
                    cx.award(Title::Builder, 2);
                }
            }
            // Only Gridcade reads a code, so one that it would refuse is not worth a file.
            Input::Button(Word::SaveFile) if self.link.len() as u64 >= MAX_FILE || share::read(&self.link).is_err() => {
                cx.say(Word::CannotReopen.text());
            }
            Input::Button(Word::SaveFile) => {
                cx.requests.push(Request::Export(vec![(
                    opening::file_name(&self.title, "txt"),
                    format!("{}\n", self.link).into_bytes(),
                )]));
            }
            _ => return Next::Stay,
        }
        Next::Back(None)
    }

    fn widgets(&self, ui: &mut Ui) {
        let short = self.link.len() <= LONGEST_LINK;
        let mut rows = vec![Row::Text(if short { Word::ShareHelp } else { Word::TooLongForLink }.text().to_owned())];
        rows.extend((self.moves > 0).then(|| Row::Text(Word::CarriesSolution.with(&[&self.moves]))));
        rows.extend(short.then_some(Row::Space(18.0)));
        let copy = short.then(|| Button::new(Word::Copy).icon("copy").lit(true));
        rows.push(Row::Buttons(
            copy.into_iter().chain([Button::new(Word::SaveFile).icon("save").lit(!short)]).collect(),
        ));
        let space = ui.dialog(Word::Share.text(), rows);
        if short {
            ui.well(space);
            ui.text(space.inset(4.0), &self.link, Align::Left, colour::SKY);
        }
    }
}
