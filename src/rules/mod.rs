//! What happens in each game. Nothing here knows of windows, clocks or files.

pub mod builder;
pub mod check;
pub mod chips;
pub mod daily;
pub mod history;
pub mod island;
pub mod map;
pub mod ordered;
pub mod pong;
pub mod rng;
mod runs;
pub mod slide;
pub mod tactics;
