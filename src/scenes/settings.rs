//! Settings, and the backup and reset of progress.

use super::{Next, Scene};
use crate::formats::save::Bundle;
use crate::kit::backup;
use crate::kit::context::{LOUDEST, Settings};
use crate::kit::prelude::*;
use crate::kit::words::{self, LANGUAGES};

const PAGES: [Word; 3] = [Word::General, Word::Games, Word::Progress];

pub struct Options {
    settings: Settings,
    page: Word,
    /// Reset was pressed once, and a second press does it.
    armed: bool,
    /// What a reset took away, until this dialog closes.
    erased: Option<Bundle>,
}

impl Options {
    pub fn new(cx: &mut Cx) -> Options {
        Options { settings: cx.settings.clone(), page: Word::General, armed: false, erased: None }
    }
}

impl Scene for Options {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        match *input {
            Input::Pick(Word::Page, page) => (self.page, self.armed) = (PAGES[page as usize], false),
            Input::Pick(Word::Sound, by) => cx.change_settings(|now| now.sound = (now.sound + by).clamp(0, LOUDEST)),
            Input::Pick(Word::Music, by) => cx.change_settings(|now| now.music = (now.music + by).clamp(0, LOUDEST)),
            Input::Pick(Word::Language, language) => cx.change_settings(|now| now.language = Some(language as usize)),
            Input::Button(Word::Motion) => cx.change_settings(|now| now.motion ^= true),
            Input::Button(Word::DeadEnds) => cx.change_settings(|now| now.dead_ends ^= true),
            Input::Button(Word::ArrowsMoveGap) => cx.change_settings(|now| now.arrows_move_gap ^= true),
            Input::Button(Word::ExportAll) => {
                let file = backup::export(&mut cx.store);
                if crate::formats::save::read_bundle(&file).is_err() {
                    cx.say(Word::CannotReopen.text());
                }
                cx.requests.push(Request::Export(vec![("progress.gridcade".to_owned(), file)]));
            }
            Input::Button(Word::Reset) if !std::mem::replace(&mut self.armed, true) => {}
            Input::Button(Word::Reset) => {
                let keys = cx.store.storage.keys().into_iter().filter(|key| backup::is_progress(key));
                let erased = cx.store.bundle(keys);
                erased.keys().for_each(|key| cx.store.put_bytes(key, None));
                (self.erased, self.armed, cx.replaced_saves) = (Some(erased), false, true);
            }
            Input::Button(Word::Undo) => {
                self.erased.take().into_iter().flatten().for_each(|(key, bytes)| cx.store.put_bytes(&key, Some(bytes)));
                cx.replaced_saves = true;
            }
            _ => {}
        }
        self.settings = cx.settings.clone();
        words::choose_language(cx.settings.language);
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let switch = |word: Word, on: bool| Button::new(word).icon(if on { "check" } else { "close" });
        let tabs =
            (0..).zip(PAGES).map(|(page, word)| Button::pick(Word::Page, page, word.text()).lit(word == self.page));
        let languages = (0..).zip(LANGUAGES).map(|(index, (_, name))| {
            Button::pick(Word::Language, index, name).lit(index as usize == words::language())
        });
        let mut general = vec![
            Row::Stepper(Word::Sound, self.settings.sound.to_string()),
            Row::Stepper(Word::Music, self.settings.music.to_string()),
            Row::Buttons(languages.collect()),
        ];
        let display = [switch(Word::Motion, self.settings.motion), Button::new(Word::FullScreen).icon("fullscreen")];
        general.extend(display.chunks(1 + usize::from(ui.screen.is_low())).map(|row| Row::Buttons(row.to_vec())));
        let (height, mut rows) = (ui.rows_height(&general), vec![Row::Buttons(tabs.collect())]);
        rows.extend(match self.page {
            Word::General => general,
            Word::Games => vec![
                switch(Word::DeadEnds, self.settings.dead_ends).into(),
                switch(Word::ArrowsMoveGap, self.settings.arrows_move_gap).into(),
            ],
            _ => vec![
                Row::Text(Word::BackupHelp.text().to_owned()),
                Row::Buttons(vec![
                    Button::new(Word::ExportAll).icon("save"),
                    Button::new(Word::Open).label(Word::Import.text()).icon("open"),
                ]),
                match (&self.erased, self.armed) {
                    (Some(_), _) => Button::new(Word::Undo).label(Word::UndoReset.text()).icon("undo").into(),
                    (None, true) => Button::new(Word::Reset).label(Word::ResetAgain.text()).lit(true).into(),
                    (None, false) => Button::new(Word::Reset).icon("trash").into(),
                },
            ],
        });
        // Every page is as tall as the first, so that the tabs stay where they are.
        let spare = height - ui.rows_height(&rows[1..]);
        rows.extend((spare > 0.0).then_some(Row::Space(spare - GAP)));
        ui.dialog(Word::Settings.text(), rows);
    }
}
