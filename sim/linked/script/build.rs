//! Builds Luau so that its arithmetic is the same on every CPU.
//!
//! On Arm, GCC and Clang fuse a multiply and an add, which changes the last bit of `%` and
//! `math.lerp`. The flag against that is given here, since `cargo install` and a game's own build
//! read no `.cargo/config.toml` of ours. MSVC does not fuse unless it is asked to.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "luau")]
    build_luau();
}

#[cfg(feature = "luau")]
fn build_luau() {
    use std::env;

    let target = env::var("TARGET").expect("cargo names the target");
    if !target.ends_with("msvc") {
        let flags = env::var("LUAU_CXXFLAGS").unwrap_or_default() + " -ffp-contract=off";
        #[allow(unsafe_code)]
        // SAFETY: no other thread has started. The builder takes flags in no other way.
        unsafe {
            env::set_var("LUAU_CXXFLAGS", flags);
        }
    }
    // These two sizes are the ones that mlua expects.
    let built = luau0_src::Build::new().set_max_cstack_size(1_000_000).set_vector_size(3).build();
    println!("cargo::rustc-link-search=native={}", built.lib_dir().display());
    for library in built.libs() {
        // Their callers are in mlua, which a linker meets only after it has passed this crate.
        println!("cargo::rustc-link-lib=static:+whole-archive={library}");
    }
    let standard_library = match target {
        _ if target.ends_with("msvc") => return,
        _ if target.contains("android") => "c++_shared",
        _ if target.contains("apple") || target.contains("bsd") => "c++",
        _ => "stdc++",
    };
    println!(
        "cargo::rustc-link-lib={}",
        env::var("CXXSTDLIB").as_deref().unwrap_or(standard_library)
    );
}
