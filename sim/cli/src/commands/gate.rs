use std::path::{Path, PathBuf};

use clap::Args;
use sparring_eval::output::{Contents, Folder, Manifest};
use sparring_eval::run::{self, Effort};
use sparring_eval::{Contest, Error, ReplayCommand};
use sparring_gate::{
    Finished, Limits, Snapshot, Timing, Trial, baseline, files, measure_mismatch, time_in_turn,
};
use sparring_report::{inputs, report};
use sparring_scenario::{Overrides, Source};

use crate::flags::{PlayFlags, parse_model};
use crate::{Status, terminal, verdict};

/// Judge an enemy against a baseline and budgets: exit 0 to pass, 1 to fail, 3 if inconclusive
#[derive(Args)]
#[command(
    after_help = "Example:\n  sparring gate scenarios/normal.toml --model new.onnx \\\n      --baseline baselines/normal.csv"
)]
pub struct Arguments {
    /// The scenario files, which get one verdict
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// A baseline, or a folder with NAME.csv for each scenario [default: judge budgets alone]
    #[arg(long, value_name = "FILE|DIR")]
    baseline: Option<PathBuf>,
    /// Play this model too, as the baseline. SLOT=FILE names one of several policies
    #[arg(long = "baseline-model", value_name = "FILE", value_parser = parse_model, conflicts_with = "baseline")]
    baseline_models: Vec<(Option<String>, PathBuf)>,
    /// Take the limits from this scenario, or from its namesake in this folder
    #[arg(long, value_name = "FILE|DIR")]
    limits: Option<PathBuf>,
    /// The folder to write in
    #[arg(long, value_name = "DIR", default_value = "reports/gate")]
    out: PathBuf,
    #[command(flatten)]
    play: PlayFlags,
}

/// One scenario, checked and ready to play.
struct Entry<'a> {
    path: &'a Path,
    contest: Contest,
    limits: Limits,
    reference: Reference,
    notes: Vec<String>,
}

/// What the candidate is compared with.
enum Reference {
    Nothing,
    Stored(Box<Snapshot>),
    Played(Box<Contest>),
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        verdict::check_names(&self.scenarios)?;
        let entries = self.scenarios.iter().map(|path| self.prepare(path));
        let entries = entries.collect::<Result<Vec<_>, _>>()?;
        // With several scenarios, each one's files go in a folder of its name.
        let open = |path: &Path| Folder::open_for(path, Contents::Run);
        let top = open(&self.out)?;
        let own = entries.iter().filter(|_| entries.len() > 1);
        let own = own.map(|entry| open(&self.out.join(&entry.contest.scenario.name)));
        let own = own.collect::<Result<Vec<_>, _>>()?;

        let trials = entries.into_iter().enumerate();
        let trials = trials.map(|(place, entry)| self.play(entry, own.get(place).unwrap_or(&top)));
        let (trials, contests): (Vec<_>, Vec<_>) = trials.collect::<Result<_, _>>()?;
        let answers = sparring_gate::judge(trials)?;

