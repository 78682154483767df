//! Gridcade's tests. None needs a display. Those of public data run where `GRIDCADE_DATA` names it.

mod builder;
mod cli;
mod frame;
mod island;
mod pong;
mod project;
mod share;
mod slide;
mod sokoban;
mod support;
mod tactics;
mod tiled;
mod video;
