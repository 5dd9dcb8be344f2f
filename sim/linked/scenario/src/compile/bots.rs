//! The bots that play.

use sparring_ai::bot::{Profile, Restrictions, Style, Traits};
use sparring_combat::limits::SPAN_TICKS;
use sparring_combat::{Role, Side};
use sparring_players::{Character, Repertoire};
use sparring_spelling::nearest;

use super::fighter::BASE_BUILD;
use super::{Compiler, built};
use crate::key::Key;
use crate::{Build, Contender, Mind, spec};

#[derive(Clone, Copy, PartialEq)]
enum Habit {
    Block,
    Run,
    Use(Role),
}

const HABITS: [(&str, Habit); 10] = [
    ("block", Habit::Block),
    ("run", Habit::Run),
    ("attack", Habit::Use(Role::Attack)),
    ("special", Habit::Use(Role::Special)),
    ("riposte", Habit::Use(Role::Riposte)),
    ("cast", Habit::Use(Role::Cast)),
    ("dodge", Habit::Use(Role::Dodge)),
    ("parry", Habit::Use(Role::Parry)),
    ("heal", Habit::Use(Role::Heal)),
    ("item", Habit::Use(Role::Item)),
];

impl Compiler<'_> {
    /// Those that play, in order. The others are checked too.
    pub(super) fn bots(&mut self, builds: &[Option<Build>]) -> Vec<Contender> {
        let (file, key) = (self.file, Key::new("run.bots"));
        let names = &file.run.bots;
        let all: Vec<_> = file.bots.iter().map(|(name, bot)| self.bot(name, bot, builds)).collect();
        let playing = self.notes.find_all(&key, "bot", names, file.bots.keys());
        if names.0.is_empty() {
            self.notes.problem(&key, "no bot would play; name one or more");
        }
        if let Some((_, name)) =
            names.0.iter().enumerate().find(|(place, name)| names.0[..*place].contains(name))
        {
            self.notes.problem(&key, format!("`{name}` is there twice; name each bot once"));
            return Vec::new();
        }
        for name in file.bots.keys().filter(|name| !names.0.contains(name)) {
            let key = Key::new("bots").at(name);
            if self.notes.is_new(&key) {
                let advice = nearest(name, file.bots.keys().filter(|known| *known != name));
                self.notes.problem(&key, format!("this makes a new bot `{name}`, which plays only if `--bots` names it{advice}"));
            }
        }
        builds.iter().flatten().for_each(|build| self.check_moves_are_usable(build));
        playing.into_iter().filter_map(|place| all[place].clone()).collect()
    }

    fn bot(
        &mut self,
        name: &str,
        written: &spec::Bot,
        builds: &[Option<Build>],
    ) -> Option<Contender> {
        let key = Key::new("bots").at(name);
        let traits = self.traits(&key, written);
        let never = self.notes.choose_all(&key.at("never"), "restriction", &written.never, &HABITS);
        let restrictions = built(|restrictions: &mut Restrictions| {
            restrictions.never_blocks = never.contains(&Habit::Block);
            restrictions.never_runs = never.contains(&Habit::Run);
            restrictions.roles = never
                .iter()
                .filter_map(|habit| if let Habit::Use(role) = habit { Some(*role) } else { None })
                .collect();
        });
        let build_names =
            [BASE_BUILD].into_iter().chain(self.file.builds.keys().map(String::as_str));
        let build = self.notes.find(
            &key.at("build"),
            "build",
            written.build.as_deref().unwrap_or(BASE_BUILD),
            build_names,
        )?;
        let (skill, rules) = (written.skill.0, &builds[build].as_ref()?.rules);
        self.check_keys_suit_the_mind(&key, written);
        let (drift, tick_hz) = (written.timing_drift.map(|share| share.0), self.tick_hz);
        let character =
            |traits| Character::new(skill, traits, drift, &restrictions, rules, tick_hz);
        let mind = match written.mind {
            spec::Mind::Classic => {
                let unread = [
                    ("practice", written.practice.is_some()),
                    ("timing_drift", written.timing_drift.is_some()),
                ];
                for (name, _) in unread.into_iter().filter(|(_, is_set)| *is_set) {
                    let message = "a classic bot does not learn, so this does nothing; set `mind = \"learner\"`";
                    self.notes.warn(&key.at(name), message);
                }
                Mind::Classic(Profile::new(traits, &restrictions, rules, self.tick_hz).into())
            }
            spec::Mind::Learner => {
                let practice = written.practice.map_or(Character::usual_practice(skill), |it| it.0);
                Mind::Learner { character: character(traits).into(), practice }
            }
            spec::Mind::Rules | spec::Mind::Script | spec::Mind::Model => Mind::Written {
                orders: self.orders(name, written, Repertoire::new(rules, &restrictions))?.into(),
                character: character(traits).into(),
                practice: written.practice.map_or(0, |it| it.0),
            },
        };
        Some(Contender { name: name.into(), skill, build, mind })
    }

    fn traits(&mut self, key: &Key, written: &spec::Bot) -> Traits {
        let style = match written.style {
            spec::Style::Balanced => Style::Balanced,
            spec::Style::Dodger => Style::Dodger,
            spec::Style::Parrier => Style::Parrier,
            spec::Style::Blocker => Style::Blocker,
            spec::Style::Masher => Style::Masher,
            spec::Style::Kiter => Style::Kiter,
        };
        let mut traits = Traits::new(written.skill.0, style);
        let times = [
            ("reaction_mu", written.reaction_mu, &mut traits.reaction_mu_ms),
            ("reaction_sigma", written.reaction_sigma, &mut traits.reaction_sigma_ms),
            ("reaction_tau", written.reaction_tau, &mut traits.reaction_tau_ms),
            ("choice_time", written.choice_time, &mut traits.choice_ms),
            ("timing_error", written.timing_error, &mut traits.timing_error_ms),
        ];
        for (name, time, milliseconds) in times {
            if let Some(time) = time {
                self.whole_ticks(&key.at(name), time.exact_ticks(self.tick_hz), SPAN_TICKS);
                *milliseconds = time.microseconds(self.tick_hz) as f64 / 1e3;
            }
        }
        macro_rules! take {
            ($($field:ident),*) => { $(traits.$field = written.$field.map_or(traits.$field, |value| value.0);)* };
        }
        take!(no_response, wrong_button, panic, misread, greed, stamina_care, healing_sense);
        take!(heal_below, initiative, keep_away, dodge_weight, block_weight, parry_weight);
        traits
    }

    fn check_moves_are_usable(&mut self, build: &Build) {
        let anyone = Profile::new(
            Traits::new(0.5, Style::Balanced),
            &Restrictions::default(),
            &build.rules,
            self.tick_hz,
        );
        let player = build.rules.fighter(Side::Player);
        // A bot that is told never to use a move is an experiment, and no mistake.
        for (_, definition) in player.moves_by_id().filter(|(id, _)| !anyone.can_use(*id)) {
            let fix = if definition.stamina_cost_milli > player.stamina_milli {
                "the player never has the stamina; lower its `stamina`, or raise `player.stamina`"
            } else if definition.role == Role::Riposte && definition.is_attack() {
                // Whether anything opens it is checked with the other openings.
                continue;
            } else {
                "give it a `role` that suits what it does"
            };
            let key = build.key().at("moves").at(&definition.name);
            self.notes.warn(&key, format!("no bot can use this move; {fix}"));
        }
    }
}
