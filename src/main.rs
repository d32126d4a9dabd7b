//! The `sep-trace` binary.

/// A build makes many small allocations on several threads, which this allocator serves faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    sep_trace::run()
}
