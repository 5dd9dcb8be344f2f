use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};
use sparring_eval::output::{Draft, Product};
use sparring_eval::{Contest, Error, ReplayCommand};
use sparring_policy::{EngineChoice, runtime};
use sparring_profile::budget::{self, Budget, Standing};
use sparring_profile::frames::{self, Crowding, Inference, MOST_AGENTS, Setup};
use sparring_profile::output::{MOST_VARIANTS, ProfileFolder, variant_folder};
use sparring_profile::summary::Grid;
use sparring_profile::units::parse_time;
use sparring_profile::{Evictor, Plan, Profile, Variant, trace};
use sparring_scenario::{Overrides, Source};

use crate::Status;
use crate::flags::{Engine, PlayFlags, parse_model, parse_setting};
use crate::terminal::{self, counted};

/// Enough for thousands of decisions a bot, in seconds.
const DEFAULT_DUELS: u64 = 256;

const EXAMPLES: &str = "\
Example:
  sparring profile scenarios/normal.toml --budget p99=100us
  sparring profile scenarios/normal.toml --agents 20 --frame-budget 0.4ms
  sparring profile scenarios/normal.toml --engine ort,builtin";

type ModelOption = (Option<String>, PathBuf);

/// Time the enemy's AI as a game would pay for it, and find its worst case
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The scenario file
    scenario: PathBuf,
    /// The folder to write in [default: reports/, the scenario's name and -profile]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Exit 1 if a figure is over this: p99=100us, tick.p99.9=50us, worst=1ms. Repeatable
    #[arg(long = "budget", value_name = "FIGURE=TIME")]
    budgets: Vec<Budget>,
    /// Write the duel with the costliest tick as Chrome trace JSON, for Perfetto
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// The memory to write before a cold figure. Keep it at four times the CPU's largest cache or more
    #[arg(long, value_name = "MIB", default_value_t = 128, value_parser = RangedU64ValueParser::<usize>::new().range(1..=4096))]
    evict_mib: usize,
    #[command(flatten)]
    crowd: CrowdFlags,
    #[command(flatten)]
    play: VariantFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Many enemies")]
struct CrowdFlags {
    /// Also time a frame with this many enemies
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_AGENTS as u64))]
    agents: Option<usize>,
    /// Say how many enemies fit this time, such as 0.4ms, and exit 1 if --agents do not
    #[arg(long, value_name = "TIME", requires = "agents", value_parser = parse_time)]
    frame_budget: Option<u64>,
    /// The schedule that is held to --frame-budget
    #[arg(long, value_enum, default_value_t, requires = "agents")]
    schedule: Schedule,
    /// Hold batched inference to --frame-budget, in place of one call for each decision
    #[arg(long, requires = "agents")]
    batch: bool,
}

#[derive(ValueEnum, Clone, Copy, Default)]
enum Schedule {
    /// Every enemy decides on the same frame
    #[default]
    Aligned,
    /// The enemies take turns
    Staggered,
}

// The flags of `PlayFlags`, but with several models and engines to compare.
#[derive(Args)]
#[command(next_help_heading = "What to play")]
struct VariantFlags {
    /// Duels for each bot [default: the scenario's, up to 256]
    #[arg(long, value_name = "N")]
    duels: Option<u64>,
    /// The seed of all luck [default: the scenario's]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The bots that play, such as novice,expert [default: the scenario's]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    bots: Option<Vec<String>>,
    /// An ONNX model in place of the scenario's, or SLOT=FILE. Repeat it to compare models
    #[arg(long = "model", value_name = "FILE", value_parser = parse_model)]
    models: Vec<ModelOption>,
    /// Change any scenario key, such as knobs.difficulty=0.8. Repeatable
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_setting)]
    sets: Vec<(String, String)>,
    /// What runs the model. Here auto is ort where that is installed. Give several to compare them
    #[arg(
        long = "engine",
        value_name = "ENGINE",
        value_enum,
        value_delimiter = ',',
        default_value = "auto",
        hide_possible_values = true
    )]
    engines: Vec<Engine>,
    /// Taken for the sake of shared scripts. A profile always uses one thread
    #[arg(long, value_name = "T")]
    threads: Option<usize>,
}

