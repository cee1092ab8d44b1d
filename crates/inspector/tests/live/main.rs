//! A game with the inspector in it, and a page that is no more than a socket.

mod game;
mod refusals;
mod running;
mod views;
