//! What designers' units become.

use sparring_ai::behaviour::{Duration, Goal, Interrupt};
use sparring_ai::guard::Rule;
use sparring_combat::{Angle, Delivery, MoveId, Role, Side, Span};
use sparring_measure::Cause;

use crate::desk::{Desk, move_of, sound};

fn span(start: u32, end: u32) -> Span {
    Span { start, end }
}

#[test]
fn a_move_becomes_ticks_micrometres_and_thousandths() {
    let text = r#"[enemy.moves.slash]
        windup = "258ms"
        active = "3f"
        recovery = "1.5s"
        damage = 12.5
        reach = 2.25
        arc = 90
        tracking_speed = 540
        motion = [{ during = "windup", distance = 1.5, direction = -90 }]"#;
    let scenario = sound(text, &[]);
    let slash = move_of(&scenario, Side::Enemy, "slash");
    assert_eq!((slash.windup_ticks, slash.active_ticks, slash.recovery_ticks), (15, 3, 90));
    assert_eq!((slash.tracking_ticks, slash.tracking_per_tick), (15, Angle(1638)));
    assert_eq!((slash.strikes[0].window, slash.strikes[0].damage_milli), (span(15, 18), 12_500));
    assert_eq!(
        slash.strikes[0].delivery,
        Delivery::Melee { reach_um: 2_250_000, half_arc: Angle(8192) }
    );
    assert_eq!(
        (slash.motion[0].speed_um_per_tick, slash.motion[0].direction),
        (100_000, Angle(49152))
    );
}