/// What the terminal was warned of, kept for the page.
#[derive(Default)]
struct Warnings(Vec<String>);

impl Warnings {
    fn give(&mut self, warning: &str) {
        if !self.0.iter().any(|given| given == warning) {
            terminal::warn(warning);
            self.0.push(warning.into());
        }
    }
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        let mut warnings = Warnings::default();
        let variants = self.play.variants(&self.scenario, &mut warnings)?;
        let scenario = &variants[0].contest.scenario;
        let default_out = || Path::new("reports").join(format!("{}-profile", scenario.name));
        let out = self.out.clone().unwrap_or_else(default_out);
        if scenario.group.is_some() && self.crowd.crowding().is_some() {
            return Err(Error::Input(
                "--agents times copies of one duel's enemy, and this scenario is a group, which is timed whole. Leave it out, and try --set enemies.KIND.count=N or --budget tick.p99=TIME".into(),
            ));
        }
        let inputs =
            Vec::from_iter(variants.iter().flat_map(|it| it.contest.scenario.files.clone()));
        let begin = |file| Draft::begin(file, Product::Trace, &inputs);
        let trace_file = self.trace.as_deref().map(begin).transpose()?;
        let folder = ProfileFolder::open(&out, &inputs)?;
        self.warn(&variants, &mut warnings);

        let duels = scenario.duels * (scenario.bots.len() * variants.len()) as u64;
        let bar = terminal::progress_bar(duels);
        let plan = Plan {
            evictor: Evictor::new(self.evict_mib)?,
            crowding: self.crowd.crowding(),
            progress: &|duels| bar.inc(duels),
        };
        let profile = Profile::measure(&variants, &plan)?;
        let verdicts = budget::judge(&profile, &self.budgets);
        folder.write(&profile, &verdicts, &warnings.0)?;
        if let Some(file) = trace_file {
            file.finish_with(&trace::of_worst_duel(&profile.variants[0])?)?;
        }
        drop(bar);

        show(&profile, &out)?;
        verdicts.iter().try_for_each(|verdict| terminal::print(profile.verdict_line(verdict)))?;
        if verdicts.is_empty() {
            terminal::print("No budget was given, so nothing was judged")?;
        }
        Ok(match verdicts.iter().map(|verdict| verdict.outcome).max() {
            None | Some(Standing::Kept) => Status::Done,
            Some(Standing::Inconclusive) => Status::Inconclusive,
            Some(Standing::Broken) => Status::Failed,
        })
    }

    fn warn(&self, variants: &[Variant], warnings: &mut Warnings) {
        if cfg!(debug_assertions) {
            warnings
                .give("this is a debug build, so its times are far too long. Build with --release");
        }
        if self.play.threads.is_some_and(|threads| threads != 1) {
            warnings.give("a profile always uses one thread, so --threads changes nothing");
        }
        for variant in
            variants.iter().filter(|it| self.crowd.batch && !frames::can_batch(&it.contest))
        {
            warnings.give(&format!(
                "--batch changes nothing with {}. Only ONNX Runtime batches, and only a model whose rows come out the same in a batch",
                variant.label()
            ));
        }
    }
}

impl CrowdFlags {
    fn crowding(&self) -> Option<Crowding> {
        let setup = Setup {
            schedule: match self.schedule {
                Schedule::Aligned => frames::Schedule::Aligned,
                Schedule::Staggered => frames::Schedule::Staggered,
            },
            inference: if self.batch { Inference::Batched } else { Inference::Single },
        };
        Some(Crowding { agents: self.agents?, budget_ns: self.frame_budget, setup })
    }
}

