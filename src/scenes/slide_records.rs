//! The records of one size of board, and the review of a solve: where its moves were lost.

use super::{Next, Scene};
use crate::kit::board_view::clock;
use crate::kit::prelude::*;
use crate::kit::progress::SLIDE_RECORDS;
use crate::rules::slide::Board;
use crate::rules::slide::coach::{Coach, Review};
use crate::rules::slide::records::{Records, average};

const CHART_HEIGHT: f32 = 44.0;
const CHARTED_SOLVES: usize = 30;

pub struct Scores {
    size: Pos,
    records: Records,
    review: Option<Review>,
    coach: Coach,
    reviewing: bool,
}

impl Scores {
    pub fn new(board: &Board, moves: Vec<Dir>, cx: &mut Cx) -> Scores {
        let review = (board.is_solved() && Coach::is_exact(board)).then(|| Review::new(board, moves));
        Scores {
            size: board.size(),
            records: cx.store.load(SLIDE_RECORDS).unwrap_or_default(),
            reviewing: review.is_some(),
            review,
            coach: Coach::default(),
        }
    }

    fn record_rows(&self) -> (Vec<Row>, Vec<(f32, Color)>) {
        let times = self.records.times(self.size);
        let time =
            |word: Word, time: Option<u32>| Row::Figure(word.text().to_owned(), time.map_or("-".to_owned(), clock));
        let (best, fewest) = (times.iter().min().copied(), self.records.of(self.size).map(|solve| solve.moves).min());
        let rows = vec![
            Row::Figure(Word::Solves.text().to_owned(), times.len().to_string()),
            time(Word::BestTime, best),
            Row::Figure(Word::FewestMoves.text().to_owned(), fewest.map_or("-".to_owned(), |moves| moves.to_string())),
            time(Word::AverageOf5, average(&times, 5)),
            time(Word::AverageOf12, average(&times, 12)),
            if times.is_empty() { Row::Text(Word::NoRecords.text().to_owned()) } else { Row::Space(CHART_HEIGHT) },
        ];
        let bar = |&time: &u32| (time as f32, if Some(time) == best { colour::GOLD } else { colour::SKY });
        (rows, times[times.len().saturating_sub(CHARTED_SOLVES)..].iter().map(bar).collect())
    }
}

fn review_rows(distances: &[usize]) -> (Vec<Row>, Vec<(f32, Color)>) {
    let figure = |word: Word, value: usize| Row::Figure(word.text().to_owned(), value.to_string());
    let rows = vec![
        figure(Word::YourMoves, distances.len() - 1),
        figure(Word::FewestPossible, distances[0]),
        Row::Space(CHART_HEIGHT),
        Row::Text(Word::ReviewHelp.text().to_owned()),
    ];
    // A move that led away is red, and stands a little proud, so that colour is not the only sign.
    let bar = |pair: &[usize]| {
        if pair[1] > pair[0] { (pair[1] as f32 + 2.0, colour::RED) } else { (pair[0] as f32, colour::SKY) }
    };
    (rows, distances.windows(2).map(bar).collect())
}

impl Scene for Scores {
    fn update(&mut self, input: &Input, _cx: &mut Cx) -> Next {
        match (input, &mut self.review) {
            (Input::Tick(_), Some(review)) => _ = slice(|| review.advance(&mut self.coach).then_some(())),
            (&Input::Button(word @ (Word::Review | Word::Records)), _) => self.reviewing = word == Word::Review,
            _ => {}
        }
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let review = self.review.as_ref().filter(|_| self.reviewing);
        let (mut rows, bars) = match review.map(Review::distances) {
            None => self.record_rows(),
            Some(Some(distances)) => review_rows(&distances),
            Some(None) => (vec![Row::Text(Word::Thinking.text().to_owned()), Row::Space(8.0)], Vec::new()),
        };
        if self.review.is_some() {
            rows.insert(
                0,
                Row::Buttons(vec![
                    Button::new(Word::Review).lit(self.reviewing),
                    Button::new(Word::Records).lit(!self.reviewing),
                ]),
            );
        }
        let chart = ui.dialog(&format!("{} {}×{}", Word::Slide.text(), self.size.x, self.size.y), rows);
        if bars.is_empty() {
            return review.into_iter().for_each(|review| hud::progress(ui, chart, review.progress()));
        }
        ui.well(chart);
        let (inside, highest) = (chart.inset(GAP), bars.iter().fold(1.0, |highest, bar| bar.0.max(highest)));
        let step = (inside.w / bars.len() as f32).min(10.0);
        for (index, (value, colour)) in bars.into_iter().enumerate() {
            let (left, height) = ((index as f32 * step).floor(), (inside.h * value / highest).ceil());
            let width = (((index + 1) as f32 * step).floor() - left - f32::from(step >= 4.0))
                .max(f32::from(colour != colour::SKY));
            ui.add(Rect::new(inside.x + left, inside.bottom() - height, width, height), Widget::Fill(colour));
        }
    }

    fn is_moving(&self) -> bool {
        self.review.as_ref().is_some_and(|review| review.progress() < 1.0)
    }
}
