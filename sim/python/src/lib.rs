//! The native part of the Python package: the command, environments and models.
//!
//! Only `python/sparring` calls it, and `_native.pyi` there has its types.

mod arena;
mod bindings;
mod episode;
mod picture;
mod plan;
mod prefetch;
mod terms;
