use std::path::PathBuf;

use clap::{Args, ValueEnum};
use sparring_combat::Side;
use sparring_eval::Error;
use sparring_eval::output::Table;
use sparring_frames::{Attack, of_fighter, of_fighter_unlinked, of_sheet, of_sheet_unlinked};
use sparring_scenario::{FrameSheet, SheetOptions};

use crate::flags::{PlayFlags, parse_setting};
use crate::{Status, terminal};

/// Measure each attack's length, advantage, punish window and true combos
#[derive(Args)]
#[command(after_help = "Examples:\n  sparring frames scenarios/boss.toml --fighter enemy\n  \
                        sparring frames moves.csv --format csv --links\n  \
                        sparring frames roster.xlsx --tab Ogre --column startup=Impact")]
pub struct Arguments {
    /// A scenario (.toml), or a sheet of frame data (CSV, .xlsx or .ods)
    #[arg(value_name = "SCENARIO|SHEET")]
    file: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print every ordered pair of attacks, and whether it is a true combo
    #[arg(long)]
    links: bool,
    /// Measure only this fighter's attacks [default: both]
    #[arg(long, value_enum)]
    fighter: Option<Fighter>,
    /// The player's build [default: the scenario's [player]]
    #[arg(long, value_name = "NAME")]
    build: Option<String>,
    /// Change any scenario key, such as knobs.difficulty=0.8. Repeatable
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_setting)]
    sets: Vec<(String, String)>,
    /// For a sheet: the heading of a key's column, or nothing after `=` for none. Repeatable
    #[arg(long = "column", value_name = "KEY=HEADING", value_parser = parse_column)]
    columns: Vec<(String, String)>,
    /// For a workbook: the tab to read [default: the only one with moves]
    #[arg(long, value_name = "NAME")]
    tab: Option<String>,
    /// For a sheet with times in seconds or milliseconds: the frames in a second
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    frame_rate: Option<u32>,
}

fn parse_column(text: &str) -> Result<(String, String), String> {
    parse_setting(text).map_err(|_| "write KEY=HEADING, such as startup=Impact".into())
}

#[derive(ValueEnum, Clone, Copy, Default, PartialEq, Eq)]
enum Format {
    #[default]
    Table,
    Csv,
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
enum Fighter {
    Enemy,
    Player,
}

struct Moveset {
    /// None for a sheet.
    fighter: Option<&'static str>,
    title: String,
    attacks: Vec<Attack>,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        let is_scenario = self.file.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        let movesets = if is_scenario { self.of_scenario()? } else { vec![self.of_sheet()?] };
        match (self.format, self.links) {
            (Format::Csv, false) => terminal::write(&attacks_csv(&movesets, is_scenario))?,
            (Format::Csv, true) => terminal::write(&links_csv(&movesets, is_scenario))?,
            (Format::Table, links) => {
                let table = if links { links_table } else { attacks_table };
                let shown = movesets.iter().map(|it| format!("{}\n{}", it.title, table(it)));
                terminal::print(shown.collect::<Vec<_>>().join("\n\n"))?;
            }
        }
        Ok(Status::Done)
    }

    fn shows_links(&self) -> bool {
        self.links || self.format == Format::Table
    }

    fn of_scenario(&self) -> Result<Vec<Moveset>, Error> {
        if !self.columns.is_empty() || self.tab.is_some() || self.frame_rate.is_some() {
            return Err(Error::Input(format!(
                "{} is a scenario, and --column, --tab and --frame-rate are for a sheet. Write them in its `sheet` table",
                self.file.display()
            )));
        }
        let flags = PlayFlags { sets: self.sets.clone(), ..PlayFlags::default() };
        let scenario = flags.scenario(&self.file)?;
        let name = self.build.as_ref().unwrap_or(&scenario.builds[0].name);
        let build = scenario.builds.iter().find(|build| build.name == *name).ok_or_else(|| {
            let names: Vec<_> = scenario.builds.iter().map(|build| build.name.as_str()).collect();
            Error::Input(format!(
                "--build: there is no `{name}`. Give one of `{}`",
                names.join("`, `")
            ))
        })?;
        let sides =
            [(Fighter::Enemy, Side::Enemy, "enemy"), (Fighter::Player, Side::Player, "player")];
        let sides = sides.into_iter().filter(|side| self.fighter.is_none_or(|only| only == side.0));
        let measure = if self.shows_links() { of_fighter } else { of_fighter_unlinked };
        let moveset = |(_, side, fighter)| Moveset {
            fighter: Some(fighter),
            title: format!("The {fighter}'s attacks, in frames at {} a second", scenario.tick_hz),
            attacks: measure(&build.rules, side),
        };
        Ok(sides.map(moveset).collect())
    }

