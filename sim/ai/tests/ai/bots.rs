//! The bots' human limits.

use sparring_ai::bot::{Bot, Profile, Restrictions, Style, Traits};
use sparring_ai::{Dice, Stream};
use sparring_combat::{Angle, Command, Delivery, Events, Move, MoveId, Rules, State};

use crate::kit::*;
use crate::scene::{ROLL, Scene, TICK_HZ};

pub const STYLES: [Style; 6] =
    [Style::Balanced, Style::Dodger, Style::Parrier, Style::Blocker, Style::Masher, Style::Kiter];

pub fn bot_in<'a>(rules: &'a Rules, profile: &'a Profile, state: &State, duel: u64) -> Bot<'a> {
    let dice = |stream| Dice::new(1, "bot", duel, stream);
    Bot::new(rules, profile, state, dice(Stream::BotChoices), dice(Stream::BotSenses))
}

/// A bot's commands against an enemy whose only move starts on `start_tick`, if it is free then.
fn commands(traits: &Traits, swing: &Move, start_tick: u32, duel: u64) -> Vec<Command> {
    let mut scene = Scene::in_reach();
    scene.enemy.moves = vec![swing.clone()];
    scene.enemy.poise_milli = 1_000_000;
    let rules = scene.rules();
    let profile = Profile::new(traits.clone(), &Restrictions::default(), &rules, TICK_HZ);
    let (mut state, mut events) = (State::facing_off(&rules, 2 * METRE), Events::new());
    let mut bot = bot_in(&rules, &profile, &state, duel);
    let play = |tick| {
        let command = bot.act(&state);
        state.step(
            &rules,
            [command, if tick == start_tick { start(0) } else { Command::Stand }],
            &mut events,
        );
        bot.notice(&state, &events);
        command
    };
    (0..150).map(play).collect()
}

/// The mean, the standard deviation and the third central moment.
fn moments(draws: impl Iterator<Item = f64>) -> [f64; 3] {
    let draws: Vec<_> = draws.collect();
    let mean_of = |term: &dyn Fn(f64) -> f64| {
        draws.iter().map(|&draw| term(draw)).sum::<f64>() / draws.len() as f64
    };
    let mean = mean_of(&|draw| draw);
    let central = |power| mean_of(&|draw| libm::pow(draw - mean, power));
    [mean, central(2.0).sqrt(), central(3.0)]
}

fn assert_near(measured: f64, expected: f64, share: f64) {
    assert!((measured / expected - 1.0).abs() < share, "{measured} for {expected}");
}

#[test]
fn reaction_times_follow_their_ex_gaussian() {
    for (skill, mu, sigma, tau) in
        [(0.0, 337.0, 45.0, 154.0), (0.5, 284.0, 19.0, 57.0), (1.0, 236.0, 16.0, 34.0)]
    {
        let (traits, mut dice) =
            (Traits::new(skill, Style::Balanced), Dice::new(1, "", 0, Stream::BotSenses));
        let [mean, deviation, third] =
            moments((0..100_000).map(|_| traits.draw_reaction_ms(&mut dice)));
        assert_near(mean, mu + tau, 0.005);
        assert_near(deviation, libm::hypot(sigma, tau), 0.02);
        assert_near(libm::cbrt(third / 2.0), tau, 0.03);
    }
}

#[test]
fn timing_error_shrinks_with_the_time_to_prepare() {
    let (traits, mut dice) =
        (Traits::new(0.5, Style::Balanced), Dice::new(1, "", 0, Stream::BotChoices));
    for (lead_ms, expected) in [(0.0, 90.0), (100.0, 44.0), (10_000.0, 33.0)] {
        let [_, deviation, _] =
            moments((0..50_000).map(|_| traits.draw_timing_error_ms(lead_ms, &mut dice)));
        assert_near(deviation, expected, 0.02);
    }
}

#[test]
fn a_bot_that_dodges_on_sight_does_so_one_reaction_time_after_the_cue() {
    let traits = with(Traits::new(0.5, Style::Dodger), |traits| {
        (traits.panic, traits.greed, traits.initiative, traits.no_response) = (1.0, 0.0, 0.0, 0.0)
    });
    let swing = with(attack(90, 3, 7), |swing| {
        swing.cue_tick = 10;
        swing.strikes[0].delivery = Delivery::Melee { reach_um: 20 * METRE, half_arc: Angle::HALF };
    });
    let reaction_ms = |duel| {
        let is_roll = |command: &Command| matches!(command, Command::Start(MoveId(ROLL), _));
        let tick = commands(&traits, &swing, 0, duel).iter().position(is_roll).unwrap();
        (tick - 10) as f64 * 1000.0 / f64::from(TICK_HZ)
    };
    let [mean, deviation, _] = moments((0..2000).map(reaction_ms));
    assert_near(mean, 284.0 + 57.0, 0.015);
    assert_near(deviation, libm::hypot(19.0, 57.0), 0.1);
}

#[test]
fn no_bot_answers_an_attack_before_it_could_have_seen_it() {
    let on_the_spot = with(attack(50, 3, 7), |swing| swing.cue_tick = 10);
    let giving_ground = with(on_the_spot.clone(), |swing| {
        swing.motion = vec![motion(span(10, 50), 20_000, Angle::HALF)]
    });
    // The lock-on follows a moving enemy at once, as a game's camera does, and so do headings.
    let without_heading: fn(Command) -> Command = |command| match command {
        Command::Walk(_) => Command::Walk(Angle::ZERO),
        Command::Run(_) => Command::Run(Angle::ZERO),
        other => other,
    };
    for (style, skill) in STYLES.into_iter().flat_map(|style| [(style, 0.0), (style, 1.0)]) {
        let traits = with(Traits::new(skill, style), |traits| {
            (traits.reaction_sigma_ms, traits.reaction_tau_ms) = (0.0, 0.0)
        });
        let seen_tick = 20 + 10 + (traits.reaction_mu_ms * 0.06).round() as usize;
        for (swing, view) in [(&giving_ground, without_heading), (&on_the_spot, |command| command)]
        {
            let first_difference = |duel| {
                let [attacked, left_alone] =
                    [20, u32::MAX].map(|tick| commands(&traits, swing, tick, duel));
                attacked
                    .into_iter()
                    .zip(left_alone)
                    .position(|(one, other)| view(one) != view(other))
            };
            let earliest = (0..60).filter_map(first_difference).min().unwrap();
            assert!(earliest >= seen_tick, "{style:?} at {skill}: {earliest} before {seen_tick}");
        }
    }
}
