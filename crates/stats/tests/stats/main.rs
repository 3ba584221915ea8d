//! The figures against published cases, at the extremes, and in simulations with known truth.

mod cases;
mod extremes;
mod simulations;
