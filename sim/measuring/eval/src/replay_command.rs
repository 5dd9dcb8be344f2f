use std::path::Path;

use sparring_policy::EngineChoice;
use sparring_scenario::Overrides;

/// Writes the `sparring replay` lines of one run, for this platform's shell in the run's working directory.
#[derive(Clone, Debug)]
pub struct ReplayCommand {
    scenario: String,
    flags: Vec<String>,
}

impl ReplayCommand {
    /// Keeps the flags that can change a duel. The duel count and the other bots cannot.
    pub fn new(scenario: &Path, overrides: &Overrides, engine: EngineChoice) -> Self {
        let seed = overrides.seed.map(|seed| flag("seed", &seed.to_string()));
        let models = overrides.models.iter().map(|(slot, file)| match slot {
            Some(slot) => flag("model", &format!("{slot}={}", file.display())),
            None => flag("model", &file.to_string_lossy()),
        });
        let sets = overrides.sets.iter().map(|(key, value)| flag("set", &format!("{key}={value}")));
        let engine = match engine {
            EngineChoice::Auto => None,
            EngineChoice::Builtin => Some(flag("engine", "builtin")),
            EngineChoice::Ort => Some(flag("engine", "ort")),
        };
        let scenario = scenario.to_string_lossy();
        let folder = if scenario.starts_with('-') { "./" } else { "" };
        Self {
            scenario: quoted(&format!("{folder}{scenario}")),
            flags: seed.into_iter().chain(models).chain(sets).chain(engine).collect(),
        }
    }

    /// For the duels of the finished run in this folder.
    pub fn of_run(folder: &Path) -> Self {
        Self { scenario: flag("from", &folder.to_string_lossy()), flags: Vec::new() }
    }

    /// The line that replays a duel, or explains one of its ticks.
    pub fn of(&self, bot: &str, duel: u64, tick: Option<u32>) -> String {
        let start = format!("sparring replay {} {} --duel {duel}", self.scenario, flag("bot", bot));
        let rest = tick.map(|tick| format!("--tick {tick}")).into_iter().chain(self.flags.clone());
        rest.fold(start, |line, word| format!("{line} {word}"))
    }
}

/// A value that starts with a dash would be read as the next flag.
fn flag(name: &str, value: &str) -> String {
    format!("--{name}{}{}", if value.starts_with('-') { '=' } else { ' ' }, quoted(value))
}

fn quoted(word: &str) -> String {
    if cfg!(windows) {
        return quoted_for_windows(word);
    }
    shlex::Quoter::new().allow_nul(true).quote(word).expect("only a NUL is ever refused").into()
}

/// PowerShell and cmd.exe read double quotes alike, unless these hold a character that one of them
/// expands. Such a word gets PowerShell's single quotes.
fn quoted_for_windows(word: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || r"._-/\:=+".contains(it);
    let is_expanded = |it: char| it.is_control() || "$`%!\"“”„".contains(it);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if word.contains(is_expanded) {
        let doubled = |it| std::iter::repeat_n(it, if "'‘’‚‛".contains(it) { 2 } else { 1 });
        format!("'{}'", String::from_iter(word.chars().flat_map(doubled)))
    } else {
        // A program would take a last backslash to escape the closing quote.
        format!("\"{word}{}\"", &word[word.trim_end_matches('\\').len()..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_stay_words_on_windows() {
        for (word, expected) in [
            (r"C:\game\normal.toml", r"C:\game\normal.toml"),
            ("knobs.difficulty=0.8", "knobs.difficulty=0.8"),
            ("", r#""""#),
            ("it's mine & yours", r#""it's mine & yours""#),
            (r"my runs\", r#""my runs\\""#),
            ("a,b", r#""a,b""#),
            ("$(it's) %PATH%", "'$(it''s) %PATH%'"),
            ("‘$’", "'‘‘$’’'"),
        ] {
            assert_eq!(quoted_for_windows(word), expected);
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_shell_reads_back_the_flags_that_change_a_duel() {
        let overrides = Overrides {
            sets: vec![("enemy.name".into(), "$(it's) *".into())],
            models: vec![(Some("rage".into()), "my model.onnx".into())],
            duels: Some(9),
            seed: Some(4),
            bots: Some(vec!["other".into()]),
        };
        let command = ReplayCommand::new("-my game.toml".as_ref(), &overrides, EngineChoice::Ort);
        assert_eq!(
            shlex::split(&command.of("-odd bot", 17, Some(3))).unwrap().join("|"),
            "sparring|replay|./-my game.toml|--bot=-odd bot|--duel|17|--tick|3|--seed|4|\
             --model|rage=my model.onnx|--set|enemy.name=$(it's) *|--engine|ort"
        );
    }
}
