//! `drop7._native`, on which the Python package in `package/` stands. Its stub there has the types.

mod adviser;
mod afterstates;
mod arena;
mod arguments;
mod cluster;
mod episodes;
mod errors;
mod game;
mod game_record;
mod interrupt;
mod pickles;
mod position;
mod position_arrays;
mod settings;

#[pyo3::pymodule]
mod _native {
    use drop7_session::drawing;

    #[pymodule_export]
    use crate::{
        adviser::{evaluate, solve},
        afterstates::afterstates,
        arena::Arena,
        cluster::Cluster,
        episodes::Episodes,
        game::Game,
        position::{Given, Position, disc_digit},
        position_arrays::PositionArrays,
        settings::Settings,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const UNKNOWN: u8 = crate::game::UNKNOWN;
    #[pymodule_export]
    const MAX_MOVES: u32 = drop7_core::Game::MAX_MOVES;
    #[pymodule_export]
    const LAST_LEVEL_TO_DIFFER: u32 = drop7_core::Mode::LAST_LEVEL_TO_DIFFER;
    #[pymodule_export]
    const DISC_COLOURS: [&str; 7] = drawing::DISC_COLOURS;
    #[pymodule_export]
    const GRAY_COLOUR: &str = drawing::GRAY_COLOUR;
    #[pymodule_export]
    const CELL_COLOUR: &str = drawing::CELL_COLOUR;
}
