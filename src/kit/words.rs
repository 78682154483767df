//! Every word that the player reads, in their language. The table is `assets/words.rs`.

use super::input::Device;
use crate::formats::Fault;
use crate::platform::{self, VideoError};
use crate::rules::island::Flaw;
use crate::rules::map::Map;
use std::cell::Cell;
use std::fmt::Display;
use std::sync::LazyLock;

/// Each language's code, and its name in itself.
pub const LANGUAGES: [(&str, &str); 3] = [("en", "English"), ("ja", "日本語"), ("ko", "한국어")];

macro_rules! words {
    ($($word:ident $english:literal $japanese:literal $korean:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Word { $($word),* }

        /// Each language's words. One text for each is far smaller than a table of pointers.
        pub static TABLE: LazyLock<[Vec<&str>; LANGUAGES.len()]> = LazyLock::new(|| {
            [concat!($($english, "\t"),*), concat!($($japanese, "\t"),*), concat!($($korean, "\t"),*)]
                .map(|words| words.split_terminator('\t').collect())
        });
    };
}

include!("../../assets/words.rs");

thread_local!(static LANGUAGE: Cell<usize> = const { Cell::new(0) });

/// With no choice of the player's, the system's language is followed.
pub fn choose_language(choice: Option<usize>) {
    static SYSTEM: LazyLock<usize> = LazyLock::new(|| {
        platform::locale()
            .and_then(|locale| LANGUAGES.iter().position(|(code, _)| locale.split(['-', '_']).next() == Some(code)))
            .unwrap_or(0)
    });
    LANGUAGE.set(choice.filter(|&choice| choice < LANGUAGES.len()).unwrap_or_else(|| *SYSTEM));
}

pub fn language() -> usize {
    LANGUAGE.get()
}

/// One of a text's translations, or else its first.
pub fn in_language(texts: &[String]) -> &str {
    texts.get(language()).or(texts.first()).map_or("", String::as_str)
}

impl Word {
    pub fn text(self) -> &'static str {
        TABLE[language()][self as usize]
    }

    /// The part of `keyboard|mouse|touch` for a device. The last part serves those that have none.
    pub fn on(self, device: Device) -> &'static str {
        self.text().split('|').take(device as usize + 1).last().unwrap_or_default()
    }

    /// Fills in `{0}`, `{1}` and so on. `{0:one/many}` picks by whether the value is 1.
    pub fn with(self, values: &[&dyn Display]) -> String {
        let mut parts = self.text().split('{');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.filter_map(|part| part.split_once('}')).fold(start, |text, (field, after)| {
            let value = values[usize::from(field.as_bytes()[0] - b'0')].to_string();
            let form = field
                .get(2..)
                .and_then(|forms| forms.split_once('/'))
                .map(|(one, many)| if value == "1" { one } else { many });
            text + form.unwrap_or(&value) + after
        })
    }
}

pub fn explain(fault: &Fault) -> String {
    let word = match fault {
        Fault::Empty => Word::FaultEmpty,
        Fault::TooLarge => Word::FaultTooLarge,
        Fault::Unknown => Word::FaultUnknown,
        Fault::NotUtf8 => Word::FaultNotUtf8,
        Fault::Newer => Word::FaultNewer,
        Fault::PictureTooLarge => Word::FaultPicture,
        Fault::NoLevels => Word::FaultNoLevels,
        Fault::MapTooLarge => Word::FaultMap,
        Fault::ExportTooLarge => Word::FaultExport,
        Fault::BadCode => Word::FaultCode,
        Fault::Level(Flaw::TooLarge) => Word::FlawTooLarge,
        Fault::Level(Flaw::Heroes(0)) => Word::FlawNoHero,
        Fault::Level(Flaw::Heroes(count)) => return Word::FlawHeroes.with(&[count]),
        Fault::Level(Flaw::Counts { crates, goals }) => return Word::FlawCounts.with(&[crates, goals]),
        Fault::Damaged(cause) => return Word::FaultDamaged.with(&[cause]),
        Fault::Unreadable(cause) => return Word::FaultUnreadable.with(&[cause]),
        Fault::Missing(files) => return Word::FaultMissing.with(&[&files.join(", ")]),
        Fault::WrongTile(id, layer) => return Word::FaultTile.with(&[id, layer]),
        Fault::In(part, fault) => return format!("{part}: {}", explain(fault)),
    };
    word.text().to_owned()
}

pub fn explain_video(error: &VideoError) -> String {
    match error {
        VideoError::Unreadable(cause) => Word::FaultUnreadable.with(&[cause]),
        VideoError::Damaged(cause) => Word::FaultDamaged.with(&[cause]),
        VideoError::Unsupported(format) => Word::FaultFormat.with(&[format]),
        VideoError::NeedsFfmpeg(format) => Word::FaultFfmpeg.with(&[format]),
        VideoError::TooLarge => Word::FaultVideoSize.text().to_owned(),
    }
}

/// What an export for Tiled will not have of the file that the map came from.
pub fn list_omissions(map: &Map) -> Option<String> {
    use Word::*;
    let words = [
        NoObjects,
        NoImageLayers,
        NoProperties,
        NoTerrains,
        NoGroups,
        NoInfinity,
        NoParallax,
        NoBackground,
        NoCollections,
    ];
    let names: Vec<_> = map.omitted.iter().map(|&omission| words[omission as usize].text()).collect();
    (!names.is_empty()).then(|| Omitted.with(&[&names.join(", ")]))
}
