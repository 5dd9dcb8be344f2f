//! Fits bots to the logs of other bots, whose traits are known, and has both play a fight that the
//! fit never saw. It shows that the method works on our own bots, and nothing about people.

use std::path::Path;
use std::process::ExitCode;

use sparring_ai::bot::{Style, Traits};
use sparring_ai::{Dice, Stream};
use sparring_eval::run::{self, Effort};
use sparring_eval::{Contest, Error, parallel};
use sparring_fit::{Bench, Trait};
use sparring_policy::EngineChoice;
use sparring_scenario::{Overrides, Source};
use sparring_telemetry::{Stories, TimeUnit, export_run};

const PLAYERS: usize = 20;
const LOGGED_DUELS: u64 = 60;
const HARD_DUELS: u64 = 4096;
const STYLES: [(&str, Style); 5] = [
    ("balanced", Style::Balanced),
    ("dodger", Style::Dodger),
    ("blocker", Style::Blocker),
    ("balanced", Style::Balanced),
    ("parrier", Style::Parrier),
];

type Keys = Vec<(&'static str, String)>;

/// A player's keys, and its true traits in the order of [`Trait::ALL`]. Its traits stray from its
/// skill evenly within bounds, which is not how the fit expects them to.
fn player(place: usize, dice: &mut Dice) -> (Keys, [f64; 11]) {
    let mut within = |low: f64, high: f64| low + (high - low) * dice.unit();
    let skill = 0.05 + 0.9 * (place as f64 + within(0.0, 1.0)) / PLAYERS as f64;
    let (style_name, style) = STYLES[place % STYLES.len()];
    let it = Traits::new(skill, style);
    let mu = (it.reaction_mu_ms + within(-60.0, 60.0)).round();
    let tau = (it.reaction_tau_ms * within(0.7, 1.4)).round();
    let timing = (it.timing_error_ms * within(0.6, 1.6)).round();
    let (panic, greed) = (it.panic * within(0.4, 1.7), it.greed * within(0.4, 1.7));
    let practice = within(1.0, 9.0).floor();
    let keys = vec![
        ("skill", skill.to_string()),
        ("style", style_name.into()),
        ("reaction_mu", format!("{mu}ms")),
        ("reaction_tau", format!("{tau}ms")),
        ("timing_error", format!("{timing}ms")),
        ("panic", panic.to_string()),
        ("greed", greed.to_string()),
        ("practice", practice.to_string()),
    ];
    let (dodge, block, parry) = (it.dodge_weight, it.block_weight, it.parry_weight);
    (
        keys,
        [skill, mu + tau, timing, panic, greed, dodge, block, parry, 0.0, it.initiative, practice],
    )
}

fn contest(
    source: &Source,
    name: &str,
    keys: &Keys,
    duels: u64,
    seed: u64,
) -> Result<Contest, Error> {
    let sets =
        keys.iter().map(|(key, value)| (format!("bots.{name}.{key}"), value.clone())).collect();
    let (bots, duels, seed) = (Some(vec![name.into()]), Some(duels), Some(seed));
    let overrides = Overrides { sets, bots, duels, seed, ..Overrides::default() };
    Contest::load(source.compile(&overrides)?, EngineChoice::Auto)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

fn main() -> Result<ExitCode, Error> {
    let mut arguments = std::env::args().skip(1);
    let folder =
        arguments.next().expect("give the folder of the shipped scenarios, and then a seed");
    let seed = arguments.next().map_or(1, |it| it.parse().expect("the seed is a whole number"));
    let read = |name: &str| Source::read(&Path::new(&folder).join(name));
    let (normal, hard, overrides) =
        (read("normal.toml")?, read("hard.toml")?, Overrides::default());
    let effort = Effort { threads: parallel::default_threads(), progress: &|_| {} };
    let plain = Contest::load(normal.compile(&overrides)?, EngineChoice::Auto)?;
    let bench = Bench { source: &normal, overrides: &overrides, contest: &plain, effort };
    let wins_on_hard = |name: &str, keys: &Keys| {
        let results =
            run::play(&contest(&hard, name, keys, HARD_DUELS, seed)?, 0..HARD_DUELS, effort, None)?
                .results;
        Ok::<_, Error>(results.value(&results.bots[0], "player_win_rate").unwrap_or(0.0))
    };

    let (dice, mut rows) = (&mut Dice::new(seed, "recovery", 0, Stream::Setup), Vec::new());
    println!("player  style      skill, fitted  reaction, fitted  wins on Hard, fitted  duels");
    for place in 0..PLAYERS {
        let ((keys, truth), name, mut log) =
            (player(place, dice), format!("p{place}"), String::new());
        export_run(&contest(&normal, &name, &keys, LOGGED_DUELS, seed + 100)?, effort, |lines| {
            log += lines;
            Ok(())
        })?;
        let stories = Stories::of("log.jsonl".as_ref(), &log, TimeUnit::default())?;
        let subjects = sparring_fit::subjects(stories, &plain.scenario, &mut Vec::new());
        let fitted = subjects.map_err(Error::Input)?[0].fit(&bench)?;
        let wins = [
            wins_on_hard(&name, &keys)?,
            wins_on_hard("fitted", &fitted.makeup.keys("player").into())?,
        ];
        println!(
            "{name:7} {:10} {:5.2} {:7.2} {:9.0} {:7.0} {:12.1}% {:6.1}% {:6} {}",
            keys[1].1,
            truth[0],
            fitted.makeup.skill,
            truth[1],
            Trait::Reaction.of(&fitted.makeup),
            wins[0] * 100.0,
            wins[1] * 100.0,
            fitted.played_duels,
            fitted.comparison.misfits.first().map_or("", |it| &it.name),
        );
        rows.push((truth, fitted, wins));
    }

    println!("\ntrait               median error  in the interval  told");
    let errors = Trait::ALL.map(|of| {
        let pairs =
            Vec::from_iter(rows.iter().map(|it| (it.0[of as usize], it.1.estimates[of as usize])));
        let error = median(pairs.iter().map(|(truth, it)| (it.value - truth).abs()).collect());
        // A fitted share is rounded to a hundredth.
        let covered = pairs
            .iter()
            .filter(|(truth, it)| (it.low - 0.005..=it.high + 0.005).contains(truth))
            .count();
        let told = pairs.iter().filter(|it| it.1.is_told).count();
        println!("{:19} {error:12.3} {covered:16} {told:5}", of.name());
        error
    });
    let near = rows.iter().filter(|it| (it.2[0] - it.2[1]).abs() <= 0.1).count();
    let most = rows.iter().map(|it| it.1.played_duels).max().unwrap_or(0);
    let misfits = rows.iter().filter(|it| !it.1.fits()).count();
    println!(
        "\nWins on Hard are within 10 points for {near} of {PLAYERS}, and off by a median of {:.1}.",
        median(rows.iter().map(|it| (it.2[0] - it.2[1]).abs() * 100.0).collect())
    );
    println!("No bot was said to fit {misfits}. The dearest fit played {most} duels.");
    println!(
        "The targets are errors under 0.1 in skill and 25 ms in reaction, 16 of 20, and 200,000 duels."
    );
    let is_met = errors[0] < 0.1 && errors[1] < 25.0 && near >= 16 && most <= 200_000;
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
