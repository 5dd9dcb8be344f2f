//! The one way from a running hook to its duel.

use mlua::Error;
use sparring_ai::behaviour::{MOST_GOALS, Step};
use sparring_ai::expression::Variable;
use sparring_ai::script::{Context, Hook};
use sparring_players::Instruction;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Request {
    Read(Variable),
    Dice,
    SetNumber(usize, f64),
    StartTimer(usize, f64),
    Watch(usize, bool),
    Push(Step),
    Clear,
    Sleep(u32),
    Try(Instruction),
}

pub(crate) trait Answers {
    fn answer(&mut self, request: Request) -> Result<f64, String>;

    /// The same for [`Request::Read`], which is most of them. None if it fails.
    fn read(&mut self, variable: Variable) -> Option<f64> {
        self.answer(Request::Read(variable)).ok()
    }
}

// Functions made once must reach a context that is borrowed for one hook. Making them anew for
// each hook, as `Lua::scope` does, would cost more than the hook.
environmental::environmental!(current: trait Answers);

/// Puts a request to the duel whose hook is running on this thread.
#[inline]
pub(crate) fn ask(request: Request) -> mlua::Result<f64> {
    let outside = || Err("there is no duel at the top of a file; move this into a hook".into());
    current::with(|duel| duel.answer(request)).unwrap_or_else(outside).map_err(Error::RuntimeError)
}

/// The same for a reading.
#[inline]
pub(crate) fn ask_for(variable: Variable) -> mlua::Result<f64> {
    let value = current::with(|duel| duel.read(variable)).flatten();
    value.map_or_else(|| ask(Request::Read(variable)), Ok)
}

/// Runs `body`, with [`ask`] reaching this duel.
pub(crate) fn answered_by<T>(duel: &mut impl Answers, body: impl FnOnce() -> T) -> T {
    current::using(duel, body)
}

/// One run of a hook.
pub(crate) struct Visit<'a, 'call, 'duel> {
    context: &'a mut Context<'call, 'duel>,
    hook: Hook,
    /// The answers so far. A second run of the hook hears them again, so that nothing is done twice.
    answers: &'a mut Vec<f64>,
    asked: usize,
}

impl<'a, 'call, 'duel> Visit<'a, 'call, 'duel> {
    pub fn new(
        context: &'a mut Context<'call, 'duel>,
        hook: Hook,
        answers: &'a mut Vec<f64>,
    ) -> Self {
        Self { context, hook, answers, asked: 0 }
    }

    pub fn during<T>(mut self, body: impl FnOnce() -> T) -> T {
        answered_by(&mut self, body)
    }

    /// The next answer: the one that an earlier run heard, or else a new one.
    #[inline]
    fn once(&mut self, find: impl FnOnce(&mut Self) -> Result<f64, String>) -> Result<f64, String> {
        if self.asked == self.answers.len() {
            let answer = find(self)?;
            self.answers.push(answer);
        }
        self.asked += 1;
        Ok(self.answers[self.asked - 1])
    }

    fn carry_out(&mut self, request: Request) -> Result<f64, String> {
        let context = &mut *self.context;
        match (request, self.hook) {
            (Request::Read(variable), _) => return Ok(context.read(variable)),
            (Request::Dice, _) => return Ok(context.dice()),
            (Request::SetNumber(cell, value), _) => context.set_number(cell, value),
            (Request::StartTimer(cell, seconds), _) => context.start_timer(cell, seconds),
            (Request::Watch(region, is_watched), _) => context.watch(region, is_watched),
            (Request::Push(_), Hook::Terminate(_)) => {
                return Err("`terminate` cannot push a goal: its own goal has ended".into());
            }
            (Request::Push(step), _) => {
                if !context.push(step) {
                    return Err(format!("a hook can push at most {MOST_GOALS} goals"));
                }
            }
            (Request::Try(_), _) => return Err("only a player's script can `try`".into()),
            (Request::Clear, Hook::Interrupt(_)) => context.clear(),
            (Request::Clear, _) => return Err("`clear` works only in `interrupt`".into()),
            (Request::Sleep(ticks), Hook::Activate(_) | Hook::Update) => context.sleep(ticks),
            (Request::Sleep(_), _) => {
                return Err("`sleep` works only in `activate` and `update`".into());
            }
        }
        Ok(0.0)
    }
}

impl Answers for Visit<'_, '_, '_> {
    #[inline]
    fn answer(&mut self, request: Request) -> Result<f64, String> {
        self.once(|visit| visit.carry_out(request))
    }

    fn read(&mut self, variable: Variable) -> Option<f64> {
        self.once(|visit| Ok(visit.context.read(variable))).ok()
    }
}
