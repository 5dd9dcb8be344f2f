//! Finds the scenarios that `sparring init` writes.

use std::path::Path;

fn main() {
    // A package holds a copy of what the `starter` link points to. A checkout on Windows has no link.
    let is_packaged = Path::new("starter").is_dir();
    let folder = if is_packaged { "starter" } else { "../../scenarios" };
    let root = std::env::var("CARGO_MANIFEST_DIR").expect("cargo sets this");
    println!("cargo::rerun-if-changed={folder}");
    println!("cargo::rustc-env=SPARRING_STARTER={root}/{folder}");
}
