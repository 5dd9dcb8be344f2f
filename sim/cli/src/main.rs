use std::process::ExitCode;

fn main() -> ExitCode {
    sparring::run(std::env::args_os().collect()).into()
}
