use std::process::ExitCode;

#[cfg(unix)]
fn main() -> ExitCode {
    tumble_judge::main()
}

#[cfg(not(unix))]
fn main() -> ExitCode {
    eprintln!("error: the judge runs on Linux and macOS; on Windows, use WSL2");
    ExitCode::from(3)
}
