//! `gate.csv`, `gate.md` and `junit.xml`, each a pure function of the answers.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use sparring_eval::Error;
use sparring_eval::output::{Folder, Table, VERDICT_FILES};

use crate::answer::{Answer, CHECK_HEADER, Finding, Remark, TIMES_HEADER, Times, headline};
use crate::{Check, Doubt, Verdict};

pub fn stage(folder: &Folder, answers: &[Answer]) -> Result<(), Error> {
    let texts =
        [csv(answers), markdown(answers).into(), junit(answers).expect("memory takes any text")];
    VERDICT_FILES.iter().zip(texts).try_for_each(|(name, text)| folder.write(name, &text))
}

fn csv(answers: &[Answer]) -> Vec<u8> {
    let mut table = Table::new([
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
    ]);
    for answer in answers {
        for check in answer.checks() {
            let (low, high) = check.interval.unzip();
            table.text(&check.limit.bot).text(&check.limit.metric);
            for figure in [check.baseline, check.candidate, low, high, check.size] {
                table.decimal(figure.filter(|figure| figure.is_finite()));
            }
            table.text(check.verdict.name()).text(check.limit.kind.name());
            let needed =
                if let Some(Doubt::Duels(duels)) = check.doubt { Some(duels) } else { None };
            table.text(&answer.candidate.name).optional(needed).end_row();
        }
    }
    table.into_bytes()
}

/// Passed checks are folded away, so that a pull request shows what needs attention.
fn markdown(answers: &[Answer]) -> String {
    let mut parts = vec![format!("## sparring gate: {}", headline(answers))];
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
        if !passed.is_empty() {
            let (count, table) = (passed.len(), table(&passed));
            parts.push(format!(
                "<details><summary>{count} passed</summary>\n\n{table}\n\n</details>"
            ));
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

/// An inconclusive check is an `error`, since a `skipped` one would show as green.
fn junit(answers: &[Answer]) -> io::Result<Vec<u8>> {
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    element(&mut writer, "testsuites", totals("sparring gate", answers), |writer| {
        answers.iter().try_for_each(|answer| {
            let totals = totals(&answer.candidate.name, std::slice::from_ref(answer));
            element(writer, "testsuite", totals, |writer| {
                answer.findings.iter().try_for_each(|finding| test_case(writer, answer, finding))
            })
        })
    })?;
    Ok([writer.into_inner(), b"\n".into()].concat())
}

type Xml = Writer<Vec<u8>>;

fn totals(name: &str, answers: &[Answer]) -> [(&'static str, String); 4] {
    let checks = || answers.iter().flat_map(Answer::checks);
    let count = |verdict| checks().filter(|check| check.verdict == verdict).count().to_string();
    [
        ("name", name.into()),
        ("tests", checks().count().to_string()),
        ("failures", count(Verdict::Fail)),
        ("errors", count(Verdict::Inconclusive)),
    ]
}

fn test_case(writer: &mut Xml, answer: &Answer, finding: &Finding) -> io::Result<()> {
    let check = &finding.check;
    let names = [("classname", answer.candidate.name.clone()), ("name", check.name())];
    let (tag, advice) = match check.verdict {
        Verdict::Pass => return element(writer, "testcase", names, |_| Ok(())),
        Verdict::Fail => (
            "failure",
            answer.replays(finding).map(|it| [vec![it.text], it.lines].concat().join("\n")),
        ),
        Verdict::Inconclusive => ("error", answer.doubt(check)),
    };
    let [verdict, _, _, baseline, candidate, change, limit] = check.cells();
    let message = format!("baseline {baseline}, candidate {candidate} {change}, limit {limit}");
    element(writer, "testcase", names, |writer| {
        element(writer, tag, [("type", verdict), ("message", message)], |writer| {
            writer.write_event(Event::Text(BytesText::new(&legal(&advice.unwrap_or_default()))))
        })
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
