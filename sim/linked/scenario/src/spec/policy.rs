//! The contract with a model.

use crate::units::{Count, DecisionRate, Formula, Metres, Names, Range, Real, Temperature};

table! {
    /// A slot for a model.
    Policy {
        /// The ONNX file.
        model: Option<String>,
        /// The most decisions in a second.
        rate: DecisionRate = DecisionRate(10.0),
        /// How many of the best actions the guard considers.
        top_k: Count = Count(3),
        /// How one of those that it allows is picked.
        selection: Selection = Selection::Sample,
        /// For `sample`: below 1 favours the best action, and above 1 evens the odds.
        temperature: Temperature = Temperature(1.0),
        /// The output that holds the scores, where several have the right shape.
        output: Option<String>,
        /// The model's inputs, in order, unless its metadata gives another order.
        features: Option<Names>,
        /// The model's actions, in order, unless its metadata gives another order.
        actions: Option<Names>,
        /// How many of its last observations the model is given, oldest first. The model's own
        /// `sparring.history` if left out, or else 1.
        history: Option<Count>,
        /// The act to run when every action is vetoed. The enemy stands if left out.
        fallback: Option<String>,
        /// The distance at which the feature `dist` is 1, in metres.
        combat_range: Metres = Metres(10.0),
    }
}

words!(Selection {
    Sample,
    #[serde(rename = "first-legal")]
    FirstLegal
});

table! {
    /// One input of a model: `value × scale + offset`, clamped.
    Feature {
        /// An expression without dice. A condition counts as 1 or 0.
        value: Option<Formula>,
        /// The multiplier.
        scale: Real = Real(1.0),
        /// What is then added.
        offset: Real,
        /// The least and the greatest result.
        clamp: Range<Real> = Range(Real(-1.0), Real(1.0)),
    }
}

table! {
    /// One thing that a model can ask for.
    Action {
        /// The act that it runs. The act of its own name if left out.
        act: Option<String>,
        /// A condition, without dice, that must hold for it to be legal.
        when: Option<Formula>,
    }
}
