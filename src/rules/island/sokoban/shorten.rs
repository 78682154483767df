//! Takes the detours out of a solution. Two hauls exchange their ends, which joins them if one
//! began where the other ended, and the change stays if all that lies between still works.

use super::floor::{Cell, Floor, Way};
use super::hauls::Hauls;
use super::position::{Haul, Position};

/// How many hauls apart two may be.
const REACH: usize = 24;
/// It stops once it has gone over this many cells.
const MOST_WORK: usize = 4_000_000;

struct Step {
    haul: Haul,
    pushes: usize,
    /// What it leaves.
    boxes: Vec<Cell>,
    player: Cell,
}

pub struct Shorten {
    /// The first stands for the start.
    steps: Vec<Step>,
    /// The two that are tried next.
    first: usize,
    second: usize,
    /// Whether this pass over the steps has changed any.
    changed: bool,
    work: usize,
}

impl Shorten {
    pub fn new(floor: &Floor, pushes: &[Haul], position: &mut Position) -> Shorten {
        let mut steps =
            vec![Step { haul: Haul::default(), pushes: 0, boxes: floor.boxes.clone(), player: floor.player }];
        for run in pushes.chunk_by(|push, next| push.to == next.from) {
            let haul = Haul { from: run[0].from, ..run[run.len() - 1] };
            steps.push(steps[steps.len() - 1].then(floor, haul, run.len(), position));
        }
        Shorten { steps, first: 1, second: 1, changed: false, work: 0 }
    }

    /// Tries one pair of hauls. Returns whether there are more to try.
    pub fn advance(&mut self, floor: &Floor, position: &mut Position, hauls: &mut Hauls) -> bool {
        self.second += 1;
        if self.second >= self.steps.len().min(self.first + REACH) {
            let (first, again) = (self.first + 1, self.first + 2 >= self.steps.len());
            (self.first, self.second) = if again { (1, 1) } else { (first, first) };
            return !again || std::mem::take(&mut self.changed);
        }
        let window = &self.steps[self.first..=self.second];
        let (one, other) = (&window[0], &window[window.len() - 1]);
        let crossed = [Haul { from: one.haul.from, ..other.haul }, Haul { from: other.haul.from, ..one.haul }];
        let least =
            |haul: Haul| floor.places[usize::from(haul.from)].distance(floor.places[usize::from(haul.to)]) as usize;
        let most = one.pushes + other.pushes + usize::from(crossed.iter().any(|haul| haul.from == haul.to));
        for [early, late] in [crossed, [crossed[1], crossed[0]], [other.haul, one.haul]] {
            if least(early) + least(late) < most
                && let Some(steps) = self.replay(early, late, floor, position, hauls)
            {
                self.steps.splice(self.first..=self.second, steps);
                (self.second, self.changed) = (self.first, true);
                break;
            }
        }
        self.work < MOST_WORK
    }

    /// The steps between the pair, with other hauls in its place, if they work and are shorter or fewer.
    fn replay(
        &mut self,
        early: Haul,
        late: Haul,
        floor: &Floor,
        position: &mut Position,
        hauls: &mut Hauls,
    ) -> Option<Vec<Step>> {
        let (start, old) = (&self.steps[self.first - 1], &self.steps[self.first..=self.second]);
        let between = old[1..old.len() - 1].iter().map(|step| step.haul);
        let mut steps: Vec<Step> = Vec::new();
        position.set(floor, &start.boxes, start.player);
        for haul in [early].into_iter().chain(between).chain([late]).filter(|haul| haul.from != haul.to) {
            (position.has_box[usize::from(haul.from)] && position.is_free(haul.to)).then_some(())?;
            self.work += floor.cells();
            hauls.find_only(floor, position, Way::Push, haul.from);
            let outcome =
                hauls.like(haul).or_else(|| hauls.found().iter().find(|outcome| outcome.haul.to == haul.to))?;
            steps.push(steps.last().unwrap_or(start).then(floor, outcome.haul, outcome.length.into(), position));
        }
        let size = |steps: &[Step]| (steps.iter().map(|step| step.pushes).sum::<usize>(), steps.len());
        let goes_on = self.second + 1 == self.steps.len() || position.player == old[old.len() - 1].player;
        (goes_on && size(&steps) < size(old)).then_some(steps)
    }

    /// The solution as single pushes.
    pub fn pushes(&self, floor: &Floor, position: &mut Position, hauls: &mut Hauls) -> Vec<Haul> {
        let mut pushes = Vec::new();
        for pair in self.steps.windows(2).rev() {
            position.set(floor, &pair[0].boxes, pair[0].player);
            hauls.find_only(floor, position, Way::Push, pair[1].haul.from);
            pushes.extend(hauls.steps_back(pair[1].haul));
        }
        pushes.reverse();
        pushes
    }
}

impl Step {
    /// The step after this one. `position` is set to what it leaves.
    fn then(&self, floor: &Floor, haul: Haul, pushes: usize, position: &mut Position) -> Step {
        position.place(floor, &self.boxes, haul, floor.step(haul.to, haul.side.into()));
        position.find_regions(floor);
        Step { haul, pushes, boxes: position.boxes.clone(), player: position.player }
    }
}
