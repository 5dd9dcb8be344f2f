use std::path::{Path, PathBuf};

use clap::Args;
use sparring_eval::output::{Contents, Folder, Manifest};
use sparring_eval::run::Effort;
use sparring_eval::{Contest, Error, ReplayCommand};
use sparring_gate::answer::Answer;
use sparring_gate::exam::{self, Examination, ModelLimits};
use sparring_gate::{
    ExactCheck, Finished, Limits, Snapshot, Timing, Trial, Verdict, baseline, check_players, files,
    measure_mismatch, time_in_turn,
};
use sparring_report::replay::Recording;
use sparring_report::{inputs, report};
use sparring_scenario::{Overrides, Scenario, Source};

use crate::flags::{PlayFlags, parse_model};
use crate::haste::{Begun, Haste};
use crate::hunting::{GateSearch, GateSearched};
use crate::verdict::ShowFlags;
use crate::{Status, sightings, terminal, verdict, withdrawal};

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
    /// Take the limits and the trusted bots from this scenario, or from its namesake in this folder
    #[arg(long, value_name = "FILE|DIR")]
    limits: Option<PathBuf>,
    /// Search for exploits too, and fail on a cheesable fight unless the baseline was so already
    #[arg(long)]
    exploit: bool,
    /// Stop once a check has clearly failed, which may be after a 32nd, an eighth or a quarter of the duels
    #[arg(long, conflicts_with = "exploit")]
    fail_fast: bool,
    /// The folder to write in
    #[arg(long, value_name = "DIR", default_value = "reports/gate")]
    out: PathBuf,
    #[command(flatten)]
    show: ShowFlags,
    #[command(flatten)]
    play: PlayFlags,
}

/// One scenario, checked and ready to play.
struct Entry<'a> {
    path: &'a Path,
    /// Those that the contest was loaded with.
    flags: PlayFlags,
    contest: Contest,
    limits: Limits,
    model_limits: ModelLimits,
    trust: Option<ExactCheck>,
    reference: Reference,
    search: Option<GateSearch>,
    notes: Vec<String>,
    /// Every file that was read for it.
    inputs: Vec<PathBuf>,
}

/// What the candidate is compared with.
enum Reference {
    Nothing,
    Stored(Box<Snapshot>),
    Played(Box<Contest>),
}

/// What was found of one scenario beside its duels.
struct Findings {
    contest: Contest,
    examination: Examination,
    trust: Option<ExactCheck>,
    /// The duels that show what the examination found.
    recordings: Vec<Recording>,
    searched: Option<GateSearched>,
}

