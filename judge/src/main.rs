use std::process::ExitCode;

#[cfg(target_os = "linux")]
fn main() -> ExitCode {
    tumble_judge::main()
}

#[cfg(not(target_os = "linux"))]
fn main() -> ExitCode {
    eprintln!("error: the judge runs on Linux only; on Windows use WSL2, on macOS a Linux VM");
    ExitCode::from(3)
}
