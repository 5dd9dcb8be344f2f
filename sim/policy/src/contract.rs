/// The most actions a model may score: a row's legal actions are the bits of one `u64`.
pub const MAX_ACTIONS: usize = 64;

/// The most features a model may read.
pub const MAX_FEATURES: usize = 256;

/// What the caller feeds a model, and what it expects back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contract {
    pub(crate) features: usize,
    pub(crate) actions: usize,
    pub(crate) output: Option<String>,
}

impl Contract {
    /// A row has `features` numbers and gets `actions` scores. Counts past [`MAX_FEATURES`] and [`MAX_ACTIONS`]
    /// are refused when a model is loaded.
    pub fn new(features: usize, actions: usize) -> Self {
        Self { features, actions, output: None }
    }

    /// Names the output that holds the scores, for a model in which several have the right shape.
    #[must_use]
    pub fn with_output(mut self, name: Option<String>) -> Self {
        self.output = name;
        self
    }

    pub(crate) fn check_limits(&self) -> Result<(), String> {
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
