/// The most actions a model may score: a row's legal actions are the bits of one `u64`.
pub const MAX_ACTIONS: usize = 64;

/// The most features a model may read.
pub const MAX_FEATURES: usize = 256;

/// What the caller feeds a model, and what it expects back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contract {
    /// In a whole row, with its history.
    pub(crate) features: usize,
    pub(crate) actions: usize,
    pub(crate) history: usize,
    pub(crate) output: Option<String>,
}

impl Contract {
    /// A row has `features` numbers and gets `actions` scores. Counts past [`MAX_FEATURES`] and [`MAX_ACTIONS`]
    /// are refused when a model is loaded.
    pub fn new(features: usize, actions: usize) -> Self {
        Self { features, actions, history: 1, output: None }
    }

    /// Names the output that holds the scores, for a model in which several have the right shape.
    #[must_use]
    pub fn with_output(mut self, name: Option<String>) -> Self {
        self.output = name;
        self
    }

    /// Makes a row hold this many observations, oldest first. [`MAX_FEATURES`] then bounds the whole row.
    #[must_use]
    pub fn with_history(mut self, observations: usize) -> Self {
        let history = observations.max(1);
        (self.features, self.history) =
            ((self.features / self.history).saturating_mul(history), history);
        self
    }

    /// The observations in a row.
    pub fn history(&self) -> usize {
        self.history
    }

    /// The numbers in a row: the features, times the history.
    pub fn inputs(&self) -> usize {
        self.features
    }

    pub(crate) fn check_limits(&self) -> Result<(), String> {
        let Self { features, history, .. } = *self;
        if history > 1 && features > MAX_FEATURES {
            return Err(format!(
                "a history of {history} makes {features} inputs, but a policy takes at most {MAX_FEATURES}. Keep a shorter history"
            ));
        }
        for (count, limit, what) in
            [(self.features, MAX_FEATURES, "features"), (self.actions, MAX_ACTIONS, "actions")]
        {
            if !(1..=limit).contains(&count) {
                return Err(format!(
                    "{count} {what} are named for it, but a policy takes from 1 to {limit}"
                ));
            }
        }
        Ok(())
    }
}
