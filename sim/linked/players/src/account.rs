//! A player's own account of a duel: what it believed, what it meant to do, and why it was hit.

use sparring_combat::MoveId;

use crate::Order;
use crate::picture::Use;
use crate::sight::Footing;

/// What was in a player's mind when it last thought. Times are seconds from the start of the duel,
/// less any hit-stop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thought {
    pub belief: Belief,
    /// How far away it took the enemy to be, in metres.
    pub distance: f64,
    pub intent: Intent,
}

/// What a player takes the enemy to be doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Belief {
    /// Nothing: it could attack at any time.
    Free,
    /// A move that the player does not know.
    Unknown,
    /// This move, seen so often before, whose next strike is due then and would or would not reach.
    Attacking {
        id: MoveId,
        sightings: u32,
        due_at: f64,
        reaches: bool,
    },
    /// This move, with no strike to come.
    Busy {
        id: MoveId,
        until: f64,
    },
    Reeling {
        until: f64,
    },
}

/// What a player means to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intent {
    Wait,
    /// Make this dodge or parry at that time.
    Evade {
        id: MoveId,
        at: f64,
    },
    Block {
        at: f64,
    },
    StepAway {
        at: f64,
    },
    /// Answer a held swing once it lets go.
    AwaitRelease,
    LeaveHazard,
    /// Get all the enemies to one side.
    LineUp,
    /// Nothing would help against what is coming.
    TakeTheHit,
    Attack(MoveId),
    /// Attack with this move, held for as long as it allows.
    Charge(MoveId),
    /// Get in range for this attack, or wait until it is ready.
    Prepare(MoveId),
    /// Heal, or gain a status effect.
    Use(MoveId),
    MakeRoomToHeal,
    GetBehind,
    Approach,
    BackOff,
    Guard,
    /// Do as its rules, script or model say. A rule is given by its place in the list, from 0.
    Follow {
        rule: Option<u16>,
        order: Order,
    },
}

/// Why a hit landed, from the player's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    NeverSeen,
    Misread,
    Early,
    Late,
    Greedy,
    OutOfStamina,
    Unnoticed,
    WrongAnswer,
    Stunned,
    NoAnswer,
}

impl Reason {
    pub const ALL: [Self; 10] = [
        Self::NeverSeen,
        Self::Misread,
        Self::Early,
        Self::Late,
        Self::Greedy,
        Self::OutOfStamina,
        Self::Unnoticed,
        Self::WrongAnswer,
        Self::Stunned,
        Self::NoAnswer,
    ];

    /// As files spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::NeverSeen => "never_seen",
            Self::Misread => "misread",
            Self::Early => "early",
            Self::Late => "late",
            Self::Greedy => "greedy",
            Self::OutOfStamina => "out_of_stamina",
            Self::Unnoticed => "unnoticed",
            Self::WrongAnswer => "wrong_answer",
            Self::Stunned => "stunned",
            Self::NoAnswer => "no_answer",
        }
    }

    /// What happened, to follow "the player".
    pub fn meaning(self) -> &'static str {
        match self {
            Self::NeverSeen => "had never seen the move before",
            Self::Misread => "took it for another move, or thought that it would fall short",
            Self::Early => "answered too early",
            Self::Late => "answered too late, or had no time to",
            Self::Greedy => "was attacking or healing when there was no time to",
            Self::OutOfStamina => "had too little stamina to answer",
            Self::Unnoticed => "did not notice the windup",
            Self::WrongAnswer => "gave an answer that does not stop it, or had none that does",
            Self::Stunned => "was still stunned by an earlier hit",
            Self::NoAnswer => "saw it coming, and had not been told to answer it",
        }
    }

    /// For a hit at this time, on a player on this footing who had met the move's use in this way.
    pub(crate) fn of(it: &Use, footing: Footing, now: f64) -> Self {
        let has_answered = it.has_answered_by(now);
        match footing {
            Footing::Stunned => Self::Stunned,
            _ if it.was_unknown => Self::NeverSeen,
            _ if it.was_lapse => Self::Unnoticed,
            // Had it been free, it would still not have seen this one in time.
            _ if it.cue_at.is_none() => Self::Late,
            Footing::Busy(_) if it.was_greedy || !(has_answered || it.was_misread) => Self::Greedy,

            _ if it.was_misread => Self::Misread,
            _ if it.was_greedy => Self::Greedy,
            _ if it.lacked_stamina => Self::OutOfStamina,
            Footing::Blocking | Footing::Parrying | Footing::Dodging => Self::WrongAnswer,
            _ if it.slipped => Self::WrongAnswer,
            Footing::Starting => Self::Late,
            _ if it.answered_until.is_some_and(|until| until <= now + 1e-6) => Self::Early,
            _ if it.was_planned => Self::Late,
            _ => Self::Misread,
        }
    }

    /// The same for a player that follows orders, which need not know a move to answer it.
    pub(crate) fn of_follower(it: &Use, footing: Footing) -> Self {
        match footing {
            Footing::Stunned => Self::Stunned,
            Footing::Busy(_) if it.cue_at.is_some() => Self::Greedy,
            Footing::Blocking | Footing::Parrying | Footing::Dodging => Self::WrongAnswer,
            _ if it.was_lapse => Self::Unnoticed,
            _ if it.slipped => Self::WrongAnswer,
            Footing::Starting => Self::Late,
            _ if it.lacked_stamina => Self::OutOfStamina,
            _ if it.was_misread && it.was_planned => Self::Misread,
            Footing::Recovering => Self::Early,
            _ if it.answered_until.is_some() => Self::Early,
            // The windup had yet to reach its mind.
            _ if it.cue_at.is_none() => Self::Late,
            _ => Self::NoAnswer,
        }
    }
}
