//! The `sep-trace` binary.

fn main() -> std::process::ExitCode {
    sep_trace::run()
}
