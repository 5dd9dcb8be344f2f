//! Acts, tables, interrupts and phases.

use sparring_ai::behaviour::{
    Act, Behaviour, Goal, Handler, Interrupt, Phase, Region, SoftCooldown, Step, Table, WeightRule,
};
use sparring_ai::expression::Expression;
use sparring_combat::MoveId;

use super::steps::append;
use super::{Compiler, built, calls};
use crate::key::Key;
use crate::spec::{self, Named};
use crate::units::{Formula, Names};
use crate::{Overrides, Slot};

/// The name of the only phase, where a scenario defines none.
const ONLY_PHASE: &str = "main";

impl Compiler<'_> {
    pub(super) fn behaviour(&mut self, overrides: &Overrides) -> (Behaviour, Vec<Slot>) {
        let (file, key) = (self.file, Key::new("ai"));
        let mut behaviour = Behaviour::default();
        behaviour.tick_hz = self.tick_hz;
        behaviour.retry_ticks = self.ticks(&key.at("retry"), file.ai.retry, 1.0).max(1);
        self.span(&key.at("choice_time"), file.ai.choice_time);
        let sixteenths =
            (file.ai.choice_time.exact_ticks(self.tick_hz) * 16.0).round().min(1e6) as u32;
        behaviour.choice_sixteenths = Some(sixteenths).filter(|&it| it != 16);
        behaviour.keys_luck = file.ai.keyed_luck;
        behaviour.steer_ticks = self.ticks(&key.at("steer_every"), file.ai.steer_every, 1.0).max(1);
        behaviour.watch_ticks = self.ticks(&key.at("watch_every"), file.ai.watch_every, 1.0).max(1);
        behaviour.guard = self.guard();
        behaviour.release_conditions = self.release_conditions();
        behaviour.scripts = file.scripts.keys().cloned().collect();
        behaviour.regions =
            file.ai.regions.iter().map(|(name, region)| self.region(name, region)).collect();
        behaviour.memory = file.ai.memory.values().map(|number| number.0).collect();
        for (name, &time) in &file.ai.timers {
            behaviour.memory.push(self.ticks(&key.at("timers").at(name), time, 1.0).into());
        }
        // The named tables come first, since a `choose` step adds one of its own.
        behaviour.tables =
            file.tables.iter().map(|(name, table)| self.table(name, table)).collect();
        behaviour.acts =
            file.acts.iter().map(|(name, act)| self.act(name, act, &mut behaviour)).collect();
        behaviour.handlers = file
            .interrupts
            .iter()
            .map(|(name, handler)| self.handler(name, handler, &mut behaviour))
            .collect();
        let slots;
        (behaviour.policies, slots) = self.policies(overrides);
        behaviour.phases = self.phases(&mut behaviour);

        let lists = behaviour
            .acts
            .iter()
            .map(|act| &act.handlers)
            .chain(behaviour.phases.iter().map(|phase| &phase.handlers));
        let listed: Vec<_> = lists.flatten().collect();
        behaviour.standing_handlers =
            (0..behaviour.handlers.len()).filter(|handler| !listed.contains(&handler)).collect();
        for (place, (name, table)) in file.tables.iter().enumerate() {
            behaviour.tables[place].cooldowns = self.soft_cooldowns(name, table, place, &behaviour);
        }
        (behaviour, slots)
    }

    fn region(&mut self, name: &str, written: &spec::Region) -> Region {
        if written.near.0 > written.far.0 {
            self.notes.problem(
                &Key::new("ai.regions").at(name),
                "`near` is beyond `far`, so nothing is inside; raise `far`",
            );
        }
        built(|region: &mut Region| {
            region.name = name.into();
            region.direction = written.direction.angle();
            region.offset_um = written.offset.um();
            region.half_arc = written.arc.half();
            (region.near_um, region.far_um) = (written.near.um(), written.far.um());
            region.is_watched = written.watched;
        })
    }

    fn act(&mut self, name: &str, written: &spec::Act, behaviour: &mut Behaviour) -> Act {
        let key = Key::new("acts").at(name);
        if written.steps.is_none() {
            self.notes.missing(
                &key,
                "steps",
                "list what the act does, as in `steps = [{ attack = \"slash\" }]`",
            );
        }
        built(|act: &mut Act| {
            act.name = name.into();
            act.steps = self.steps(
                &key.at("steps"),
                written.steps.as_deref().unwrap_or_default(),
                behaviour,
            );
            act.waives = self.waivers(&key.at("waive"), &written.waive);
            act.handlers = self.handlers(&key, &written.interrupts);
        })
    }

    fn handlers(&mut self, owner: &Key, names: &Names) -> Vec<usize> {
        self.notes.find_all(
            &owner.at("interrupts"),
            "interrupt",
            names,
            self.file.interrupts.keys(),
        )
    }

    fn table(&mut self, name: &str, written: &spec::Table) -> Table {
        let key = Key::new("tables").at(name);
        let mut table = built(|table: &mut Table| table.name = name.into());
        self.add_weights(&key.at("weights"), &written.weights, &mut table);
        for (place, written) in written.rules.iter().enumerate() {
            let key = key.at("rules").item(place);
            let rule = built(|rule: &mut WeightRule| {
                rule.condition =
                    written.when.as_ref().map(|when| self.condition(&key.at("when"), when));
                rule.set = self.entries(&key.at("set"), &written.set, &mut table);
                rule.scale = self.entries(&key.at("scale"), &written.scale, &mut table);
            });
            table.rules.push(rule);
        }
        if written.weights.is_empty()
            && written.rules.iter().all(|rule| rule.set.is_empty())
            && !self.notes.is_damaged(&key)
        {
            self.notes.problem(&key, "no act has a weight; add `weights`, or a rule with `set`");
        }
        table
    }

    pub(super) fn add_weights(&mut self, key: &Key, weights: &Named<Formula>, table: &mut Table) {
        let set = self.entries(key, weights, table);
        table
            .rules
            .extend((!set.is_empty()).then(|| built(|rule: &mut WeightRule| rule.set = set)));
    }

    /// Numbers by place in the table's acts, which grow to hold each.
    fn entries(
        &mut self,
        key: &Key,
        numbers: &Named<Formula>,
        table: &mut Table,
    ) -> Vec<(usize, Expression)> {
        for (name, _) in numbers
            .iter()
            .filter(|(_, number)| matches!(number, Formula::Number(number) if *number < 0.0))
        {
            self.notes.problem(&key.at(name), "a weight cannot be negative; write 0 or more");
        }
        let entry = |(act, number)| {
            let place = table.acts.iter().position(|&known| known == act);
            (place.unwrap_or_else(|| append(&mut table.acts, act)), number)
        };
        self.by_act(key, numbers).into_iter().map(entry).collect()
    }

    fn soft_cooldowns(
        &mut self,
        name: &str,
        written: &spec::Table,
        table: usize,
        behaviour: &Behaviour,
    ) -> Vec<SoftCooldown> {
        if written.cooldowns.is_empty() {
            return Vec::new();
        }
        let moves: Vec<_> = behaviour.tables[table]
            .acts
            .iter()
            .map(|&act| calls::moves_of(behaviour, act))
            .collect();
        let cooldown = |(move_name, written): (&String, &spec::SoftCooldown)| {
            let key = Key::new("tables").at(name).at("cooldowns").at(move_name);
            let ticks = self.ticks(&key.at("for"), written.r#for, self.scales.enemy_cooldowns);
            let move_id = self.enemy_move(&key, move_name)?;
            let entries: Vec<_> =
                (0..moves.len()).filter(|&entry| moves[entry].contains(&move_id)).collect();
            if entries.is_empty() {
                self.notes.warn(&key, "no act of this table holds the move; remove the cooldown");
            }
            Some(built(|cooldown: &mut SoftCooldown| {
                (cooldown.move_id, cooldown.ticks) = (move_id, ticks);
                (cooldown.weight, cooldown.entries) = (written.weight.0, entries);
            }))
        };
        written.cooldowns.iter().filter_map(cooldown).collect()
    }

    fn handler(
        &mut self,
        name: &str,
        written: &spec::Interrupt,
        behaviour: &mut Behaviour,
    ) -> Handler {
        let (key, regions) = (Key::new("interrupts").at(name), self.file.ai.regions.keys());
        let triggers = [&written.on, &written.marker, &written.enters, &written.leaves];
        if triggers.iter().all(|names| names.0.is_empty()) && !self.notes.is_damaged(&key) {
            self.notes
                .problem(&key, "nothing sets it off; give it `on`, `marker`, `enters` or `leaves`");
        }
        let mut on = self.notes.choose_all(&key.at("on"), "event", &written.on, &Interrupt::NAMED);
        on.extend(self.markers(&key.at("marker"), &written.marker));
        on.extend(
            self.notes
                .find_all(&key.at("enters"), "region", &written.enters, regions.clone())
                .into_iter()
                .map(Interrupt::Enters),
        );
        on.extend(
            self.notes
                .find_all(&key.at("leaves"), "region", &written.leaves, regions)
                .into_iter()
                .map(Interrupt::Leaves),
        );
        if matches!(written.chance, Some(Formula::Number(chance)) if !(0.0..=1.0).contains(&chance))
        {
            self.notes
                .problem(&key.at("chance"), "this is out of range; write a number from 0 to 1");
        }
        built(|handler: &mut Handler| {
            handler.name = name.into();
            handler.on = if written.enabled { on } else { Vec::new() };
            handler.condition =
                written.when.as_ref().map(|when| self.condition(&key.at("when"), when));
            handler.chance =
                written.chance.as_ref().map(|chance| self.number(&key.at("chance"), chance));
            handler.delay = written.delay.map(|delay| self.duration(&key.at("delay"), delay, 1.0));
            handler.steps = self.steps(&key.at("steps"), &written.steps, behaviour);
            (handler.clears, handler.consumes) = (written.clear, written.consume);
        })
    }

    fn markers(&mut self, key: &Key, names: &Names) -> Vec<Interrupt> {
        if names.0.is_empty() {
            return Vec::new();
        }
        let mut known = Vec::new();
        for (id, (move_name, definition)) in (0..=u8::MAX).zip(self.file.enemy.kept_moves()) {
            for (place, name) in (0..=u8::MAX).zip(definition.markers.keys()) {
                let marker = Interrupt::Marker(MoveId(id), place);
                known.extend([(name.clone(), marker), (format!("{move_name}.{name}"), marker)]);
            }
        }
        self.notes.find_all(key, "marker", names, known.iter().map(|(name, _)| name));
        known
            .into_iter()
            .filter(|(name, _)| names.0.contains(name))
            .map(|(_, marker)| marker)
            .collect()
    }

    fn phases(&mut self, behaviour: &mut Behaviour) -> Vec<Phase> {
        let file = self.file;
        let needs_root = file.phases.is_empty()
            || file.phases.iter().any(|(name, phase)| {
                phase.steps.is_none() && !self.notes.is_damaged(&Key::new("phases").at(name))
            });
        let root = match &file.ai.steps {
            Some(steps) => self.root(&Key::new("ai.steps"), steps, behaviour),
            None => {
                let evident = if needs_root { self.evident_root() } else { None };
                let steps = evident.map(|goal| self.for_whole_duel(Step::new(goal, self.tick_hz)));
                self.as_one(Vec::from_iter(steps), behaviour)
            }
        };
        if file.phases.is_empty() {
            return vec![Phase::new(ONLY_PHASE.into(), root)];
        }
        file.phases.iter().map(|(name, phase)| self.phase(name, phase, root, behaviour)).collect()
    }

    /// The only policy or, with none, the only table or, with none, the only script.
    fn evident_root(&mut self) -> Option<Goal> {
        let file = self.file;
        match (file.slots().count(), file.tables.len(), file.scripts.len()) {
            (1, ..) => Some(Goal::Policy(0)),
            (0, 1, _) => Some(Goal::Weighted(0)),
            (0, 0, 1) => Some(Goal::Script(0)),
            _ => {
                if !["policy", "policies", "tables", "scripts"]
                    .iter()
                    .any(|table| self.notes.is_damaged(&Key::new(table)))
                {
                    self.notes.missing(&Key::new("ai"), "steps", "under `[ai]`, say what the enemy does, as in `steps = [{ act = \"NAME\" }]`");
                }
                None
            }
        }
    }

    fn root(&mut self, key: &Key, written: &[spec::Step], behaviour: &mut Behaviour) -> Step {
        let steps = self.steps(key, written, behaviour);
        let root = self.as_one(steps, behaviour);
        if written.iter().any(|step| step.lifetime.is_some()) {
            root
        } else {
            self.for_whole_duel(root)
        }
    }

    /// A script at the root may run one act after another for good. Any other goal ends by itself.
    fn for_whole_duel(&self, root: Step) -> Step {
        if matches!(root.goal, Goal::Script(_)) {
            root.lasting(self.time_limit_ticks + 1)
        } else {
            root
        }
    }

    fn phase(
        &mut self,
        name: &str,
        written: &spec::Phase,
        root: Step,
        behaviour: &mut Behaviour,
    ) -> Phase {
        let key = Key::new("phases").at(name);
        let goal = written
            .steps
            .as_ref()
            .map_or(root, |steps| self.root(&key.at("steps"), steps, behaviour));
        let mut phase = Phase::new(name.into(), goal);
        phase.score = self.expression(&key.at("score"), &written.score, None);
        phase.hysteresis = written.hysteresis.0;
        let transition = self.steps(&key.at("transition"), &written.transition, behaviour);
        phase.transition = (!transition.is_empty()).then(|| self.as_one(transition, behaviour));
        phase.handlers = self.handlers(&key, &written.interrupts);
        if let Some(names) = &written.acts {
            let allowed = self.notes.find_all(&key.at("acts"), "act", names, self.file.acts.keys());
            phase.barred_acts =
                (0..behaviour.acts.len()).filter(|act| !allowed.contains(act)).collect();
        }
        if let Some(names) = &written.actions {
            // Another model may ask for any action that the scenario can carry out.
            let known = self.file.actions.keys().chain(self.file.acts.keys());
            self.notes.find_all(&key.at("actions"), "action", names, known);
            for policy in &behaviour.policies {
                let barred = (0..u64::BITS)
                    .zip(&policy.actions)
                    .filter(|(_, action)| !names.0.contains(&action.name));
                phase.barred_actions.push(barred.fold(0, |bits, (place, _)| bits | 1 << place));
            }
        }
        phase
    }
}
