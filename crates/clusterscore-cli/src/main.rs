//! The `clusterscore` command.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    clusterscore_cli::run(std::env::args_os().collect()).into()
}
