//! Exporting a map as a picture or for Tiled, with progress.

use super::{Next, Scene};
use crate::formats::MAX_FILE;
use crate::kit::export::{Ending, Job};
use crate::kit::layout::MapArt;
use crate::kit::prelude::*;
use crate::kit::words::{explain, list_omissions};
use crate::kit::{opening, workshop};
use crate::rules::map::Map;

pub struct Export {
    map: Map,
    art: MapArt,
    job: Option<(Ending, Job)>,
}

impl Export {
    pub fn new(map: Map, cx: &mut Cx) -> Export {
        Export { art: workshop::art_of(&map, cx), map, job: None }
    }
}

impl Scene for Export {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        match (input, &mut self.job) {
            (&Input::Pick(Word::Export, index), None) => {
                let ending = Ending::ALL[index as usize];
                self.job = Job::new(ending, &self.map, &self.art)
                    .map_err(|fault| cx.say(explain(&fault)))
                    .ok()
                    .map(|job| (ending, job));
            }
            (Input::Tick(_), Some((ending, job))) => {
                let Some(done) = slice(|| job.step(&self.map, &self.art)) else { return Next::Stay };
                let mut files =
                    done.files(&self.map, *ending, |art| cx.store.bytes(&workshop::art_key(art)).unwrap_or_default());
                files[0].0 = opening::file_name(&self.map.name, ending.text());
                // Tiled can still open it, so it is written all the same.
                if !matches!(ending, Ending::Png) && files.iter().any(|(_, bytes)| bytes.len() as u64 > MAX_FILE) {
                    cx.say(Word::CannotReopen.text());
                }
                cx.requests.push(Request::Export(files));
                return Next::Back(None);
            }
            _ => {}
        }
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        if let Some((_, job)) = &self.job {
            let bar = ui.dialog(
                Word::Export.text(),
                vec![Row::Space(10.0), Button::new(Word::Back).label(Word::Cancel.text()).into()],
            );
            return hud::progress(ui, bar, job.progress());
        }
        let mut rows = vec![Button::pick(Word::Export, 0, Word::AsPng.text()).icon("picture").into()];
        rows.extend(list_omissions(&self.map).map(Row::Text));
        rows.push(Row::Buttons(vec![
            Button::pick(Word::Export, 1, "Tiled .tmx"),
            Button::pick(Word::Export, 2, "Tiled .tmj"),
        ]));
        ui.dialog(Word::Export.text(), rows);
    }

    fn is_moving(&self) -> bool {
        self.job.is_some()
    }
}
