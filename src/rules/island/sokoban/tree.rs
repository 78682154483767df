//! The positions that a search has reached, each with the haul that led to it.

use super::floor::{Cell, Floor};
use super::position::{Haul, Position};
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// The keys are random already, so they are their own hashes.
#[derive(Default)]
pub struct Unmixed(u64);

impl Hasher for Unmixed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.first_chunk().map_or(0, |&key| u64::from_ne_bytes(key));
    }
}

pub type Table<T> = HashMap<u64, T, BuildHasherDefault<Unmixed>>;
pub type NodeId = u32;

#[derive(Default)]
pub struct Tree {
    /// Each node's boxes and then its player, one node after another.
    cells: Vec<Cell>,
    /// A root is its own parent.
    links: Vec<(NodeId, Haul)>,
    by_hash: Table<NodeId>,
}

impl Tree {
    pub fn nodes(&self) -> usize {
        self.links.len()
    }

    pub fn bytes(&self) -> usize {
        2 * self.cells.capacity() + 12 * self.links.capacity() + 20 * self.by_hash.capacity()
    }

    fn cells_of(&self, node: NodeId) -> (&[Cell], Cell) {
        let count = self.cells.len() / self.links.len() - 1;
        let cells = &self.cells[node as usize * (count + 1)..];
        (&cells[..count], cells[count])
    }

    /// Sets `position` to a node's, after a haul if one is given.
    pub fn load(&self, floor: &Floor, node: NodeId, haul: Option<Haul>, position: &mut Position) {
        let (boxes, player) = self.cells_of(node);
        let player = haul.map_or(player, |haul| floor.step(haul.to, haul.side.into()));
        position.place(floor, boxes, haul.unwrap_or_default(), player);
    }

    /// The node of a position. The boxes are compared too, so that no proof rests on a hash.
    pub fn find(&self, position: &Position, hash: u64) -> Option<NodeId> {
        self.by_hash.get(&hash).copied().filter(|&node| {
            let (boxes, player) = self.cells_of(node);
            player == position.player && boxes.iter().all(|&cell| position.has_box[usize::from(cell)])
        })
    }

    pub fn add(&mut self, position: &Position, hash: u64, link: Option<(NodeId, Haul)>) -> NodeId {
        let node = self.links.len() as NodeId;
        self.cells.extend_from_slice(&position.boxes);
        self.cells.push(position.player);
        self.links.push(link.unwrap_or((node, Haul::default())));
        self.by_hash.insert(hash, node);
        node
    }

    /// The hauls that led to a node, each with the node that it was made from, last first.
    pub fn way_back(&self, mut node: NodeId) -> impl Iterator<Item = (NodeId, Haul)> {
        std::iter::from_fn(move || {
            let (parent, haul) = self.links[node as usize];
            (std::mem::replace(&mut node, parent) != parent).then_some((parent, haul))
        })
    }
}
