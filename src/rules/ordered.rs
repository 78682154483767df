//! Sorting that is compiled once. The standard library compiles a sort afresh for each closure, and
//! for each `collect` into a `BTreeMap`, at some 8 KB of every package a time.

/// A stable sort.
pub fn sort_by_rank<T>(items: &mut [T], rank: impl FnMut(&T) -> i64) {
    items.sort_by_cached_key(rank);
}

/// `collect` for a `BTreeMap` or a `BTreeSet`.
pub fn gather<T, C: Default + Extend<T>>(items: impl IntoIterator<Item = T>) -> C {
    let mut gathered = C::default();
    gathered.extend(items);
    gathered
}
