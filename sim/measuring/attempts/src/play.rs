//! Plays every person's attempts, on many threads.

use crate::sums::Plan;
use std::ops::Range;
use std::path::Path;

use sparring_bout::unstable::{Career, Desk};
use sparring_combat::Side;
use sparring_eval::run::Effort;
use sparring_eval::{Contest, Error, parallel};
use sparring_scenario::{Mind, Scenario};

use crate::diary::Diary;
use crate::{BotSums, Study};

/// The people whom a thread takes at once: few, to keep the threads even.
const GROUP: u64 = 8;
/// The same, when they share each call of a model that is cheaper by the batch.
const BATCHED_GROUP: u64 = 128;

/// Refuses bots that do not learn, since their flat curves would say that nothing can be learned.
pub fn check_minds(scenario: &Scenario, path: &Path) -> Result<(), Error> {
    let classic = scenario.bots.iter().filter(|bot| matches!(bot.mind, Mind::Classic(_)));
    let names: Vec<_> = classic.map(|bot| bot.name.as_str()).collect();
    if names.is_empty() {
        return Ok(());
    }
    let flags = names.iter().map(|name| {
        let quote = if name.contains(' ') { "\"" } else { "" };
        format!(" --set {quote}bots.{name}.mind=learner{quote}")
    });
    let flags: String = flags.collect();
    Err(Error::Input(format!(
        "{}: classic bots never learn, so each of their tries would be alike: {}. Give each `mind = \"learner\"`, which is the default with `format = 2`, or add{flags}",
        path.display(),
        names.join(", "),
    )))
}

/// The result depends on the contest and the plan alone.
pub fn play(contest: &Contest, plan: Plan, effort: Effort<'_>) -> Result<Study, Error> {
    let new_sums = |place| BotSums::new(contest, place, plan.attempts.into());
    let mut bots: Vec<_> = (0..contest.scenario.bots.len()).map(new_sums).collect();
    let size = if contest.models.iter().any(|it| it.batches()) { BATCHED_GROUP } else { GROUP };
    let groups = (0..bots.len()).flat_map(|bot| {
        let firsts = (0..plan.people).step_by(size as usize);
        firsts.map(move |first| (bot, first..plan.people.min(first + size)))
    });
    parallel::map_in_order(
        effort.threads,
        groups,
        || Ok(Desk::all(&contest.encounter, size as usize)?),
        |desks: &mut Vec<Desk>, (bot, people): (usize, Range<u64>)| {
            let enemy_moves = contest.rules(bot).fighter(Side::Enemy).moves.len();
            let start = |person| (Career::new(bot, person), Diary::new(enemy_moves));
            let (mut careers, mut diaries): (Vec<_>, Vec<_>) = people.clone().map(start).unzip();
            let ended = |diary: &mut Diary, ending| {
                diary.end_attempt(ending);
                (effort.progress)(1);
            };
            let (encounter, attempts) = (&contest.encounter, plan.attempts.into());
            Career::watch_together(&mut careers, encounter, attempts, desks, &mut diaries, ended)?;
            Ok((bot, people, diaries))
        },
        |(bot, people, diaries): (usize, Range<u64>, Vec<Diary>)| {
            people.zip(&diaries).for_each(|(person, diary)| bots[bot].add(person, diary));
            Ok(())
        },
    )?;
    Ok(Study { plan, bots })
}
