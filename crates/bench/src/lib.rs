//! The benchmarks are in `benches/`. The engine must never depend on this crate.