    fn of_sheet(&self) -> Result<Moveset, Error> {
        let path = self.file.display();
        if self.fighter.is_some() || self.build.is_some() || !self.sets.is_empty() {
            return Err(Error::Input(format!(
                "{path} is a sheet, and --fighter, --build and --set are for a scenario. Leave them out"
            )));
        }
        let options = SheetOptions {
            columns: self.columns.clone(),
            tab: self.tab.clone(),
            frame_rate: self.frame_rate,
        };
        let sheet = FrameSheet::read_with(&self.file, &options)?;
        sheet.warnings.iter().for_each(terminal::warn);
        let measure = if self.shows_links() { of_sheet } else { of_sheet_unlinked };
        let attacks = measure(&sheet.moves);
        Ok(Moveset { fighter: None, title: format!("{path}, in frames"), attacks })
    }
}

impl Moveset {
    /// Each ordered pair, and whether it is a true combo if that is known.
    fn pairs(&self) -> impl Iterator<Item = (&str, &str, Option<bool>)> {
        self.attacks.iter().flat_map(|first| {
            self.attacks.iter().enumerate().map(|(place, second)| {
                (&*first.name, &*second.name, first.links.as_ref().map(|links| links[place]))
            })
        })
    }
}

fn attacks_csv(movesets: &[Moveset], is_scenario: bool) -> Vec<u8> {
    let more = ["fighter", "startup", "punish_on_miss", "punish_on_block", "staggers"];
    let more = more.into_iter().filter(|_| is_scenario);
    let mut table = Table::new(["move", "total", "on_hit", "on_block"].into_iter().chain(more));
    for moveset in movesets {
        for attack in &moveset.attacks {
            table.text(&attack.name).optional(attack.has_length.then_some(attack.total));
            table.optional(attack.on_hit).optional(attack.on_block);
            if let Some(fighter) = moveset.fighter {
                table.text(fighter).number(attack.startup).number(attack.punish_on_miss);
                table.optional(attack.punish_on_block).number(u8::from(attack.staggers));
            }
            table.end_row();
        }
    }
    table.into_bytes()
}

fn links_csv(movesets: &[Moveset], is_scenario: bool) -> Vec<u8> {
    let more = is_scenario.then_some("fighter");
    let mut table = Table::new(["first", "second", "true_combo"].into_iter().chain(more));
    for moveset in movesets {
        for (first, second, links) in moveset.pairs() {
            table.text(first).text(second).optional(links.map(u8::from));
            moveset.fighter.into_iter().fold(&mut table, Table::text).end_row();
        }
    }
    table.into_bytes()
}

const UNKNOWN: &str = "–";

fn attacks_table(moveset: &Moveset) -> String {
    let header = ["move", "startup", "total", "on hit", "on block"];
    let more = ["punish\non miss", "punish\non block", "true combos"];
    let mut table = terminal::table(header.into_iter().chain(more), 1);
    let advantage = |ticks: Option<i32>| match ticks {
        None => UNKNOWN.into(),
        Some(0) => "0".into(),
        Some(ticks) => format!("{ticks:+}"),
    };
    let needs_poise_broken = |attack: &Attack| moveset.fighter.is_some() && !attack.staggers;
    for attack in &moveset.attacks {
        let length = |ticks: Option<u32>| {
            ticks.filter(|_| attack.has_length).map_or(UNKNOWN.into(), |ticks| ticks.to_string())
        };
        let combos = attack.links.as_ref().map(|links| {
            let linked = moveset.attacks.iter().zip(links).filter(|(_, links)| **links);
            linked.map(|(next, _)| next.name.as_str()).collect::<Vec<_>>()
        });
        table.add_row([
            attack.name.clone(),
            attack.startup.to_string(),
            length(Some(attack.total)),
            advantage(attack.on_hit) + if needs_poise_broken(attack) { "*" } else { "" },
            advantage(attack.on_block),
            length(Some(attack.punish_on_miss)),
            length(attack.punish_on_block),
            combos.map_or(UNKNOWN.into(), |names| {
                names.chunks(4).map(|line| line.join(", ")).collect::<Vec<_>>().join(",\n")
            }),
        ]);
    }
    let note =
        "\n* Only once the defender staggers, which this attack alone does not make them do.";
    format!("{table}{}", if moveset.attacks.iter().any(needs_poise_broken) { note } else { "" })
}

fn links_table(moveset: &Moveset) -> String {
    let mut table = terminal::table(["first", "second", "true combo"], 3);
    for (first, second, links) in moveset.pairs() {
        table.add_row([
            first,
            second,
            links.map_or(UNKNOWN, |links| if links { "yes" } else { "no" }),
        ]);
    }
    table.to_string()
}
