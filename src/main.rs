fn main() -> std::process::ExitCode {
    clpconc::cli::main()
}
