mod answers;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use sparring_combat::Side;
use sparring_eval::Error;
use sparring_eval::metrics::Thresholds;
use sparring_eval::output::{Draft, Product, Table};
use sparring_frames::{Attack, of_fighter, of_fighter_unlinked, of_sheet, of_sheet_unlinked};
use sparring_scenario::{Build, FrameSheet, Scenario, SheetOptions};

use crate::flags::{PlayFlags, parse_setting};
use crate::{Status, terminal};

/// Measure each attack's length, advantage, punish window and true combos, or the answers to it
#[derive(Args)]
#[command(after_help = "Examples:\n  sparring frames scenarios/boss.toml --fighter enemy\n  \
                        sparring frames scenarios/champion.toml --answers --html answers.html\n  \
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
    /// For each enemy attack, print when each evasion works and which attacks safely punish it
    #[arg(long, conflicts_with_all = ["links", "fighter"])]
    answers: bool,
    /// Write a page with a chart of those answers
    #[arg(long, value_name = "FILE", conflicts_with_all = ["links", "fighter"])]
    html: Option<PathBuf>,
    /// For the answers: between the fighters' centres as each attack starts [default: the middle of its range]
    #[arg(long, value_name = "METRES", value_parser = parse_distance, conflicts_with_all = ["links", "fighter"])]
    distance: Option<i32>,
    /// Measure only this fighter's attacks [default: both]
    #[arg(long, value_enum)]
    fighter: Option<Fighter>,
    /// The player's build [default: the scenario's [player]]
    #[arg(long, value_name = "NAME")]
    build: Option<String>,
    /// In a group, the kind to measure
    #[arg(long, value_name = "NAME")]
    kind: Option<String>,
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

/// In micrometres.
fn parse_distance(text: &str) -> Result<i32, String> {
    let metres = text.trim().trim_end_matches('m').trim().parse::<f64>().ok();
    let metres = metres.filter(|metres| (0.0..=500.0).contains(metres));
    Ok((metres.ok_or("write a number of metres from 0 to 500, such as 2.5")? * 1e6).round() as i32)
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
        if self.answers || self.html.is_some() || self.distance.is_some() {
            if !is_scenario {
                return Err(Error::Input(format!(
                    "{} is a sheet, which has no player to answer its moves. Give a scenario that names it as `enemy.sheet`",
                    self.file.display()
                )));
            }
            return self.show_answers().map(|()| Status::Done);
        }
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

    fn show_answers(&self) -> Result<(), Error> {
        let (scenario, build) = self.scenario()?;
        let (rules, tick_hz) = (&build.rules, scenario.tick_hz);
        let radii_um = Side::BOTH.map(|side| rules.fighter(side).radius_um);
        let fits_um = radii_um[0] + radii_um[1]
            ..=2 * (rules.arena_radius_um() - radii_um[0].max(radii_um[1]));
        if self.distance.is_some_and(|distance_um| !fits_um.contains(&distance_um)) {
            let [least, most] = [fits_um.start(), fits_um.end()].map(|&um| f64::from(um) / 1e6);
            return Err(Error::Input(format!(
                "--distance: the fighters would stand inside each other or the wall. Give {least} to {most}"
            )));
        }
        let begin = |file| Draft::begin(file, Product::Page, &scenario.files);
        let draft = self.html.as_deref().map(begin).transpose()?;
        let all = sparring_frames::answers_to_enemy(rules, self.distance);
        if let Some(draft) = draft {
            let reaction_ticks = Thresholds::new(&scenario.measure, tick_hz).reaction as u32;
            let page = sparring_frames::answers_page(
                &scenario.name,
                &all,
                tick_hz,
                reaction_ticks,
                &scenario.warnings,
            );
            draft.finish_with(page.as_bytes())?;
        }
        match (self.format, &self.html) {
            (Format::Csv, _) => terminal::write(&answers::csv(&all, tick_hz)),
            (Format::Table, file) => {
                let place =
                    file.as_ref().map(|file| format!("\n\nThe charts are in {}", file.display()));
                terminal::print(answers::tables(&all, tick_hz) + &place.unwrap_or_default())
            }
        }
    }

    fn scenario(&self) -> Result<(Scenario, Build), Error> {
        if !self.columns.is_empty() || self.tab.is_some() || self.frame_rate.is_some() {
            return Err(Error::Input(format!(
                "{} is a scenario, and --column, --tab and --frame-rate are for a sheet. Write them in its `sheet` table",
                self.file.display()
            )));
        }
        let flags = PlayFlags { sets: self.sets.clone(), ..PlayFlags::default() };
        let scenario = flags.scenario(&self.file)?;
        let duel = scenario.duel_with(self.kind.as_deref());
        let duel =
            duel.map_err(|cause| Error::Input(format!("{}: {cause}", self.file.display())))?;
        let scenario = Scenario {
            files: scenario.files.clone(),
            warnings: scenario.warnings.clone(),
            ..duel.clone()
        };
        let name = self.build.as_ref().unwrap_or(&scenario.builds[0].name);
        let build = scenario.builds.iter().find(|build| build.name == *name).ok_or_else(|| {
            let names: Vec<_> = scenario.builds.iter().map(|build| build.name.as_str()).collect();
            Error::Input(format!(
                "--build: there is no `{name}`. Give one of `{}`",
                names.join("`, `")
            ))
        })?;
        let build = build.clone();
        Ok((scenario, build))
    }

    fn of_scenario(&self) -> Result<Vec<Moveset>, Error> {
        let (scenario, build) = self.scenario()?;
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
    let more = [
        "fighter",
        "startup",
        "punish_on_miss",
        "punish_on_block",
        "staggers",
        "extra_hold",
        "uses_to_break",
    ];
    let more = more.into_iter().filter(|_| is_scenario);
    let mut table = Table::new(["move", "total", "on_hit", "on_block"].into_iter().chain(more));
    for moveset in movesets {
        for attack in &moveset.attacks {
            table.text(&attack.name).optional(attack.has_length.then_some(attack.total));
            table.optional(attack.on_hit).optional(attack.on_block);
            if let Some(fighter) = moveset.fighter {
                table.text(fighter).number(attack.startup).number(attack.punish_on_miss);
                table.optional(attack.punish_on_block).number(u8::from(attack.staggers));
                table.number(attack.extra_hold).optional(attack.uses_to_break);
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
    let has_stance = moveset.attacks.iter().any(|it| it.uses_to_break.is_some());
    let more = ["punish\non miss", "punish\non block", "true combos"];
    let more = more.into_iter().chain(has_stance.then_some("uses to\nbreak stance"));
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
        let held = |least: String, ticks: u32| match attack.extra_hold {
            0 => least,
            extra => format!("{least}–{}", ticks + extra),
        };
        let breaks =
            has_stance.then(|| attack.uses_to_break.map_or(UNKNOWN.into(), |it| it.to_string()));
        let cells = [
            attack.name.clone(),
            held(attack.startup.to_string(), attack.startup),
            held(length(Some(attack.total)), attack.total),
            advantage(attack.on_hit) + if needs_poise_broken(attack) { "*" } else { "" },
            advantage(attack.on_block),
            length(Some(attack.punish_on_miss)),
            length(attack.punish_on_block),
            combos.map_or(UNKNOWN.into(), |names| {
                names.chunks(4).map(|line| line.join(", ")).collect::<Vec<_>>().join(",\n")
            }),
        ];
        table.add_row(cells.into_iter().chain(breaks));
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
