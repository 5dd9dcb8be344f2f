//! `report.html`: how many tries the fight takes, and which of its moves can be learned.

use std::ops::RangeInclusive;

use maud::{Markup, html};
use sparring_eval::Contest;
use sparring_eval::statistics::Estimate;
use sparring_report::chart::{Axis, Guide, Lines, Point, Series};
use sparring_report::figures::{percent, round_percent};
use sparring_report::page::{self, Tone};

use crate::diary::{FAMILIAR_SIGHTINGS, STAGES};
use crate::lesson::HARD_HIT_RATE;
use crate::words::tries;
use crate::{BotSums, Lesson, MoveSums, Study};

/// A stage that fewer people reached is left off its chart, where it would be noise.
const FEWEST_PEOPLE: u64 = 16;
/// With no more attempts than this, a round scale would have ticks between them.
const FEW_ATTEMPTS: u16 = 5;

pub(crate) fn page(contest: &Contest, study: &Study) -> String {
    let scenario = &contest.scenario;
    let attacks = study.ranked_attacks();
    let made = attacks.iter().filter(|attack| was_made(study, attack));
    let body = html! {
        (verdict(study))
        (page::warnings(&scenario.warnings))
        (page::section("Try by try", by_attempt(study)))
        (page::section("Which moves can be learned", html! {
            (lessons(study, &attacks))
            @for attack in made { (by_sightings(study, attack)) }
        }))
    };
    let subtitle = format!("{}, seed {}", study.size_in_words(), scenario.seed);
    page::page(&format!("{}: how many tries?", scenario.name), &subtitle, body)
}

fn was_made(study: &Study, attack: &MoveSums) -> bool {
    let mut of_each = study.bots.iter().filter_map(|bot| bot.attack(&attack.name));
    of_each.any(|it| it.lesson() != Lesson::NeverMade)
}

fn verdict(study: &Study) -> Markup {
    let best = study.best_bot();
    let needs = |bot: &BotSums| {
        let amount = bot.median_tries().map_or(format!("over {}", tries(bot.attempts())), tries);
        format!("{amount} for {}", bot.name)
    };
    let needs: Vec<_> = study.bots.iter().map(needs).collect();
    let is_a_wall = best.median_tries().is_none()
        || best.attacks().any(|attack| attack.lesson() == Lesson::NotLearned);
    let detail = html! {
        p.lead { "These are the tries by which half of the people have won. Each person starts knowing nothing of the enemy, and learns from try to try." }
        ul { @for bot in &study.bots { li { (bot.tries_in_words()) } } }
        ul { @for sentence in study.lessons_in_words() { li { (sentence) } } }
    };
    let tone = if is_a_wall { Tone::Warning } else { Tone::Plain };
    page::verdict(tone, &format!("A first win takes {}", needs.join(", ")), detail)
}

fn by_attempt(study: &Study) -> Markup {
    let last = study.plan.attempts;
    let (x, first_x) = if last <= FEW_ATTEMPTS {
        (Axis::names("try", (1..=last).map(|attempt| attempt.to_string()).collect()), 0)
    } else {
        (Axis::linear("try"), 1)
    };
    let chart = |label, share: fn(&BotSums, u16) -> Estimate, guides| {
        let series = study.bots.iter().map(|bot| {
            let points =
                (1..=last).map(|it| point(f64::from(it - 1 + first_x), Some(share(bot, it))));
            Series { name: bot.name.clone(), points: points.collect() }
        });
        Lines { x: x.clone(), y: whole_share(label), series: series.collect(), guides }
    };
    let last_heading = format!("wins try {last}");
    let header =
        ["bot", "median tries to a first win", "wins try 1", &last_heading, "has won by then"];
    let rows = study.bots.iter().map(|bot| {
        let shares = [bot.win_rate(1), bot.win_rate(last), bot.cleared_share(last)];
        let first = [html! { strong { (bot.name) } }, html! { (bot.median_in_words()) }];
        first.into_iter().chain(shares.map(with_interval)).collect::<Vec<_>>()
    });
    html! {
        (page::card(
            "Wins on each try",
            "Everyone plays every try, even after a win. Where a line stops rising, practice has stopped helping. Bands are 95% intervals.",
            chart("win this try", BotSums::win_rate, Vec::new()),
        ))
        (page::card(
            "Who has won by then",
            "The people who have won at least once. A line reaches one half at the median.",
            chart("have won", BotSums::cleared_share, vec![Guide::AtY(0.5, "half".into())]),
        ))
        (page::wide_card("In figures", "With 95% intervals.", page::table(&header, 1, rows)))
    }
}

