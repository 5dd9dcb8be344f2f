//! `gate.csv`, `gate.md` and `junit.xml`, each a pure function of the answers.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use sparring_eval::Error;
use sparring_eval::output::{Folder, Table, VERDICT_FILES};
use sparring_sheet::Sheet;

use crate::account::Account;
use crate::answer::{self, Answer, CHECK_HEADER, Finding, TIMES_HEADER, Times, headline};
use crate::remark::Remark;
use crate::{Check, Doubt, ExactCheck, Verdict};

const COLUMNS: [&str; 14] = [
    "bot",
    "metric",
    "baseline",
    "candidate",
    "low",
    "high",
    "limit",
    "verdict",
    "check",
    "scenario",
    "duels_needed",
    "bound",
    "slot",
    "finding",
];
/// The `check` of a row that has no sampling error.
pub const EXACT: &str = "exact";
/// The `check` of the one row of a gate that did not finish.
pub const UNFINISHED: &str = "unfinished";
const MARKDOWN_OPENING: &str = "## sparring gate: ";

pub fn stage(folder: &Folder, answers: &[Answer]) -> Result<(), Error> {
    let junit = junit(answers).expect("memory takes any text");
    stage_texts(folder, answers, [csv(answers), markdown(answers).into(), junit])
}

fn stage_texts(folder: &Folder, answers: &[Answer], texts: [Vec<u8>; 3]) -> Result<(), Error> {
    Account::stage(folder, answers, &texts[0])?;
    VERDICT_FILES.iter().zip(texts).try_for_each(|(name, text)| folder.write(name, &text))
}

/// Stages the files of a gate that did not finish, and why. Its verdict is not a pass.
pub fn stage_unfinished(folder: &Folder, verdict: Verdict, cause: &str) -> Result<(), Error> {
    let mut table = Table::new(COLUMNS);
    let cells = [("verdict", verdict.name()), ("check", UNFINISHED), ("finding", cause)];
    for column in COLUMNS {
        table.text(cells.iter().find(|cell| cell.0 == column).map_or("", |cell| cell.1));
    }
    table.end_row();
    let word = if verdict == Verdict::Fail { "FAIL" } else { "NO VERDICT" };
    let markdown = format!("{MARKDOWN_OPENING}{word}\n\n{}\n", escaped(cause));
    let totals = || totals("sparring gate", 1, |it| usize::from(it == verdict));
    let junit = document(totals(), |writer| {
        element(writer, "testsuite", totals(), |writer| {
            test_case(writer, ["sparring gate", UNFINISHED], verdict, cause, "")
        })
    });
    let junit = junit.expect("memory takes any text");
    stage_texts(folder, &[], [table.into_bytes(), markdown.into(), junit])
}

/// The scenarios of the verdict in this folder, or none if it holds no verdict of sparring's.
pub fn scenarios_judged_in(folder: &Path) -> Option<BTreeSet<String>> {
    let [checks, markdown, _] = VERDICT_FILES.map(|name| folder.join(name));
    fs::read(markdown).ok().filter(|text| text.starts_with(MARKDOWN_OPENING.as_bytes()))?;
    let mut sheet = Sheet::open(&checks, &["scenario", "verdict"], &[]).ok()?;
    let (column, mut names) = (sheet.required("scenario"), BTreeSet::new());
    while let Ok(Some(row)) = sheet.next_row() {
        names.insert(row.text(column).to_owned());
    }
    Some(names)
}

fn csv(answers: &[Answer]) -> Vec<u8> {
    let mut table = Table::new(COLUMNS);
    for answer in answers {
        let (failed, passed): (Vec<_>, Vec<_>) =
            answer.exact_checks().partition(|it| it.has_failed);
        let name = &answer.candidate.name;
        failed.iter().for_each(|check| exact_row(&mut table, name, check));
        for check in answer.checks() {
            let (low, high) = check.interval.unzip();
            table.text(&check.limit.bot).text(&check.limit.metric);
            for figure in [check.baseline, check.candidate, low, high, check.size] {
                table.decimal(figure.filter(|figure| figure.is_finite()));
            }
            table.text(check.verdict.name()).text(check.limit.kind.name());
            let needed =
                if let Some(Doubt::Duels(duels)) = check.doubt { Some(duels) } else { None };
            table.text(name).optional(needed).decimal(check.bound.filter(|it| it.is_finite()));
            table.text("").text("").end_row();
        }
        passed.iter().for_each(|check| exact_row(&mut table, name, check));
    }
    table.into_bytes()
}

fn exact_row(table: &mut Table, scenario: &str, check: &ExactCheck) {
    table.text("").text(&check.key).text("").decimal(check.figure).text("").text("");
    table.decimal(check.limit).text(check.verdict().name()).text(EXACT).text(scenario).text("");
    table.decimal(check.figure).text(check.slot.as_deref().unwrap_or_default());
    table.text(&check.finding()).end_row();
}

