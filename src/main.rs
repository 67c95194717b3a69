#[global_allocator]
static ALLOCATOR: heurpad::Allocator = heurpad::Allocator;

fn main() -> std::process::ExitCode {
    heurpad::main()
}