fn lessons(study: &Study, attacks: &[&MoveSums]) -> Markup {
    if attacks.is_empty() {
        return page::wide_card("Move by move", "", page::absent("The enemy has no attack."));
    }
    let header: Vec<_> =
        ["move"].into_iter().chain(study.bots.iter().map(|bot| bot.name.as_str())).collect();
    let rows = attacks.iter().map(|attack| {
        let cells = study.bots.iter().map(|bot| html! {
            @if let Some(it) = bot.attack(&attack.name) { span {
                span class=(tone_of(it.lesson()).class()) { (it.lesson().words()) }
                @if it.lesson() != Lesson::NeverMade { br; span.muted { (it.change_in_words()) } }
            } }
        });
        [html! { strong { (attack.name) } }].into_iter().chain(cells).collect::<Vec<_>>()
    });
    let note = format!(
        "How often a move hits at first sight → once it has been seen {FAMILIAR_SIGHTINGS} times or more. It is hard while {} of its uses hit, and learning must stop a third of its hits to count. A move that only the weaker bots fail to learn asks for skill. One that no bot learns needs a clearer cue or an answer that works.",
        round_percent(HARD_HIT_RATE),
    );
    page::wide_card(
        "Move by move",
        &note,
        html! { div #lessons { (page::table(&header, header.len(), rows)) } },
    )
}

fn tone_of(lesson: Lesson) -> Tone {
    match lesson {
        Lesson::NotLearned => Tone::Bad,
        Lesson::PartlyLearned => Tone::Warning,
        Lesson::Learned => Tone::Good,
        Lesson::Easy | Lesson::SeldomSeen | Lesson::NeverMade => Tone::Plain,
    }
}

/// The chart of one of the best bot's attacks, with a line for every bot.
fn by_sightings(study: &Study, attack: &MoveSums) -> Markup {
    let fewest = FEWEST_PEOPLE.min(study.plan.people.div_ceil(2));
    let series = study.bots.iter().map(|bot| {
        let points = bot.attack(&attack.name).into_iter().flat_map(|it| {
            let rate =
                move |stage| it.hit_rate(stage).filter(|_| it.stages[stage].duels_with_y >= fewest);
            (0..STAGES.len()).map(move |stage: usize| point(stage as f64, rate(stage)))
        });
        Series { name: bot.name.clone(), points: points.collect() }
    });
    let chart = Lines {
        x: Axis::names("times seen before", STAGES.iter().map(stage_in_words).collect()),
        y: whole_share("uses that hit"),
        series: series.collect(),
        guides: vec![Guide::AtY(HARD_HIT_RATE, "hard".into())],
    };
    let (bot, lesson) = (&study.best_bot().name, attack.lesson().words());
    page::card(&attack.name, &format!("For {bot}: {lesson}.{}", attack.why_it_still_hits()), chart)
}

fn stage_in_words(stage: &RangeInclusive<u32>) -> String {
    match (*stage.start(), *stage.end()) {
        (from, u32::MAX) => format!("{from}+"),
        (from, to) if from == to => from.to_string(),
        (from, to) => format!("{from}–{to}"),
    }
}

/// Every chart runs from none to all, so that their slopes compare.
fn whole_share(label: &str) -> Axis {
    Axis::share(label).including(&[0.0, 1.0])
}

fn point(x: f64, share: Option<Estimate>) -> Point {
    let interval = share.map(|it| (it.low, it.high));
    Point { interval, ..Point::at(x, share.map_or(f64::NAN, |it| it.value)) }
}

fn with_interval(share: Estimate) -> Markup {
    html! { span { (percent(share.value)) " " span.muted { (percent(share.low)) "–" (percent(share.high)) } } }
}