impl VariantFlags {
    /// Each choice of models on each engine.
    fn variants(&self, path: &Path, warnings: &mut Warnings) -> Result<Vec<Variant>, Error> {
        let (source, mut variants) = (Source::read(path)?, Vec::new());
        for models in self.model_choices()? {
            let mut overrides = self.overrides(models);
            let mut scenario = source.compile(&overrides)?;
            if self.duels.is_none() && scenario.duels > DEFAULT_DUELS {
                overrides.duels = Some(DEFAULT_DUELS);
                scenario = source.compile(&overrides)?;
            }
            let mut own_warnings = scenario.warnings.clone();
            let files = scenario.slots.iter().map(|slot| slot.file.path().display().to_string());
            let model = files.collect::<Vec<_>>().join(", ");
            // With no model, every engine is the same.
            let engines =
                if scenario.slots.is_empty() { &[Engine::Auto] } else { &self.engines[..] };
            for &engine in engines {
                let engine = match engine {
                    Engine::Auto if scenario.slots.is_empty() => EngineChoice::Auto,
                    Engine::Auto if runtime::locate().is_some() => EngineChoice::Ort,
                    Engine::Auto => {
                        own_warnings.push("ONNX Runtime is not installed, so the builtin engine is timed. That flatters the figures, as a game ships ONNX Runtime: run `sparring runtime install`".into());
                        EngineChoice::Auto
                    }
                    chosen => chosen.into(),
                };
                let contest = Contest::load(scenario.clone(), engine)?;
                let replay = ReplayCommand::new(path, &overrides, engine);
                variants.push(Variant { model: model.clone(), contest, replay });
            }
            own_warnings.iter().for_each(|warning| warnings.give(warning));
        }
        Ok(variants)
    }

    fn overrides(&self, models: Vec<ModelOption>) -> Overrides {
        let (bots, sets) = (self.bots.clone(), self.sets.clone());
        PlayFlags { duels: self.duels, seed: self.seed, bots, models, sets, ..PlayFlags::default() }
            .overrides()
    }

    /// Files for one slot are rivals, and files for different slots play together.
    fn model_choices(&self) -> Result<Vec<Vec<ModelOption>>, Error> {
        let mut models = self.models.clone();
        models.sort_by(|left, right| left.0.cmp(&right.0));
        let mut choices = vec![Vec::new()];
        for rivals in models.chunk_by(|left, right| left.0 == right.0) {
            let with_each = |choice: Vec<_>| {
                rivals.iter().map(move |rival| [&choice[..], std::slice::from_ref(rival)].concat())
            };
            choices = choices.into_iter().flat_map(with_each).take(MOST_VARIANTS + 1).collect();
        }
        if choices.len() * self.engines.len() > MOST_VARIANTS {
            return Err(Error::Input(format!(
                "a profile compares at most {MOST_VARIANTS} pairings of --model and --engine. Give fewer"
            )));
        }
        Ok(choices)
    }
}

fn show(profile: &Profile<'_>, out: &Path) -> Result<(), Error> {
    let name = &profile.variants[0].variant.contest.scenario.name;
    terminal::print(format_args!("{name}: {}\n{}", profile.what_was_played(), profile.method()))?;
    for (place, measured) in profile.variants.iter().enumerate() {
        terminal::print(format_args!(
            "\n{}\n{}\n{} (see {}).\n{}\n  {}",
            measured.variant.label(),
            table(measured.stages()),
            measured.worst_headline(),
            out.join(variant_folder(place)).join("worst.csv").display(),
            measured.worst_details().join("\n"),
            measured.replay(&measured.worst[0]),
        ))?;
        if let Some(crowding) = profile.crowding {
            let agents = counted(crowding.agents as u64, "agent");
            terminal::print(format_args!(
                "\nA frame with {agents}\n{}",
                table(measured.frame_costs())
            ))?;
        }
    }
    if profile.variants.len() > 1 {
        terminal::print(format_args!("\nRatios to the first\n{}", table(profile.ratios())))?;
    }
    let seconds = profile.wall_time.as_secs_f64();
    terminal::print(format_args!("\nProfiled in {seconds:.1} s. Files are in {}", out.display()))
}

fn table(grid: Grid) -> String {
    terminal::table(grid.header, grid.text_columns).add_rows(grid.rows).to_string()
}
