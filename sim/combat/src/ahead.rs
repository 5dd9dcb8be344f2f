//! For a caller that takes turns at more fights than its cache holds. No part of the stable API.

/// Is told of the lists that a fight's next turn will use, and may have the CPU fetch them.
pub trait Ahead {
    /// These items, and the room for one more.
    fn fetch<T>(&self, items: &[T]);
}
