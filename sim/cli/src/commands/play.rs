use std::path::PathBuf;

use clap::Args;
use sparring_eval::Error;
use sparring_play::{Host, News, Server, Setup};

use crate::flags::PlayFlags;
use crate::{Status, terminal};

/// A browser keeps rebound keys for each port, so the default is a fixed one. No known service has it.
const PORT: u16 = 7727;

/// Play the fight yourself, in a browser
#[derive(Args)]
#[command(
    mut_arg("duels", |duels| duels.help("Duels for each bot whose figures stand beside yours [default: 256]")),
    after_help = "Example:\n  sparring play scenarios/boss.toml --name me --out reports/playtest"
)]
pub struct Arguments {
    /// The scenario file. Saving it changes the next try
    scenario: PathBuf,
    /// Your name in the log, and that of the bot which `sparring fit` makes from it
    #[arg(long, default_value = "me")]
    name: String,
    /// The build that you and the bots play [default: `player` for you, and each bot's own]
    #[arg(long, value_name = "NAME")]
    build: Option<String>,
    /// The folder that keeps every try, and adds to those that it has
    #[arg(long, value_name = "DIR", default_value = "reports/playtest")]
    out: PathBuf,
    /// The port on 127.0.0.1, or 0 for any
    #[arg(long, default_value_t = PORT)]
    port: u16,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    play: PlayFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        let Self { scenario, name, build, out, port, no_open, play } = self;
        let (overrides, engine, threads) = (play.overrides(), play.engine.into(), play.threads());
        let tell = |news| match news {
            // A terminal that has gone must not end a fight.
            News::Line(line) => drop(terminal::print(line)),
            News::Warning(warning) => terminal::warn(warning),
        };
        let host =
            Host::new(Setup { scenario, overrides, engine, threads, name, build, out }, &tell)?;
        let server = Server::start(port)?;
        terminal::print(format_args!(
            "Play at {}\nEach try is saved as it ends. Ctrl-C stops.",
            server.address
        ))?;
        if !no_open && let Err(cause) = open::that_detached(&server.address) {
            terminal::warn(format_args!(
                "cannot open a browser: {cause}. Open the address yourself"
            ));
        }
        host.run(&server).map(|()| Status::Done)
    }
}