        for (folder, answers) in own.iter().zip(answers.chunks(1)).chain([(&top, &answers[..])]) {
            files::stage(folder, answers)?;
            let is_own =
                |it: &&Contest| matches!(answers, [one] if one.candidate.name == it.scenario.name);
            report::stage(folder, contests.iter().find(is_own))?;
            self.spare_baselines(folder)?;
        }
        own.into_iter().chain([top]).try_for_each(Folder::commit)?;
        verdict::show(&answers, Some(&self.out))
    }

    fn prepare<'a>(&self, path: &'a Path) -> Result<Entry<'a>, Error> {
        let mut notes = Vec::new();
        let (contest, reference) = if let Some(file) = self.baseline_file(path)? {
            let stored = baseline::read(&file)?;
            let flags = self.flags_for(path, &file, &stored, &mut notes)?;
            (flags.contest(path)?, Reference::Stored(stored.into()))
        } else if self.baseline_models.is_empty() {
            (self.play.contest(path)?, Reference::Nothing)
        } else {
            let flags = PlayFlags { models: self.baseline_models.clone(), ..self.play.clone() };
            let (contest, accepted) = (self.play.contest(path)?, flags.contest(path)?);
            notes.push(if contest.model_hash() == accepted.model_hash() {
                "Both sides play the same scenario and the same model, so the margins show nothing. Give the new model with --model.".into()
            } else {
                "Both sides play this scenario under these flags, so only the models are compared.".into()
            });
            (contest, Reference::Played(accepted.into()))
        };
        let mut limits = Limits::of(&contest.scenario)?;
        if let Some(given) = &self.limits {
            let file = self.file_for("--limits", given, path, "toml")?;
            let is_trusted = |key: &str| matches!(key.split('.').next(), Some("gate" | "measure"));
            let sets = self.play.sets.iter().filter(|set| is_trusted(&set.0));
            let overrides = Overrides { sets: sets.cloned().collect(), ..Overrides::default() };
            let trusted = Source::read(&file)?.compile(&overrides)?;
            if let Some(cause) = measure_mismatch(&trusted.resolved, &contest.scenario.resolved)? {
                let file = file.display();
                return Err(Error::Input(format!("{file}: {cause}. Give both scenarios the same")));
            }
            limits = Limits::of(&trusted)?;
            notes.push(format!("The limits are those of {}.", file.display()));
        }
        Ok(Entry { path, contest, limits, reference, notes })
    }

    fn baseline_file(&self, scenario: &Path) -> Result<Option<PathBuf>, Error> {
        let file = |given| self.file_for("--baseline", given, scenario, "csv");
        self.baseline.as_deref().map(file).transpose()
    }

    fn file_for(
        &self,
        flag: &str,
        given: &Path,
        scenario: &Path,
        extension: &str,
    ) -> Result<PathBuf, Error> {
        if given.is_dir() {
            Ok(given.join(format!("{}.{extension}", verdict::name_of(scenario))))
        } else if self.scenarios.len() == 1 {
            Ok(given.into())
        } else {
            Err(verdict::needs_folder(flag, given))
        }
    }

    /// The flags that play the baseline's duels.
    fn flags_for(
        &self,
        path: &Path,
        file: &Path,
        stored: &Snapshot,
        notes: &mut Vec<String>,
    ) -> Result<PlayFlags, Error> {
        let refuse = |message: String| Err(Error::Input(format!("{}: {message}", file.display())));
        let (source, play) = (Source::read(path)?, &self.play);
        let asked = source.compile(&play.overrides())?;
        if let Some(cause) = stored.mismatch(&asked.resolved)? {
            return refuse(format!("{cause}. Make it again with `sparring baseline`"));
        }
        let is_set = |name| play.sets.iter().any(|(key, _)| key.strip_prefix("run.") == Some(name));
        for (name, flag, asked, stored) in [
            ("duels", play.duels, asked.duels, stored.duels),
            ("seed", play.seed, asked.seed, stored.seed),
        ] {
            if asked != stored && (flag.is_some() || is_set(name)) {
                return refuse(format!(
                    "the gate plays the baseline's own duels, and it has {name} = {stored}, not {asked}. Leave out --{name}, make a baseline with it or, if only the model has changed, use --baseline-model"
                ));
            }
        }

        let mut bots: Vec<_> = stored.bots().map(String::from).collect();
        let own = asked.bots.iter().map(|bot| bot.name.clone());
        if play.bots.is_some() || is_set("bots") {
            bots = own.collect();
        } else {
            let absent = own.filter(|bot| !bots.contains(bot));
            notes.extend(absent.map(|bot| format!("Not played: {bot}, which the baseline lacks.")));
        }
        if let Some(bot) = bots.iter().find(|bot| asked.resolved["bots"].get(bot).is_none()) {
            return refuse(format!(
                "it has the bot `{bot}`, and {} has not. Put the bot back, or make the baseline again",
                path.display()
            ));
        }
        if stored.name != asked.name {
            notes.push(format!("The baseline was made from a scenario named {}.", stored.name));
        }
        let (duels, seed) = (Some(stored.duels), Some(stored.seed));
        Ok(PlayFlags { duels, seed, bots: Some(bots), ..play.clone() })
    }

    fn play(&self, entry: Entry<'_>, folder: &Folder) -> Result<(Trial, Contest), Error> {
        let Entry { path, contest, limits, reference, notes } = entry;
        let scenario = &contest.scenario;
        let runs = if matches!(reference, Reference::Played(_)) { 2 } else { 1 };
        let bar = terminal::progress_bar(runs * scenario.duels * scenario.bots.len() as u64);
        let effort = Effort { threads: self.play.threads(), progress: &|duels| bar.inc(duels) };
        let run = run::play_into(&contest, effort, folder)?;
        let (baseline, timing) = match reference {
            Reference::Nothing => (None, Timing::Candidate(run.latencies)),
            Reference::Stored(stored) => (Some(*stored), Timing::Candidate(run.latencies)),
            Reference::Played(accepted) => {
                let results = run::play(&accepted, 0..scenario.duels, effort, None)?.results;
                let baseline = Snapshot::new(&Manifest::new(&accepted, &results), results)?;
                (
                    Some(baseline),
                    Timing::InTurn(run.latencies, time_in_turn([&accepted, &contest])?),
                )
            }
        };
        let files = Finished::open(&folder.staging())?;
        let candidate = Snapshot::new(&files.manifest, run.results)?;
        let overrides = Overrides { seed: Some(scenario.seed), ..self.play.overrides() };
        let replay = Some(ReplayCommand::new(path, &overrides, self.play.engine.into()));
        inputs::stage(folder, path, &overrides)?;
        Ok((Trial { limits, baseline, candidate, files, timing, replay, notes }, contest))
    }

    /// Refuses to put a staged file where a baseline is.
    fn spare_baselines(&self, folder: &Folder) -> Result<(), Error> {
        let out =
            folder.path().canonicalize().map_err(|cause| Error::writing(folder.path(), cause))?;
        for scenario in &self.scenarios {
            let Some(file) = self.baseline_file(scenario)? else { break };
            let whole = file.canonicalize().unwrap_or_default();
            if whole.strip_prefix(&out).is_ok_and(|inner| folder.staging().join(inner).exists()) {
                return Err(Error::Input(format!(
                    "the gate's own files would replace the baseline {}. Give another --out",
                    file.display()
                )));
            }
        }
        Ok(())
    }
}
