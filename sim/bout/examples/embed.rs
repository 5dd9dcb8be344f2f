//! A game's loop around a scenario: `cargo run -p sparring-bout --example embed scenarios/boss.toml`

use sparring_bout::combat::{Angle, Command, MoveId, Side, State};
use sparring_bout::{Encounter, Key, Need};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let encounter = Encounter::load(std::env::args_os().nth(1).ok_or("give a scenario's path")?)?;
    let mut scorers = encounter.scorers()?;
    let mut bout = encounter.start(Key::new("casual", 0).pressed())?;
    let ending = loop {
        match bout.advance(&mut ())? {
            Need::Policy(_) => scorers.answer(&mut bout)?,
            // A game would draw its frame here, and play the sounds of the view's events.
            Need::Player(_) => bout.press(read_controller(bout.state()))?,
            Need::Over(ending) => break ending,
            other => return Err(format!("this game cannot meet {other:?}").into()),
        }
    };
    println!("{ending:?} after {} ticks", bout.state().tick());
    Ok(())
}

/// Stands in for the game's input: walk to within 2 m, and make the first move.
fn read_controller(state: &State) -> Command {
    if state.offset(Side::Player).is_within(2_000_000) {
        return Command::Start(MoveId(0), Angle::ZERO);
    }
    Command::Walk(state.bearing(Side::Player))
}
