//! A grid is stored as runs of equal cells, because maps are mostly sea and grass.

use super::map::MAX_SIDE;
use crate::grid::{Grid, Pos};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

#[derive(Serialize, Deserialize)]
struct Runs<T> {
    size: Pos,
    runs: Vec<(u32, T)>,
}

impl<T: Serialize + PartialEq> Serialize for Grid<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let runs = self.cells().chunk_by(T::eq).map(|run| (run.len() as u32, &run[0]));
        Runs { size: self.size(), runs: runs.collect() }.serialize(out)
    }
}

impl<'de, T: Deserialize<'de> + Clone> Deserialize<'de> for Grid<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let Runs::<T> { size, runs } = Runs::deserialize(source)?;
        let sides_fit = [size.x, size.y].iter().all(|side| (1..=MAX_SIDE).contains(side));
        let count: u64 = runs.iter().map(|run| u64::from(run.0)).sum();
        if !sides_fit || count != (size.x * size.y) as u64 {
            return Err(D::Error::custom("the runs do not fill the grid"));
        }
        let mut cells = runs.into_iter().flat_map(|(count, cell)| std::iter::repeat_n(cell, count as usize));
        Ok(Grid::from_fn(size, |_| cells.next().expect("the cells were counted")))
    }
}