#[test]
fn each_hit_takes_from_its_move_what_it_leaves_out() {
    let scenario =
        sound(r#"enemy.moves.slash.hits = [{}, { gap = "10f", active = "2f", damage = 30 }]"#, &[]);
    let slash = move_of(&scenario, Side::Enemy, "slash");
    let hits: Vec<_> =
        slash.strikes.iter().map(|strike| (strike.window, strike.damage_milli)).collect();
    assert_eq!(hits, [(span(30, 36), 10_000), (span(46, 48), 30_000)]);
    assert_eq!(slash.active_ticks, 18);
}

#[test]
fn a_window_that_ends_with_its_move_fits_at_every_tick_rate() {
    let text = r#"player.moves.roll = { windup = "20ms", active = "433ms", recovery = "267ms", invulnerable = ["0ms", "720ms"] }"#;
    let desk = Desk::new();
    for tick_hz in 10..=240 {
        let scenario = desk.extend(text, &[&format!("tick_hz={tick_hz}")]).unwrap();
        let roll = move_of(&scenario, Side::Player, "roll");
        assert!(roll.total_ticks() - roll.invulnerable.end <= 2, "at {tick_hz} Hz");
    }
}

#[test]
fn the_guards_minimums_round_upward_and_the_metrics_keep_microseconds() {
    let text = r#"guard = { grace_time = "251ms", telegraph_time = "250ms", answer_time = "7f", cannot_evade = false, stamina.slash = 0.4 }
        measure = { reaction = "251ms", stunlock_gap = "7f", escapes = ["block"], excused = "committed" }"#;
    let scenario = sound(text, &[]);
    let (guard, measure) = (scenario.behaviour.guard, scenario.measure);
    assert_eq!((guard.grace_ticks, guard.telegraph_ticks, guard.answer_ticks), (16, 15, 7));
    assert_eq!(guard.least_stamina_milli, [40_000]);
    assert!(guard.fairness.contains(Rule::Grace) && !guard.fairness.contains(Rule::CannotEvade));
    assert_eq!((measure.reaction_us, measure.stunlock_gap_us), (251_000, 116_666));
    assert_eq!((measure.escapes_by_blocking, measure.escapes_by_running), (true, false));
    assert_eq!(measure.excused, [Cause::Committed]);
    assert_eq!(sound("guard.fairness = false", &[]).behaviour.guard.fairness, Default::default());
}

#[test]
fn a_role_follows_from_what_a_move_does() {
    let cases = [
        ("reach = 1", Role::Attack),
        ("projectile = {}", Role::Cast),
        ("parry = 'windup'", Role::Parry),
        ("heal = 5", Role::Heal),
        ("grants = 'rage'", Role::Item),
        ("invulnerable = 'always'", Role::Dodge),
        ("motion = [{ during = 'windup', distance = 2 }]", Role::Dodge),
        ("stamina = 1", Role::Other),
        ("reach = 1, role = 'special'", Role::Special),
    ];
    for (keys, role) in cases {
        let text = format!(
            "statuses.rage = {{}}\nplayer.moves.x = {{ windup = '1s', recovery = '1s', {keys} }}"
        );
        assert_eq!(move_of(&sound(&text, &[]), Side::Player, "x").role, role, "{keys}");
    }
}

#[test]
fn curves_are_read_between_their_points_and_multiply() {
    let text = "knobs.gentle = false
        curves.difficulty.enemy_damage = [0.5, 1, 2]
        curves.gentle.enemy_damage = [1, 0.1]";
    let cases: [(&[&str], i32); 5] = [
        (&[], 10_000),
        (&["knobs.difficulty=0"], 5_000),
        (&["knobs.difficulty=0.75"], 15_000),
        (&["knobs.difficulty=1"], 20_000),
        (&["knobs.difficulty=1", "knobs.gentle=true"], 2_000),
    ];
    for (sets, damage_milli) in cases {
        assert_eq!(
            move_of(&sound(text, sets), Side::Enemy, "slash").strikes[0].damage_milli,
            damage_milli,
            "{sets:?}"
        );
    }
}

#[test]
fn a_stretched_stage_takes_its_markers_and_windows_along() {
    let text = r#"curves.difficulty = { enemy_windup = [2, 2], enemy_recovery = [0.5, 0.5], player_dodge_window = [1.5, 1.5] }
        enemy.moves.slash = { cue = "10f", markers.late = "48f", cancels = [{ during = ["40f", "60f"] }] }"#;
    let scenario = sound(text, &[]);
    let slash = move_of(&scenario, Side::Enemy, "slash");
    assert_eq!((slash.windup_ticks, slash.active_ticks, slash.recovery_ticks), (60, 6, 12));
    assert_eq!(
        (slash.cue_tick, slash.markers[0].tick, slash.cancels[0].span),
        (20, 72, span(68, 78))
    );
    assert_eq!(move_of(&scenario, Side::Player, "roll").invulnerable, span(0, 36));
}

#[test]
fn aggression_scales_the_waits_and_not_the_blocks() {
    let text = "curves.aggression.enemy_waits = [2, 2]\nacts.swing.steps = [{ wait = ['0.5s', '1s'] }, { block = '1s' }]";
    let goals: Vec<_> =
        sound(text, &[]).behaviour.acts[0].steps.iter().map(|step| step.goal).collect();
    let ticks = |least_ticks, most_ticks| Duration { least_ticks, most_ticks };
    assert_eq!(goals, [Goal::Wait(ticks(60, 120)), Goal::Block(ticks(60, 60))]);
}

#[test]
fn a_soft_cooldown_covers_each_act_that_holds_the_move() {
    let text = r#"acts.rest.steps = [{ wait = "1s" }]
        acts.maybe.steps = [{ if = "distance < 2", then = [{ act = "swing" }] }]
        tables.main = { weights = { swing = 1, rest = 1, maybe = 1 }, cooldowns.slash = { for = "2s", weight = 0.5 } }"#;
    let behaviour = sound(text, &[]).behaviour;
    let (table, cooldown) = (&behaviour.tables[0], &behaviour.tables[0].cooldowns[0]);
    let names: Vec<_> =
        cooldown.entries.iter().map(|&entry| &behaviour.acts[table.acts[entry]].name).collect();
    assert_eq!(names, ["maybe", "swing"]);
    assert_eq!((cooldown.ticks, cooldown.weight), (120, 0.5));
}

#[test]
fn interrupts_and_phases_keep_their_order_and_their_owners() {
    let text = r#"enemy.moves.slash.markers = { late = "600ms", early = "100ms" }
        interrupts.z = { marker = "late" }
        interrupts.y = { on = "damaged" }
        interrupts.x = { on = "parried", enabled = false }
        interrupts.w = { marker = "slash.early" }
        acts.swing.interrupts = ["w"]
        acts.rest.steps = []
        phases.opening = { acts = ["swing"] }
        phases.end = { interrupts = ["y"] }"#;
    let behaviour = sound(text, &[]).behaviour;
    let triggers: Vec<_> = behaviour.handlers.iter().map(|handler| handler.on.clone()).collect();
    let marker = |place| vec![Interrupt::Marker(MoveId(0), place)];
    assert_eq!(triggers, [marker(1), vec![Interrupt::Damaged], vec![], marker(0)]);
    assert_eq!(behaviour.standing_handlers, [0, 2]);
    let phases: Vec<_> = behaviour
        .phases
        .iter()
        .map(|phase| (&*phase.name, &*phase.handlers, &*phase.barred_acts))
        .collect();
    assert_eq!(phases, [("opening", &[][..], &[0][..]), ("end", &[1], &[])]);
}

#[test]
fn a_policy_never_decides_faster_than_its_rate_and_a_phase_bars_its_actions() {
    let text = r#"policy = { model = "classic.onnx", rate = 7, actions = "a,b,c,d,e,f,g" }
        actions = { a.act = "swing", b.act = "swing", c.act = "swing", d.act = "swing", e.act = "swing", f.act = "swing", g.act = "swing" }
        phases.only = { steps = [{ policy = "main" }], actions = ["a", "c"] }"#;
    let behaviour = sound(text, &[]).behaviour;
    assert_eq!(behaviour.policies[0].cadence_ticks, 9);
    assert_eq!(behaviour.phases[0].barred_actions, [0b111_1010]);
}

#[test]
fn a_script_at_the_root_lives_for_the_whole_duel() {
    let desk = Desk::new();
    desk.write("goal.luau", "function activate() act('swing') end");
    let scenario =
        desk.extend("scripts.goal = 'goal.luau'\nai.steps = [{ script = 'goal' }]", &[]).unwrap();
    assert!(scenario.behaviour.phases[0].goal.lifetime_ticks > scenario.time_limit_ticks);
    assert!(scenario.scripts.is_some());
    assert_eq!(scenario.warnings, [""; 0], "the script uses the act");
}