/// Passed checks are folded away, so that a pull request shows what needs attention.
fn markdown(answers: &[Answer]) -> String {
    let mut parts = vec![format!("{MARKDOWN_OPENING}{}", headline(answers))];
    for answer in answers {
        parts.push(format!("### {}", escaped(&answer.title())));
        let (passed, others): (Vec<_>, Vec<_>) =
            answer.checks().partition(|check| check.verdict == Verdict::Pass);
        let table = |checks: &[&Check]| {
            markdown_table(CHECK_HEADER, 3, checks.iter().map(|check| check.cells()))
        };
        parts.extend((!others.is_empty()).then(|| table(&others)));
        for Remark { text, lines } in answer.remarks() {
            parts.push(escaped(&text));
            // No text can end an indented block, as it could a fenced one.
            let lines = lines.iter().flat_map(|line| line.split(['\n', '\r']));
            let block: Vec<_> = lines.map(|line| format!("    {line}")).collect();
            parts.extend((!block.is_empty()).then(|| block.join("\n")));
        }
        if !answer.times.is_empty() {
            parts.push(markdown_table(TIMES_HEADER, 1, answer.times.iter().map(Times::cells)));
        }
        let count = answer::count(std::slice::from_ref(answer), Verdict::Pass);
        if count > 0 {
            parts.push(format!("<details><summary>{count} passed</summary>"));
            parts.extend((!passed.is_empty()).then(|| table(&passed)));
            let exact = answer.exact_checks().filter(|check| !check.has_failed);
            parts.extend(exact.map(|check| format!("- {}", escaped(&check.summary()))));
            parts.push("</details>".into());
        }
    }
    parts.join("\n\n") + "\n"
}

fn markdown_table<const N: usize>(
    header: [&str; N],
    text_columns: usize,
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let rule = std::array::from_fn(|column| if column < text_columns { "---" } else { "---:" });
    let top = [header, rule].map(|cells| cells.map(String::from));
    let lines = top.into_iter().chain(rows.map(|cells| cells.map(|cell| escaped(&cell))));
    lines.map(|cells| format!("| {} |", cells.join(" | "))).collect::<Vec<_>>().join("\n")
}

/// Names stay text. An underscore inside a word is no markup, and is left readable.
fn escaped(text: &str) -> String {
    let characters: Vec<_> =
        text.chars().map(|it| if it.is_control() { ' ' } else { it }).collect();
    let is_word = |place: usize| characters.get(place).is_some_and(|it| it.is_alphanumeric());
    let mut escaped = String::new();
    for (place, &character) in characters.iter().enumerate() {
        let is_inside = is_word(place.wrapping_sub(1)) && is_word(place + 1);
        if "\\`*[]<>|&~#$!".contains(character) || character == '_' && !is_inside {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

fn junit(answers: &[Answer]) -> io::Result<Vec<u8>> {
    let totals_of = |name: &str, answers: &[Answer]| {
        let tests = answers.iter().flat_map(Answer::verdicts).count();
        totals(name, tests, |verdict| answer::count(answers, verdict))
    };
    document(totals_of("sparring gate", answers), |writer| {
        answers.iter().try_for_each(|answer| {
            let name = answer.candidate.name.as_str();
            element(writer, "testsuite", totals_of(name, std::slice::from_ref(answer)), |writer| {
                for check in answer.exact_checks() {
                    test_case(
                        writer,
                        [name, &check.name()],
                        check.verdict(),
                        &check.summary(),
                        "",
                    )?;
                }
                answer.findings.iter().try_for_each(|finding| finding_case(writer, answer, finding))
            })
        })
    })
}

type Xml = Writer<Vec<u8>>;
type Totals = [(&'static str, String); 4];

fn document(
    totals: Totals,
    suites: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<Vec<u8>> {
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    element(&mut writer, "testsuites", totals, suites)?;
    Ok([writer.into_inner(), b"\n".into()].concat())
}

fn totals(name: &str, tests: usize, count: impl Fn(Verdict) -> usize) -> Totals {
    [
        ("name", name.into()),
        ("tests", tests.to_string()),
        ("failures", count(Verdict::Fail).to_string()),
        ("errors", count(Verdict::Inconclusive).to_string()),
    ]
}

fn finding_case(writer: &mut Xml, answer: &Answer, finding: &Finding) -> io::Result<()> {
    let check = &finding.check;
    let replays = answer.replays(finding).map(|it| [vec![it.text], it.lines].concat().join("\n"));
    let advice = replays.or_else(|| answer.doubt(check)).unwrap_or_default();
    let [_, _, _, baseline, candidate, change, bound, limit] = check.cells();
    let message = format!(
        "baseline {baseline}, candidate {candidate} {change}, limit {limit}, bound {bound}"
    );
    test_case(writer, [&answer.candidate.name, &check.name()], check.verdict, &message, &advice)
}

/// An inconclusive check is an `error`, since a `skipped` one would show as green.
fn test_case(
    writer: &mut Xml,
    [class, name]: [&str; 2],
    verdict: Verdict,
    message: &str,
    advice: &str,
) -> io::Result<()> {
    element(writer, "testcase", [("classname", class.into()), ("name", name.into())], |writer| {
        let tag = match verdict {
            Verdict::Pass => return Ok(()),
            Verdict::Fail => "failure",
            Verdict::Inconclusive => "error",
        };
        element(
            writer,
            tag,
            [("type", verdict.name().into()), ("message", message.into())],
            |writer| writer.write_event(Event::Text(BytesText::new(&legal(advice)))),
        )
    })
}

fn element<const N: usize>(
    writer: &mut Xml,
    tag: &str,
    attributes: [(&str, String); N],
    content: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let attributes = attributes.map(|(name, value)| (name, legal(&value)));
    let attributes = attributes.iter().map(|(name, value)| (*name, value.as_str()));
    writer.create_element(tag).with_attributes(attributes).write_inner_content(content).map(drop)
}

/// XML has no way to write most control characters.
fn legal(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', " ")
}
