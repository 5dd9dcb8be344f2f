//! The wheels that Microsoft publishes for the pinned release.

use std::env::consts::{ARCH, OS};

use sha2::{Digest, Sha256};

use crate::PolicyError;

/// The release of ONNX Runtime that [`install`] fetches.
pub const VERSION: &str = "1.32.0";
/// Only the C library is taken from the wheel, so the user's own Python need not be one that has a wheel.
pub const PYTHON_VERSION: &str = "3.11";

/// Each wheel of [`VERSION`] for that Python: Rust's names for the system and the CPU, pip's name for the
/// platform, and the SHA-256.
#[rustfmt::skip]
const WHEELS: [(&str, &str, &str, &str); 5] = [
    ("linux", "x86_64", "manylinux_2_28_x86_64", "5a34fc4dfeb5a7b4a74c95dcba1e773d722abda720b474edf1b0c419dc6d163d"),
    ("linux", "aarch64", "manylinux_2_28_aarch64", "2303372a85299b6757b0e11e1cbf13e410ddf7e10c37f4b37e99d1c90e7daf7c"),
    ("macos", "aarch64", "macosx_14_0_arm64", "366b9e53d07812cc5c92822cecf7563b76a8a0f32ba3bb8dd232a206ac3bcb6c"),
    ("windows", "x86_64", "win_amd64", "d7e0c45cc5f456ad7805e6dd256a7662736cda9c2fd17becae194eb3c2f6df72"),
    ("windows", "aarch64", "win_arm64", "23361cdf98afac352d10aa7d9e0a10ceaeb02d38430fb693c6eff370196db62d"),
];

#[derive(Clone, Copy, Debug)]
pub struct Wheel {
    pub platform: &'static str,
    sha256: &'static str,
}

impl Wheel {
    /// The library has to suit this program, whatever the user's Python was built for.
    pub fn for_this_platform() -> Result<Self, PolicyError> {
        Self::for_platform(OS, ARCH, cfg!(target_env = "musl"))
    }

    fn for_platform(system: &str, cpu: &str, is_musl: bool) -> Result<Self, PolicyError> {
        let platform = match WHEELS.iter().find(|it| (it.0, it.1) == (system, cpu)) {
            _ if is_musl => "Linux with musl, such as Alpine".into(),
            Some(&(_, _, platform, sha256)) => return Ok(Self { platform, sha256 }),
            None if (system, cpu) == ("macos", "x86_64") => "Intel Macs".into(),
            None => format!("{system} on {cpu}"),
        };
        Err(PolicyError::machine(format!(
            "cannot install ONNX Runtime {VERSION}: Microsoft publishes no wheel of it for {platform}. Get the \
             library from your package manager or build it, and set ORT_DYLIB_PATH to it. A plain dense network \
             needs no runtime"
        )))
    }

    pub fn check(self, fetched: &[u8]) -> Result<(), PolicyError> {
        let found: String =
            Sha256::digest(fetched).iter().map(|byte| format!("{byte:02x}")).collect();
        if found == self.sha256 {
            return Ok(());
        }
        Err(PolicyError::machine(format!(
            "the wheel that pip fetched is not Microsoft's ONNX Runtime {VERSION} for {}: its SHA-256 is {found}, \
             and should be {}. Nothing was installed. Check pip's index, `find-links` and cache, or set \
             ORT_DYLIB_PATH to a library that you trust",
            self.platform, self.sha256
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_platform_with_no_wheel_is_told_so_and_what_to_do() {
        for (system, cpu, is_musl, name) in [
            ("macos", "x86_64", false, "Intel Macs"),
            ("linux", "x86_64", true, "musl"),
            ("linux", "aarch64", true, "musl"),
            ("freebsd", "x86_64", false, "freebsd on x86_64"),
        ] {
            let error = Wheel::for_platform(system, cpu, is_musl).unwrap_err();
            assert!(error.is_machine_fault());
            for phrase in ["no wheel", name, "ORT_DYLIB_PATH"] {
                assert!(error.to_string().contains(phrase), "{error}");
            }
        }
        let wheel = Wheel::for_platform("macos", "aarch64", false).unwrap();
        assert_eq!(wheel.platform, "macosx_14_0_arm64");
    }
}