/// Why a gate has no answers.
enum Stop {
    Error(Error),
    /// The examination failed a model for scores that then stopped a duel. It holds both messages.
    UnsoundModel(String),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        withdrawal::withdraw(&self.out, withdrawal::BEGUN);
        match self.judge() {
            Ok(answers) => verdict::show(&answers, self.show, Some(&self.out)),
            Err(Stop::Error(error)) => {
                withdrawal::after_error(&self.out, &error);
                Err(error)
            }
            Err(Stop::UnsoundModel(cause)) => {
                let folder = Folder::open(&self.out, Contents::Verdict, &[])?;
                withdrawal::write(folder, Verdict::Fail, &cause)?;
                let out = self.out.display();
                terminal::print(format_args!("{cause}\n\nFAIL. Files are in {out}"))?;
                Ok(Status::Failed)
            }
        }
    }

    fn judge(&self) -> Result<Vec<Answer>, Stop> {
        verdict::check_names(&self.scenarios)?;
        let entries = self.scenarios.iter().map(|path| self.prepare(path));
        let entries = entries.collect::<Result<Vec<_>, _>>()?;
        let (top, own) = self.open_folders(&entries)?;

        let haste = Haste::new(self.fail_fast, entries.len());
        let trials = entries.into_iter().enumerate();
        let trials = trials
            .map(|(place, entry)| self.try_out(entry, own.get(place).unwrap_or(&top), &haste));
        let (trials, findings): (Vec<_>, Vec<_>) = trials.collect::<Result<_, _>>()?;
        let mut answers = sparring_gate::judge(trials)?;

        let mut searches = Vec::new();
        for (place, (answer, found)) in answers.iter_mut().zip(findings).enumerate() {
            (answer.examination, answer.trust) = (found.examination, found.trust);
            found.searched.iter().for_each(|searched| searched.add_to(answer));
            searches.extend(found.searched.map(|searched| searched.folder));
            let folder = own.get(place).unwrap_or(&top);
            answer.judgement.stage(folder)?;
            files::stage(folder, std::slice::from_ref(answer))?;
            report::stage_with(folder, Some(&found.contest), &found.recordings)?;
        }
        if !own.is_empty() {
            files::stage(&top, &answers)?;
            report::stage(&top, None)?;
        }
        searches.into_iter().chain(own).chain([top]).try_for_each(Folder::commit)?;
        Ok(answers)
    }

    /// The top folder and, with several scenarios, one of its name for each. None is touched unless
    /// all have room.
    fn open_folders(&self, entries: &[Entry<'_>]) -> Result<(Folder, Vec<Folder>), Error> {
        let inputs = Vec::from_iter(entries.iter().flat_map(|entry| entry.inputs.clone()));
        let of_one = Contents::Gate { has_search: self.exploit };
        let own = entries.iter().filter(|_| entries.len() > 1);
        let own = Vec::from_iter(own.map(|entry| self.out.join(&entry.contest.scenario.name)));
        let (of_top, judged) = match own.is_empty() {
            true => (of_one, std::slice::from_ref(&self.out)),
            false => (Contents::Gates, &own[..]),
        };
        of_top.check_room_in(&self.out, &inputs)?;
        for path in judged {
            of_one.check_room_in(path, &inputs)?;
            if self.exploit {
                GateSearch::check_room_in(path, &inputs)?;
            }
        }
        let top = Folder::open(&self.out, of_top, &inputs)?;
        let own = own.iter().map(|path| Folder::open(path, of_one, &inputs));
        Ok((top, own.collect::<Result<_, _>>()?))
    }

    fn prepare<'a>(&self, path: &'a Path) -> Result<Entry<'a>, Error> {
        let (mut notes, mut flags) = (Vec::new(), self.play.clone());
        let (contest, reference) = if let Some(file) = self.baseline_file(path)? {
            let stored = baseline::read(&file)?;
            flags = self.flags_for(path, &file, &stored, &mut notes)?;
            (flags.contest(path)?, Reference::Stored(stored.into()))
        } else if self.baseline_models.is_empty() {
            (flags.contest(path)?, Reference::Nothing)
        } else {
            let accepted = PlayFlags { models: self.baseline_models.clone(), ..flags.clone() };
            let (contest, accepted) = (flags.contest(path)?, accepted.contest(path)?);
            notes.push(if contest.model_hash() == accepted.model_hash() {
                "Both sides play the same scenario and the same model, so the margins show nothing. Give the new model with --model.".into()
            } else {
                "Both sides play this scenario under these flags, so only the models are compared.".into()
            });
            (contest, Reference::Played(accepted.into()))
        };
        let mut inputs = contest.scenario.files.clone();
        inputs.extend(self.baseline_file(path)?);
        if let Reference::Played(accepted) = &reference {
            inputs.extend(accepted.scenario.files.clone());
        }
        let limits_of = |it: &Scenario| Limits::of(it).map(|own| (own, ModelLimits::of(&it.gate)));
        let (mut limits, mut trust) = (limits_of(&contest.scenario)?, None);
        let search_as = |trusted: &Scenario| {
            self.exploit.then(|| GateSearch::new(path, &flags, &contest, trusted)).transpose()
        };
        let mut search = search_as(&contest.scenario)?;
        if let Some(given) = &self.limits {
            let file = self.file_for("--limits", given, path, "toml")?;
            let trusted =
                self.compile(&file, |table| matches!(table, "gate" | "measure" | "exploit"))?;
            if let Some(cause) = measure_mismatch(&trusted.resolved, &contest.scenario.resolved)? {
                let file = file.display();
                return Err(Error::Input(format!("{file}: {cause}. Give both scenarios the same")));
            }
            (limits, search) = (limits_of(&trusted)?, search_as(&trusted)?);
            // The duels, seed and bots that flags or a baseline choose are the job's own choice.
            let candidate = self.compile(path, |table| table != "run")?;
            trust = Some(check_players(&trusted.resolved, &candidate.resolved));
            notes.push(format!("The limits are those of {}.", file.display()));
            inputs.extend(trusted.files);
        }
        if let (Some(search), Reference::Played(accepted)) = (&mut search, &reference) {
            let flags = PlayFlags { models: self.baseline_models.clone(), ..flags.clone() };
            search.compare_with(path, &flags, accepted)?;
        }
        let (limits, model_limits) = limits;
        Ok(Entry {
            path,
            flags,
            contest,
            limits,
            model_limits,
            trust,
            reference,
            search,
            notes,
            inputs,
        })
    }

    /// A scenario with the `--set` flags on these tables, and none of the flags that size a run.
    fn compile(&self, path: &Path, is_set: fn(&str) -> bool) -> Result<Scenario, Error> {
        let sets = self.play.sets.iter().filter(|set| set.0.split('.').next().is_some_and(is_set));
        // The candidate may name a model that only --model gives.
        let models = if self.scenarios.iter().any(|it| it == path) {
            self.play.models.clone()
        } else {
            Vec::new()
        };
        let overrides = Overrides { sets: sets.cloned().collect(), models, ..Overrides::default() };
        Ok(Source::read(path)?.compile(&overrides)?)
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

    /// Examines the models, and plays the duels.
    fn try_out(
        &self,
        mut entry: Entry<'_>,
        folder: &Folder,
        haste: &Haste,
    ) -> Result<(Trial, Findings), Stop> {
        let mut examination = self.examine(&entry)?;
        let recordings = sightings::follow_leads(&mut examination, entry.path, &entry.flags);
        let (name, trust) = (entry.contest.scenario.name.clone(), entry.trust.clone());
        let search = entry.search.take();
        haste.note(examination.checks.iter().chain(&trust));
        match (self.play(entry, folder, haste), examination.unsoundness()) {
            (Err(Error::Input(cause)), Some(check)) => Err(Stop::UnsoundModel(format!(
                "In {name}, {}.\nThe duels stopped: {cause}",
                check.summary()
            ))),
            (played, _) => {
                let (trial, contest) = played?;
                let searched =
                    search.map(|it| it.run(folder.path(), self.play.threads())).transpose()?;
                Ok((trial, Findings { contest, examination, trust, recordings, searched }))
            }
        }
    }

    fn examine(&self, entry: &Entry<'_>) -> Result<Examination, Error> {
        if entry.model_limits.are_all_off() {
            return Ok(Examination::default());
        }
        let threads = self.play.threads();
        let imprints = match &entry.reference {
            Reference::Nothing => None,
            Reference::Stored(stored) => Some(stored.imprints.clone()),
            Reference::Played(accepted) => Some(exam::imprints(accepted, usize::MAX, threads)?),
        };
        exam::examine(&entry.contest, imprints.as_deref(), entry.model_limits, threads)
    }

    fn play(
        &self,
        entry: Entry<'_>,
        folder: &Folder,
        haste: &Haste,
    ) -> Result<(Trial, Contest), Error> {
        let Entry { path, mut contest, limits, reference, mut notes, .. } = entry;
        let (stored, mut accepted) = match reference {
            Reference::Nothing => (None, None),
            Reference::Stored(stored) => (Some(*stored), None),
            Reference::Played(accepted) => (None, Some(*accepted)),
        };
        let runs = if accepted.is_some() { 2 } else { 1 };
        let bar = terminal::progress_bar(
            runs * contest.scenario.duels * contest.scenario.bots.len() as u64,
        );
        let effort = Effort { threads: self.play.threads(), progress: &|duels| bar.inc(duels) };
        let Begun { of_candidate, of_accepted, note } =
            haste.begin(&mut contest, accepted.as_mut(), stored.as_ref(), &limits, effort)?;
        notes.extend(note);
        let (run, scenario) =
            (of_candidate.finish_into(&contest, effort, folder)?, &contest.scenario);
        let (baseline, timing) = match accepted.zip(of_accepted) {
            None => (stored, Timing::Candidate(run.latencies)),
            Some((accepted, begun)) => {
                let results = begun.finish(&accepted, scenario.duels, effort, None)?.results;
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
        let replay = ReplayCommand::new(path, &overrides, self.play.engine.into());
        inputs::stage(folder, path, &overrides)?;
        Ok((Trial { limits, baseline, candidate, files, timing, replay, notes }, contest))
    }
}
