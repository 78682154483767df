//! What each trait of a haul adds to its cost. Ten points make a haul e times less likely to be the next
//! of a solution. The figures began as a logistic fit to solutions; docs/architecture.md has the method.

pub type Cost = i32;

/// What the haul does to the plan: packs a box, packs one but splits the floor, nothing, undoes one step, or more.
pub const PACKING: [Cost; 5] = [4, 3, 0, 10, 20];
/// By the change in the number of regions, from -2 to 2.
pub const REGIONS: [Cost; 5] = [4, 0, 8, 23, 26];
/// By the change in how many boxes this one keeps from the targets: fewer, the same or more.
pub const BLOCKED: [Cost; 3] = [0, 6, 8];
/// By the runs of open sides round the box where it was, and where it ends. Two or more mean a narrow place.
pub const RUNS_BEFORE: [Cost; 4] = [4, 2, 0, 0];
pub const RUNS_AFTER: [Cost; 4] = [11, 0, 8, 8];
/// By the loose boxes beside it where it was, and where it ends.
pub const BESIDE_BEFORE: [Cost; 3] = [8, 6, 0];
pub const BESIDE_AFTER: [Cost; 3] = [0, 4, 8];
/// By its length: 1, 2 or 3, 4 to 7 and so on.
pub const LENGTH: [Cost; 5] = [12, 9, 9, 7, 0];
/// It ends much further from a target, further, as far, nearer, much nearer, or it packs.
pub const NEARER: [Cost; 6] = [16, 8, 4, 8, 12, 0];
/// It is on a target neither before nor after, only before, only after, or both.
pub const ON_TARGET: [Cost; 4] = [11, 12, 0, 10];
/// By the number of sides from which the box can go on.
pub const ONWARD: [Cost; 5] = [10, 5, 3, 0, 6];
/// The last haul left this box fewer hauls, as many, more, many more, or its first.
pub const FREED: [Cost; 5] = [15, 18, 5, 0, 0];
/// By the number of this box's hauls: 1, 2 or 3, 4 to 7 and so on.
pub const CHOICES: [Cost; 7] = [0, 1, 4, 6, 11, 18, 11];
/// This box can get to no target, to one, or it can pack.
pub const CAN_ARRIVE: [Cost; 3] = [1, 5, 4];
/// For the best haul of each box, and for the pick of each advisor, in the order of `Aim`.
pub const BEST_OF_BOX: Cost = -10;
pub const PICKED: [Cost; 5] = [-16, -4, -7, -25, -6];
