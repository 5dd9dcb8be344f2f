//! The fitted bots, as a scenario that extends the one that was played.

use std::fmt::Write;
use std::path::Path;

use serde_json::Value;
use sparring_eval::Error;
use sparring_gate::figures::counted;
use sparring_sweep::Overlay;

use crate::makeup::Makeup;
use crate::player::{Fitted, Subject};
use crate::trials::Bench;

/// How the file begins, which tells it from one that somebody wrote.
const OPENING: &str = "# Written by `sparring fit`.";

/// The name that each player's bot will have. Fails if the file at `out` has a bot that would be lost.
pub fn names(bench: &Bench<'_>, subjects: &[Subject], out: &Path) -> Result<Vec<String>, Error> {
    let mut names: Vec<String> = Vec::new();
    for it in subjects {
        let name = name_for(bench, it, &names)?;
        names.push(name);
    }
    let earlier = if out.is_file() {
        std::fs::read_to_string(out).unwrap_or_default()
    } else {
        String::new()
    };
    let bots =
        earlier.lines().filter_map(|line| line.trim().strip_prefix("[bots.")?.strip_suffix(']'));
    let lost = Vec::from_iter(
        bots.map(|it| it.trim_matches('"')).filter(|it| names.iter().all(|name| name != it)),
    );
    if lost.is_empty() {
        return Ok(names);
    }
    let (out, lost) = (out.display(), lost.join("`, `"));
    Err(Error::Input(format!(
        "{out} has `{lost}`, which would be lost. Give their logs too, or another --out"
    )))
}

/// The TOML for the file `out`, in which the bots have these names. `path` is the scenario's.
pub fn text(
    bench: &Bench<'_>,
    path: &Path,
    fitted: &[Fitted],
    names: &[String],
    out: &Path,
) -> Result<String, Error> {
    let bots = names.iter().zip(fitted).map(|(name, it)| (name.clone(), &*it.build, &it.makeup));
    let scenario = &bench.with_bots(bots)?;
    let folder = Path::new(".")
        .join(out.parent().filter(|_| !out.exists() || out.is_file()).unwrap_or("".as_ref()));
    let overlay = Overlay { path, scenario, overrides: bench.overrides, out: &folder };
    let mut keys = overlay.keys()?;
    keys["run"]["bots"] = Value::from(names);
    let tables = String::from_iter(names.iter().zip(fitted).map(|(name, it)| table(name, it)));
    let text = overlay.text(&keys, &tables)?;
    Ok(format!("{OPENING} Each bot is a model of one player, made from a log.\n{text}"))
}

/// The log's name, as near as a bot can have it. A bot of the scenario's that has keys beyond the
/// fitted ones would pass them on, so its name is not taken.
fn name_for(bench: &Bench<'_>, subject: &Subject, taken: &[String]) -> Result<String, Error> {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "_- ".contains(letter);
    let name = subject.name.replace(|letter| !is_allowed(letter), "_");
    let name = if name.starts_with('-') { format!("_{name}") } else { name };
    let keys_under = |name: &str| {
        let mut scenario = bench.with_bots([(
            name.to_owned(),
            &*subject.build,
            &Makeup::drawn(&Default::default()),
        )])?;
        Ok::<_, Error>(scenario.resolved["bots"][name].take())
    };
    let own = keys_under("_fitted")?;
    let others = (1..=taken.len() + 9)
        .map(|it| if it == 1 { format!("{name}_fitted") } else { format!("{name}_fitted_{it}") });
    let mut free = [name.clone()].into_iter().chain(others).filter(|it| !taken.contains(it));
    free.find(|it| keys_under(it).is_ok_and(|keys| keys == own)).ok_or_else(|| {
        Error::Input(format!(
            "`{}` cannot be the name of a bot. Give it another in the log",
            subject.name
        ))
    })
}

fn table(name: &str, fitted: &Fitted) -> String {
    let mut lines =
        vec![format!("# From {}. The 95% intervals:", counted(fitted.fitted_duels as u64, "duel"))];
    lines.extend(fitted.estimates.iter().map(|it| {
        let doubt = if it.is_told { "" } else { ", which the log cannot tell" };
        format!("#   {}: {}{doubt}", it.of.name(), it.show()[1])
    }));
    if !fitted.fits() {
        lines.push(
            "# No bot fits this player. This is only the nearest, so do not tune a fight on it."
                .into(),
        );
    }
    let is_bare = name.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    let key = if is_bare { name.into() } else { Value::from(name).to_string() };
    let mut text = format!("\n{}\n[bots.{key}]\n", lines.join("\n"));
    for (key, value) in fitted.makeup.keys(&fitted.build) {
        writeln!(text, "{key} = {value}").expect("a string takes any text");
    }
    text
}
