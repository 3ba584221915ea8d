//! The `outflank` program.

fn main() -> std::process::ExitCode {
    outflank::cli::main(std::env::args_os().collect(), std::env::current_exe().ok()).into()
}
