//! The one rule on what a command may write over: never an input, and otherwise only a file that
//! sparring wrote as a result of the same kind.
//!
//! A result is known by how it begins. Unlike a list kept beside the files, that holds for those of
//! release 1, and for results that were copied, checked out or downloaded from CI.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use self::Opening::{Header, Text};
use crate::Error;

/// Enough for the longest header, which is that of a recording with every feature.
const OPENING_BYTES: u64 = 1 << 16;

/// How a kind of file begins. A `*` stands for any text.
#[derive(Clone, Copy, Debug)]
pub(super) enum Opening {
    /// Its first line, less any quotes, with commas for its separators.
    Header(&'static str),
    /// Its text, less any white space.
    Text(&'static str),
}

const PAGE: Opening = Text(r#"<!DOCTYPEhtml><htmllang="en"><head>*·sparring</title>"#);

/// A file that the user names with a flag.
#[derive(Clone, Copy, Debug)]
pub enum Product {
    Baseline,
    Recording,
    Events,
    Page,
    Trace,
    Model,
    Export,
    Fitted,
    PlaytestLog,
    Try,
    Vectors,
}

impl Product {
    pub(super) fn opening(self) -> Opening {
        match self {
            Self::Baseline => Header("section,bot,key,value"),
            Self::Recording => Header("bot,duel,tick,*,action,legal_"),
            Self::Events => Header("{t:*,type:*,bot:*,duel:*,tick:"),
            Self::Vectors => Header("case,*,feature.*,legal."),
            Self::Page => PAGE,
            Self::Trace => Text(r#"{"traceEvents":*"args":{"name":"enemyAI"}"#),
            Self::Model => Text("\x08*\x12\x0esparring-train"),
            Self::Export => Text("\x08*\x12\x0fsparring.export"),
            Self::Fitted => Text("#Writtenby`sparringfit`."),
            Self::PlaytestLog => Header("{playedBy:person,t:*,type:"),
            Self::Try => Text(r#"{"format":*,"version":*,"rules_version":*,"player":"#),
        }
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Baseline => "a baseline",
            Self::Recording => "a recording",
            Self::Events => "a duel's events",
            Self::Page => "a page",
            Self::Trace => "a trace",
            Self::Model => "a trained model",
            Self::Export => "an export",
            Self::Fitted => "fitted bots",
            Self::PlaytestLog => "a playtest's log",
            Self::Try => "a try",
            Self::Vectors => "test vectors",
        }
    }
}

/// That of the result which has this name in an output folder.
pub(super) fn opening_of(name: &str) -> Option<Opening> {
    Some(match name.rsplit('/').next()? {
        _ if name == "timing/run.json" => Text(r#"{"format":*,"wall_seconds":"#),
        "run.json" | "sweep.json" | "tune.json" | "attempts.json" | "exploit.json"
        | "profile.json" => Text(r#"{"format":*,"version":*,"rules_version":"#),
        "report.html" | "gate.html" => PAGE,
        "summary.csv" | "confirmation.csv" => Header("bot,metric,value,low,high,n"),
        "duels.csv" | "duels.part" => Header("bot,duel,outcome,ticks,decisions,hits,"),
        "incidents.csv" | "incidents.part" => Header("bot,duel,tick,kind,move,cause,decided_by,"),
        "stunlock.csv" => Header("bot,length,chains,example_duel,"),
        "actions.csv" => Header("bot,action,proposed,chosen,"),
        "moves.csv" => Header("bot,fighter,move,uses,hits,damage,kills"),
        "recovery-gaps.csv" => Header("bot,from_ms,to_ms,attacks"),
        "verdict.json" => Text(r#"{"format":*,"digest":"#),
        "inputs.json" => Text(r#"{"format":*,"digest":*,"scenario":"#),
        "latency.csv" => Header("bot,stage,count,p50_ns,"),
        "latency-histogram.csv" => Header("bot,stage,low_ns,high_ns,"),
        "gate.csv" => Header("bot,metric,baseline,candidate,low,high,limit,verdict,"),
        "gate.md" => Text("##sparringgate:"),
        "gate.json" => Text(r#"{"format":*,"checks":"sha256:"#),
        "junit.xml" => {
            Text(r#"<?xmlversion="1.0"encoding="UTF-8"?><testsuitesname="sparringgate""#)
        }
        "sweep.csv" => Header("*bot,metric,value,low,high,n"),
        "cells.csv" => Header("*duels,digest,fairness,budgets"),
        "sensitivity.csv" => Header("bot,metric,rank,key,setting,"),
        "shard.json" => Text(r#"{"format":*,"shard":*,"parts":"#),
        "sums.part" => Text(r#"{"results":{"tick_hz":"#),
        "cells.part" => Text(r#"{"plan":{"format":"#),
        "tuned.toml" | "nearest.toml" => Text("#Writtenby`sparringtune`."),
        "tune.csv" => Header("target,tolerance,bot,metric,value,"),
        "search.csv" => Header("*,duels,fairness,bot,metric,value,"),
        "attempts.csv" => Header("bot,attempt,win_rate,low,high,cleared_share"),
        "sightings.csv" => Header("bot,move,seen_from,seen_to,"),
        "lessons.csv" => Header("bot,move,lesson,first_hit_rate,"),
        "exploits.csv" => Header("rank,bot,strategy,win_rate,"),
        "exploits.toml" => Text("#Writtenby`sparringexploit`."),
        "gate-search.json" => Text(r#"{"format":*,"gated":"#),
        "events.jsonl" => Product::PlaytestLog.opening(),
        "worst.csv" => Header("bot,duel,tick,observed_ns,"),
        "frames.csv" => Header("agents,schedule,inference,frames,"),
        "ratios.csv" => Header("variant,folder,model,engine,"),
        "tick.hlog" | "decision.hlog" => Text("#[Histogramlogformatversion"),
        file if file.ends_with(".hgrm") => Text("ValuePercentileTotalCount"),
        _ => return None,
    })
}

impl Opening {
    /// False for a file that cannot be read.
    fn is_of(self, path: &Path) -> bool {
        let mut bytes = Vec::new();
        let mut read = |file: File| file.take(OPENING_BYTES).read_to_end(&mut bytes);
        // Opening a pipe would wait for its writer.
        if !path.is_file() || File::open(path).and_then(&mut read).is_err() {
            return false;
        }
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}');
        match self {
            Text(pattern) => begins_with(&text.replace(char::is_whitespace, ""), pattern),
            Header(pattern) => {
                // A baseline with a merge conflict is mended by making it again.
                let is_header = |line: &&str| !line.is_empty() && !line.starts_with("<<<<<<<");
                let line = text.lines().find(is_header).unwrap_or_default();
                begins_with(&line.replace('"', "").replace([';', '\t'], ","), pattern)
            }
        }
    }
}

fn begins_with(text: &str, pattern: &str) -> bool {
    let mut parts = pattern.split('*');
    let rest = parts.next().and_then(|first| text.strip_prefix(first));
    rest.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}

/// Whether the folder has sparring's own result of this name.
pub(super) fn holds(folder: &Path, name: &str) -> bool {
    opening_of(name).is_some_and(|opening| opening.is_of(&folder.join(name)))
}

/// Whether both paths lead to one file, through any symbolic or hard link.
pub(super) fn is_same_file(left: &Path, right: &Path) -> bool {
    // The library opens the file, which on Unix would wait for a pipe's writer.
    #[cfg(unix)]
    let identity = |path: &Path| {
        use std::os::unix::fs::MetadataExt;
        path.metadata().ok().map(|found| (found.dev(), found.ino()))
    };
    #[cfg(not(unix))]
    let identity = |path: &Path| same_file::Handle::from_path(path).ok();
    identity(left).is_some_and(|left| Some(left) == identity(right))
}

/// Fails if the file at `path` is one of the `inputs`.
pub(super) fn spare_inputs(path: &Path, inputs: &[PathBuf], fix: &str) -> Result<(), Error> {
    let Some(input) = inputs.iter().find(|input| path.is_file() && is_same_file(input, path))
    else {
        return Ok(());
    };
    let alias = if input == path { String::new() } else { format!(" as {}", input.display()) };
    Err(Error::Input(format!(
        "the results would replace {}, which they build on{alias}. {fix}",
        path.display()
    )))
}

/// Fails unless `path` is free, is an empty file, or has this opening, which is that of `noun`.
pub(super) fn spare_others(
    path: &Path,
    opening: Option<Opening>,
    noun: &str,
    fix: &str,
) -> Result<(), Error> {
    let cause = match path.metadata() {
        Ok(found) if found.is_dir() => "is a folder, and is in the way".to_owned(),
        Ok(found) if found.is_file() && found.len() == 0 => return Ok(()),
        Ok(_) if !opening.is_some_and(|opening| opening.is_of(path)) => {
            format!("would be lost, and sparring did not write it as {noun}")
        }
        _ => return Ok(()),
    };
    Err(Error::Input(format!("{} {cause}. {fix}", path.display())))
}

/// Fails if a file stands where this folder has to be.
pub fn check_is_no_file(folder: &Path) -> Result<(), Error> {
    // With a slash at its end, a file's path would lead nowhere.
    let path = folder.components().as_path();
    if path.exists() && !path.is_dir() {
        return Err(Error::Input(format!(
            "{} is a file, and a folder is needed there. Move it, or name another folder",
            path.display()
        )));
    }
    Ok(())
}
